// Compiled levels side by side, of which only those in use are in memory.
//
// A chunk is a compiled level, and a piece is a chunk in a place. Planes across the axes part each
// piece from the others, so to order the pieces and then each one's own tree is exact. A world
// changes as it is used, and so is for one thread at a time.
#ifndef COMPILED_WORLD_H
#define COMPILED_WORLD_H

#include "compiled/chunk.h"

#define DEFAULT_WORLD_BYTES 500000000U

typedef struct placed_chunk {
    placement placed;
    transform inverse;
    double scale;
    clv_box box;                        // of its reach, in the world
    uint32_t first_polygon, first_cell; // the world's numbers for them
} placed_chunk;

typedef struct held_chunk {
    chunk part;
    size_t lent_bytes; // what the borrower keeps for it
    uint64_t last_round, loaded_at;
} held_chunk;

// A plane across an axis. A child is another, or a piece with PIECE_BIT set.
typedef struct world_split {
    int axis;
    double position;
    uint32_t child[2]; // FRONT and BACK
} world_split;

typedef struct world {
    GPtrArray *files;
    GPtrArray *chunks; // of held_chunk
    GArray *pieces;    // of placed_chunk
    GHashTable *known; // path to what the file places

    // Set by world_arrange.
    GArray *splits;
    uint32_t root;
    uint32_t *order;
    clv_box bounds;
    uint32_t cell_count;

    size_t budget; // in bytes; one chunk is loaded even if it alone is larger
    uint64_t round, loads;

    // Whoever keeps something for a chunk is told before that is unloaded.
    void (*on_unload)(void *borrower, uint32_t chunk_index);
    void *borrower;
} world;

static inline held_chunk *world_held(const world *whole, uint32_t index)
{
    return g_ptr_array_index(whole->chunks, index);
}

static inline chunk *world_chunk(const world *whole, uint32_t index)
{
    return &world_held(whole, index)->part;
}

static inline placed_chunk *world_piece(const world *whole, uint32_t index)
{
    return &g_array_index(whole->pieces, placed_chunk, index);
}

// A file in which Y is up is turned so that Z is.
static inline transform placed_upright(transform place, int up_axis)
{
    const transform y_to_z = {.x = {1, 0, 0}, .y = {0, 0, 1}, .z = {0, -1, 0}};
    return up_axis == 1 ? transform_compose(place, y_to_z) : place;
}

// The next three are for the transforms that a world can place by.
static inline clv_box placed_box(const transform *place, clv_box box)
{
    clv_vec3 ends[] = {transform_point(place, box.min), transform_point(place, box.max)};
    return box_is_empty(box) ? box : box_of_points(ends, 2);
}

static inline clv_vec3 placed_direction(const transform *place, clv_vec3 direction)
{
    return vec3_scale(transform_direction(place, direction), 1 / vec3_length(place->x));
}

static inline clv_plane placed_plane(const transform *place, clv_plane plane)
{
    clv_vec3 normal = placed_direction(place, plane.normal);
    return (clv_plane){normal,
                       plane.offset * vec3_length(place->x) + vec3_dot(normal, place->origin)};
}

// A budget of 0 is the default.
world *world_create(size_t budget);
void world_destroy(world *whole);

// What a .clv file holds, which the world owns.
typedef struct world_file {
    const clv_scene *outline; // NULL if the file is one level, and no world
    const placement *placements;
    size_t placement_count;
    uint32_t first_chunk;
    int up_axis;
    arena memory;
} world_file;

// Reads no chunk. A file that was opened before is not opened again. A message names no file.
const world_file *world_open_file(world *whole, const char *path, clv_error *error);

// Places all that the file holds, turned upright first.
bool world_place_file(world *whole, const world_file *file, transform place, clv_error *error);

// Places a level that was compiled in memory, and takes its scene, tree and cells.
void world_place_level(world *whole, clv_scene *scene, clv_tree *tree, clv_cells *cells);

// Whether it only moves, makes quarter turns and scales evenly, so that boxes stay boxes.
bool world_can_place(const transform *place);

// Parts the pieces by planes and numbers them. Fails with CLV_ERROR_INVALID if two overlap.
bool world_arrange(world *whole, clv_error *error);

// The pieces that may be in view, back to front. The list is valid until the next call.
clv_indices world_order(world *whole, const clv_view *view);

// Chunks that are wanted in the current round are the last to be unloaded.
void world_begin_round(world *whole);
void world_want(world *whole, uint32_t chunk_index);

// Loads the chunk, then unloads others until the budget is kept. So a chunk is good only until the
// next call of either of these. A message names the chunk's file.
chunk *world_load(world *whole, uint32_t chunk_index, unsigned needs, clv_error *error);
void world_trim(world *whole, uint32_t kept_chunk);

static inline size_t held_bytes(const held_chunk *held)
{
    return chunk_bytes(&held->part) + held->lent_bytes;
}

#endif
