// A world is compiled levels side by side, streamed in and out of memory within a budget.
//
// A chunk is a compiled level, and a placement is a chunk at a position. Axis-aligned planes
// separate each placement from the others, so sorting the placements and then each one's own tree
// gives an exact painter's order. Using a world changes it, so only one thread may use it at a
// time.
#ifndef FORMATS_CLV_WORLD_H
#define FORMATS_CLV_WORLD_H

#include "formats/clv/mapped_file.h"
#include "geometry/box_partition.h"
#include "store/chunk.h"
#include "store/contents.h"

#include <cleave/store.h>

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
    const mapped_file *file; // or NULL
    size_t client_bytes;     // the memory that the client keeps for this chunk
    uint64_t last_round, loaded_at;
} held_chunk;

typedef struct world {
    GPtrArray *files;
    GPtrArray *chunks;  // of held_chunk
    GArray *placements; // of placed_chunk
    GHashTable *known;  // path to what the file places

    // Set by world_arrange.
    box_partition splits;
    uint32_t *order;
    clv_box bounds;
    uint32_t cell_count;

    size_t budget; // in bytes; one chunk is loaded even if it alone is larger
    uint64_t round, loads;

    // A borrower, such as the viewer, keeps data of its own for chunks. This is called before a
    // chunk is unloaded, so that it can free that data.
    void (*on_unload)(void *client, uint32_t chunk_index);
    void *client;
} world;

static inline held_chunk *world_held(const world *whole, uint32_t index)
{
    return g_ptr_array_index(whole->chunks, index);
}

static inline chunk *world_chunk(const world *whole, uint32_t index)
{
    return &world_held(whole, index)->part;
}

static inline placed_chunk *world_placement(const world *whole, uint32_t index)
{
    return &g_array_index(whole->placements, placed_chunk, index);
}

// A file in which Y is up is turned so that Z is.
static inline transform placed_upright(transform place, int up_axis)
{
    const transform y_to_z = {.x = {1, 0, 0}, .y = {0, 0, 1}, .z = {0, -1, 0}};
    return up_axis == 1 ? transform_compose(place, y_to_z) : place;
}

// The next two need a transform that passes world_can_place.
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
    file_contents stored;
    uint32_t first_chunk;
} world_file;

// Opens a file once, however often it is asked for, and loads no chunk. An error's message does not
// name the file.
const world_file *world_open_file(world *whole, const char *path, clv_error *error);

// Places all that the file holds.
bool world_place_file(world *whole, const world_file *file, transform place, clv_error *error);

// Places a level that was compiled in memory, and takes it and its source.
void world_place_level(world *whole, clv_source *source, clv_level compiled);

// Separates the placements by planes, and numbers their polygons and cells. Fails with
// CLV_ERROR_INVALID if two overlap.
bool world_arrange(world *whole, clv_error *error);

// The placements that may be in view, back to front. The list is valid until the next call.
clv_indices world_order(world *whole, const clv_view *view);

// A round is one frame or one query. The chunks that it wants are the last to be evicted.
void world_begin_round(world *whole);
void world_want(world *whole, uint32_t chunk_index);

// Loads the chunk, then evicts others until the world is within its budget. A chunk is therefore
// valid only until the next world_load or world_trim. An error's message names the chunk's file.
chunk *world_load(world *whole, uint32_t chunk_index, unsigned needs, clv_error *error);
void world_trim(world *whole, uint32_t kept_chunk);

// Unloads the chunk, and gives its pages back to the system.
void held_unload(held_chunk *held);

// Writes each chunk once, however often it is placed. `outline` gives the start and the warnings.
bool world_save(world *whole, const clv_level *outline, clv_writer write, void *context,
                clv_error *error);

static inline size_t held_bytes(const held_chunk *held)
{
    return chunk_bytes(&held->part) + held->client_bytes;
}

#endif
