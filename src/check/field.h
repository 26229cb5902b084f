// A level as a grid of upright columns. Each says at which heights a box's feet may be, when its
// middle is over the column: in the gaps of what stands still, less what each part fills at each of
// its stops. Columns are probed when they are first asked for.
#ifndef CHECK_FIELD_H
#define CHECK_FIELD_H

#include "check/logic.h"
#include "compile/hull/obstacles.h"
#include "level/scene.h"

// In the level's units, which suits both games. Columns stand half a cell from its multiples.
#define CELL 8.0

enum {
    TILE_SIDE = 8,
    TILE_COLUMNS = TILE_SIDE * TILE_SIDE,
};

typedef struct free_gap {
    float floor, top; // infinite where nothing that stands still bounds it
    float swims[2];   // the heights between which the box floats or is blown; empty if inverted
    float launch;     // the level speed that a push there gives
    bool has_rungs;   // other floors lie buried under its own, as a ladder's do
    bool is_steep, is_harmful;
} free_gap;

typedef struct part_span {
    float low, high;
    uint32_t part;
    uint8_t stop;
    bool is_steep;
} part_span;

typedef struct column {
    uint32_t first_gap, first_span; // the gaps rise
    uint32_t first_foothold;        // for the survey
    uint16_t gap_count, span_count, foothold_count;
    bool is_probed, has_footholds;
    bool is_plain; // the box touches no line of a floor plan, in a sector without slopes or slabs
} column;

typedef struct grid_cell {
    int x, y;
} grid_cell;

typedef struct tile {
    column columns[TILE_COLUMNS];
    index_array shapes; // that may reach into it
    index_array zones;  // for the survey
} tile;

typedef enum fill_kind {
    FILL_SOLID,
    FILL_LIQUID,
    FILL_HARMFUL,
    FILL_PUSH,
} fill_kind;

// What one shape fills of a column.
typedef struct filling {
    part_span span; // its part is NO_INDEX for what stands still
    fill_kind kind;
    float launch;
} filling;

// A convex solid that has been grown by the box, at one stop of its part.
typedef struct field_shape {
    uint32_t solid, part;
    uint8_t stop;
    fill_kind kind;
    float launch;
} field_shape;

typedef struct field {
    const clv_scene *scene;
    const game_logic *logic;
    double half_width, height; // of the box, which is only a line of sight if it has no height
    grid_cell first_tile, tile_counts;
    tile **tiles;
    size_t column_count;
    ARRAY(free_gap) gaps;
    ARRAY(part_span) spans;
    ARRAY(filling) fillings; // scratch

    box_index index;               // of a floor plan's lines, or else of the shapes
    const box_index *shared_index; // a sibling's, which then stands for that
    uint32_t *flat_parts;          // for each sector's floor and ceiling
    obstacle_set solids;
    ARRAY(field_shape) shapes;
} field;

// False if the level is too large. The field is to be freed even then. `sibling` is NULL, or
// another field of the level that outlives this one's use.
bool field_create(field *made, const clv_scene *scene, const game_logic *logic, double half_width,
                  double height, const field *sibling);
void field_free(field *space);

static inline bool field_is_plan(const field *space)
{
    return space->scene->layouts.count > 0;
}

static inline grid_cell grid_cell_at(clv_vec3 point)
{
    return (grid_cell){(int)floor(clamp(point.x / CELL, -1e8, 1e8)),
                       (int)floor(clamp(point.y / CELL, -1e8, 1e8))};
}

static inline clv_vec3 grid_position(grid_cell at, double height)
{
    return (clv_vec3){(at.x + 0.5) * CELL, (at.y + 0.5) * CELL, height};
}

static inline bool grid_share_tile(grid_cell a, grid_cell b)
{
    return (((a.x ^ b.x) | (a.y ^ b.y)) & -TILE_SIDE) == 0;
}

static inline size_t index_in_tile(grid_cell at)
{
    return (size_t)(at.y & (TILE_SIDE - 1)) * TILE_SIDE + (size_t)(at.x & (TILE_SIDE - 1));
}

// The slow halves of the next two.
tile *field_make_tile(field *space, grid_cell at);
void field_make_column(field *space, tile *within, grid_cell at);

// NULL beyond the level, and past the limit on columns. Without `makes`, it is NULL too for one
// that is not there yet.
static inline tile *field_tile(field *space, grid_cell at, bool makes)
{
    unsigned x = (unsigned)(at.x - space->first_tile.x * TILE_SIDE) / TILE_SIDE;
    unsigned y = (unsigned)(at.y - space->first_tile.y * TILE_SIDE) / TILE_SIDE;
    if (x >= (unsigned)space->tile_counts.x || y >= (unsigned)space->tile_counts.y) {
        return NULL;
    }
    tile **slot = &space->tiles[y * (unsigned)space->tile_counts.x + x];
    if (!*slot && makes) {
        *slot = field_make_tile(space, at);
    }
    return *slot;
}

static inline column *field_column(field *space, grid_cell at)
{
    tile *within = field_tile(space, at, true);
    if (within && !within->columns[index_in_tile(at)].is_probed) {
        field_make_column(space, within, at);
    }
    return within ? &within->columns[index_in_tile(at)] : NULL;
}

// A column anywhere in a tile. Its gaps and spans are the last in the field's arrays.
column field_probe(field *space, const tile *within, plan_point point);

static inline const free_gap *column_gap(const field *space, const column *of, size_t index)
{
    return &space->gaps.items[of->first_gap + index];
}

// The gap that holds both heights, or NULL.
const free_gap *column_gap_holding(const field *space, const column *of, double low, double high);

// Limits each part to the stops at which it fills nothing above `low` and below `high`. If `low` is
// the greater, a stop only counts if it fills all between them.
void column_limit_passage(const field *space, const column *of, double low, double high,
                          passage *way);

// The rest fill in a field from a floor plan, or from brushes and polygons.
void field_index_plan(field *space);
bool field_touches_line(const field *space, const tile *within, plan_point point);
// Returns whether the column is plain.
bool field_fill_from_plan(field *space, const tile *within, plan_point point);
bool field_index_solids(field *space);
void field_fill_from_solids(field *space, const tile *within, plan_point point);

#endif
