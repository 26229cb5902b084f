// A height field of tiles, and the quadtree of height ranges that every search of it descends.
//
// Rows run from north to south and columns from west to east. A tile is two triangles, divided from
// north-west to south-east. A tile with a void at any corner is a hole.
#ifndef SOURCE_TERRAIN_H
#define SOURCE_TERRAIN_H

#include "base/error.h"
#include "geometry/polygon.h"
#include "geometry/transform.h"
#include "source/terrain_dress.h"

#include <cleave/source.h>

enum {
    TILE_HOLE = CLV_TILE_HOLE,
    TERRAIN_LEVELS = 15, // enough for LIMIT_TERRAIN_SIDE
};

// Empty, with low above high, where every node is void.
typedef struct height_range {
    float low, high;
} height_range;

typedef struct terrain {
    const clv_allocator *heap; // of its heights, tiles and ranges
    uint32_t rows, columns;    // of tiles
    float *heights;  // rows + 2 by columns + 1, unscaled; NaN is a void. The last row only lights
    uint16_t *tiles; // rows by columns, or NULL to choose them by height and slope
    uint32_t atlas;  // into the source's images
    int tile_pixels;
    clv_vec3 origin;    // of the north-west node, at height 0
    clv_vec3 scale;     // a tile's width and depth, both positive, and the factor on heights
    double light_range; // a node is black at this scaled rise to the south; 0 picks a default
    bool is_elevation;  // heights are metres above the sea
    terrain_dress dress;
    terrain_survey survey;

    // Set by terrain_finish.
    size_t tile_count; // less the holes
    height_range range;
    unsigned top_level;
    height_range *ranges[TERRAIN_LEVELS]; // of each block; none for the smallest blocks
    uint8_t *sunlight; // rows + 1 by columns + 1, from 0 in shadow to 255; NULL without a sun
} terrain;

// A square of 2^level tiles a side, cut short at the terrain's edge.
typedef struct terrain_block {
    unsigned level;
    uint32_t row, column; // of its north-west tile
} terrain_block;

// In tiles from the north-west node.
typedef struct grid_point {
    double row, column;
} grid_point;

static inline float terrain_height(const terrain *ground, uint32_t row, uint32_t column)
{
    return ground->heights[(size_t)row * (ground->columns + 1) + column];
}

static inline clv_vec3 terrain_point(const terrain *ground, uint32_t row, uint32_t column,
                                     double height)
{
    return vec3_add(ground->origin, (clv_vec3){column * ground->scale.x, -(row * ground->scale.y),
                                               height * ground->scale.z});
}

static inline grid_point terrain_grid_point(const terrain *ground, clv_vec3 point)
{
    return (grid_point){(ground->origin.y - point.y) / ground->scale.y,
                        (point.x - ground->origin.x) / ground->scale.x};
}

// The node `step` rows south or columns east, or the last one that has tiles.
static inline uint32_t terrain_row_after(const terrain *ground, uint32_t row, uint32_t step)
{
    return row + step < ground->rows ? row + step : ground->rows;
}

static inline uint32_t terrain_column_after(const terrain *ground, uint32_t column, uint32_t step)
{
    return column + step < ground->columns ? column + step : ground->columns;
}

static inline bool terrain_is_hole(const terrain *ground, uint32_t row, uint32_t column)
{
    const float *north = ground->heights + (size_t)row * (ground->columns + 1) + column;
    const float *south = north + ground->columns + 1;
    return isnan(north[0] + north[1] + south[0] + south[1]) ||
           (ground->tiles && ground->tiles[(size_t)row * ground->columns + column] == TILE_HOLE);
}

static inline bool terrain_has_holes(const terrain *ground)
{
    return ground->tile_count < (size_t)ground->rows * ground->columns;
}

static inline terrain_block terrain_root(const terrain *ground)
{
    return (terrain_block){ground->top_level, 0, 0};
}

// Its place among the blocks of its level, of which there are terrain_block_count.
static inline size_t terrain_block_index(const terrain *ground, terrain_block block)
{
    return (size_t)(block.row >> block.level) * (((ground->columns - 1) >> block.level) + 1) +
           (block.column >> block.level);
}

static inline size_t terrain_block_count(const terrain *ground, unsigned level)
{
    terrain_block last = {level, ground->rows - 1, ground->columns - 1};
    return terrain_block_index(ground, last) + 1;
}

// Two for each tile, counting the holes. They are numbered row by row.
static inline uint32_t terrain_triangle_count(const terrain *ground)
{
    return 2 * ground->rows * ground->columns;
}

void terrain_free(terrain *ground);

// Frees only what terrain_finish made.
void terrain_free_ranges(terrain *ground);

// A copy with heights and tiles of its own, moved into place, and not finished.
bool terrain_copy(const clv_allocator *heap, const terrain *ground, const transform *place,
                  terrain *copy, clv_error *error);

// Fills in the row that only lights, by continuing the last slope.
void terrain_continue_slope(terrain *ground);

bool terrain_finish(terrain *ground, clv_error *error);

// Of all the nodes that have tiles. It works before the terrain is finished.
height_range terrain_measure(const terrain *ground);

height_range terrain_block_range(const terrain *ground, terrain_block block);

// Empty where every node is void.
clv_box terrain_block_box(const terrain *ground, terrain_block block);

// The south-west triangle and then the north-east one, each facing up.
void terrain_tile_triangles(const terrain *ground, uint32_t row, uint32_t column,
                            clv_vec3 triangles[2][3]);

// How far the terrain drops to the south, in scaled height per tile, as a mean over `step` tiles.
// It is 0 beside a void.
double terrain_south_drop(const terrain *ground, uint32_t row, uint32_t column, uint32_t step);

// The root mean square of the drops towards the light that are not 0. It works before the terrain
// is finished.
double terrain_typical_drop(const terrain *ground);

double terrain_area(const terrain *ground);

// Returns whether to go on into the block's quarters.
typedef bool (*block_visitor)(void *context, terrain_block block, clv_box box);

// Visits the blocks that are not empty, parents first. Seen from above or below `from`, no block
// hides any part of an earlier one.
void terrain_walk(const terrain *ground, grid_point from, block_visitor visit, void *context);

// Of a finished terrain.
static inline clv_box terrain_bounds(const terrain *ground)
{
    return terrain_block_box(ground, terrain_root(ground));
}

// The surface's z above or below the point. NaN off the terrain and over a hole.
double terrain_surface_at(const terrain *ground, clv_vec3 point);

// All that lies on or below the surface is solid.
static inline bool terrain_contains(const terrain *ground, clv_vec3 point)
{
    return point.z <= terrain_surface_at(ground, point);
}

// terrain_light.c. Each node has one number, l, from which both of its colours follow.

// How far the ground falls towards the light, in scaled height over one tile's depth, as a mean
// over `step` tiles.
double terrain_drop_to_light(const terrain *ground, uint32_t row, uint32_t column, uint32_t step);

// l is 0 on level ground in the light, negative where it is darker, and black at -1. The terrain
// must be finished.
double terrain_light_at(const terrain *ground, uint32_t row, uint32_t column, uint32_t step);

// Sets `sunlight`, if the terrain has a sun. False when out of memory.
bool terrain_cast_shadows(terrain *ground);

#endif
