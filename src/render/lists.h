// The lists of indices on the GPU.
#ifndef RENDER_LISTS_H
#define RENDER_LISTS_H

#include "draw/frame_builder.h"
#include "render/mesh.h"

// These follow the frame builder's own lists.
enum {
    LIST_MOVING_WIREFRAME = FRAME_LIST_COUNT,
    // In file order, and filled once, when first drawn.
    LIST_ONE_SIDED,
    LIST_TWO_SIDED,
    LIST_TRANSLUCENT,
    LIST_EVERYTHING,
    LIST_WIREFRAME,
    LIST_COUNT,
};

typedef int list_name;

typedef struct gpu_list {
    GLuint buffer;
    size_t index_count, part_count;
} gpu_list;

typedef struct gpu_lists {
    const frame_builder *builder;
    const gpu_mesh *geometry;
    gpu_list all[LIST_COUNT];

    // The back-to-front buffer has room for so many indices, and holds the list of this number.
    size_t ordered_room;
    uint64_t ordered_number;
    GLuint staging; // for the changes to it
} gpu_lists;

// Empties them all. Call it too when the builder's mesh or its hidden polygons have changed.
void gpu_lists_clear(gpu_lists *lists);

// Uploads the lists of the builder's last frame, and any others that its settings need. False when
// out of memory.
bool gpu_lists_fill(gpu_lists *lists);

void gpu_lists_draw(const gpu_lists *lists, list_name name, frame_stats *stats);

// Counts the call, but no fragments.
void gpu_lists_draw_range(const gpu_lists *lists, list_name name, size_t first, size_t end,
                          frame_stats *stats);

#endif
