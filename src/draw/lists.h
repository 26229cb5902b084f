// Turning ordered polygons, fragments and moving parts into lists of triangles.
#ifndef DRAW_LISTS_H
#define DRAW_LISTS_H

#include "draw/list_memory.h"
#include "draw/mesh.h"
#include "view/insertion.h"

typedef struct triangle_list {
    index_array indices;
    size_t part_count;        // a polygon that is drawn whole counts as one
    ARRAY(clv_batch) batches; // none where the lists' mesh needs none
} triangle_list;

// What the lists are filled from.
typedef struct list_source {
    const draw_mesh *mesh;
    const clv_tree *tree;
    const pose_set *poses;
    const bool *hides_polygon; // or NULL
    bool has_batches;
} list_source;

// A place in the back-to-front order: how many indices and runs of terrain come before it.
typedef struct order_mark {
    uint32_t indices, runs;
    uint32_t fragment; // that comes just before it, or NO_INDEX
} order_mark;

// The back-to-front orders of the fragments, the moving objects and the terrain. A fragment's rank
// is its place in the whole order, and what is in slot n is drawn just before the fragment of rank
// n. A terrain's slots count the moving parts as well.
typedef struct merged_order {
    clv_indices fragments;
    const uint32_t *ranks; // may be NULL if the other two are empty
    const insertion *moving;
    // The slot of each run of terrain, which is replaced by the number of indices before it.
    index_array breaks;
    bool marks_steps;
    ARRAY(order_mark) marks; // then gets the start, and the end of each step
    list_memory memory;      // of the one list that this order is written to
} merged_order;

static inline triangle_list triangle_list_empty(const clv_allocator *heap)
{
    return (triangle_list){.indices.heap = heap, .batches.heap = heap};
}

static inline void triangle_list_clear(triangle_list *list)
{
    list->indices.count = list->batches.count = list->part_count = 0;
}

void triangle_list_free(triangle_list *list);

// The rest append, and are false when out of memory. A filter says whether back faces show.

// Makes room for so many indices and parts more.
bool triangle_list_reserve(triangle_list *list, const list_source *from, size_t indices,
                           size_t parts);

// For a list with room. Each index is raised by `base`.
void triangle_list_add(triangle_list *list, const list_source *from, clv_indices indices,
                       uint32_t base, uint32_t material_index);

bool triangle_list_add_polygons(triangle_list *list, const list_source *from, clv_indices polygons,
                                const pose_filter *filter);
// The list must be empty, and no other call may have written to it since the last of these.
bool triangle_list_add_merged(triangle_list *list, const list_source *from, merged_order *order,
                              const pose_filter *filter);

// The posed triangles, uncut and unsorted.
bool triangle_list_add_moving(triangle_list *list, const list_source *from,
                              const pose_filter *filter);

#endif
