// The lists of indices that frames draw.
#ifndef RENDER_LISTS_H
#define RENDER_LISTS_H

#include "query/insertion.h"
#include "render/mesh.h"
#include "render/terrain_mesh.h"

typedef enum list_name {
    // Filled every frame.
    LIST_FRONT_TO_BACK,
    LIST_BACK_TO_FRONT,
    LIST_MOVING_OPAQUE,
    LIST_MOVING_TRANSLUCENT,
    LIST_MOVING_OUTLINES,
    // In file order, and filled once, when first drawn.
    LIST_ONE_SIDED,
    LIST_TWO_SIDED,
    LIST_TRANSLUCENT,
    LIST_EVERYTHING,
    LIST_OUTLINES,
    LIST_COUNT,
} list_name;

// Indices on the GPU.
typedef struct draw_list {
    GLuint buffer;
    size_t index_count, part_count;
} draw_list;

// A place in the back-to-front order: how many indices and runs of terrain come before it.
typedef struct order_mark {
    uint32_t indices, runs;
    uint32_t fragment; // that comes just before it, or NO_INDEX
} order_mark;

typedef struct draw_lists {
    const mesh *geometry;
    const clv_scene *scene;
    const clv_tree *tree;      // or NULL
    const bool *hides_polygon; // or NULL
    draw_list all[LIST_COUNT];
    index_array indices; // has room for every still triangle
    index_array breaks;  // for each run of terrain, the back-to-front indices that come before it
    ARRAY(order_mark) marks; // if asked for: the start, and the end of each step
} draw_lists;

// Three orders whose slots and ranks say how they interleave.
typedef struct merged_order {
    clv_indices fragments;
    const uint32_t *ranks; // may be NULL if the other two are empty
    const insertion *moving;
    const terrain_mesh *land; // or NULL
    bool marks_steps;
} merged_order;

// Each that returns a bool is false when out of memory.
bool draw_lists_create(draw_lists *lists, const mesh *geometry, const clv_scene *scene,
                       const clv_tree *tree);
void draw_lists_free(draw_lists *lists);

// Leaves the flagged polygons, or with NULL none, out of every list from now on.
void draw_lists_hide(draw_lists *lists, const bool *hides_polygon);

// The front-to-back list, and the back-to-front one. The filter says which backs are left out.
void draw_lists_fill_polygons(draw_lists *lists, clv_indices polygons, const pose_filter *filter);
bool draw_lists_fill_merged(draw_lists *lists, const merged_order *order,
                            const pose_filter *filter);

bool draw_lists_fill_moving(draw_lists *lists, list_name name, const pose_set *poses,
                            const pose_filter *filter);

// Both lists of outlines. `moving` may be NULL.
bool draw_lists_fill_outlines(draw_lists *lists, const insertion *moving);

const draw_list *draw_lists_get(draw_lists *lists, list_name name);
void draw_lists_draw(draw_lists *lists, list_name name, frame_stats *stats);

// Counts the call, but no fragments.
void draw_lists_draw_range(const draw_lists *lists, list_name name, size_t first, size_t end,
                           frame_stats *stats);

#endif
