// Sorting fragments to the sides of a plane, and cutting those that cross it.
#ifndef COMPILE_TREE_PARTITION_H
#define COMPILE_TREE_PARTITION_H

#include "compile/tree/splitter.h"

// Reused from node to node. Each list keeps the order that the fragments came in.
typedef struct partition {
    draft_fragment_array sides[2]; // FRONT and BACK
    draft_fragment_array on;
    index_array first_cut; // the polygons that were whole until now
    size_t split_count;
    point_array halves[2];
    const clv_plane *planes; // of each polygon, if the tree is for cells; else NULL
} partition;

// The points of new fragments go to `memory`. False when out of memory.
bool partition_fragments(partition *parts, fragment_set fragments, const choice *splitter,
                         double tolerance, arena *memory);

// The body's fragments stay at the node, and all others go to the back.
bool partition_body(partition *parts, fragment_set fragments, const body_set *bodies,
                    uint32_t outer);
partition partition_empty(const clv_allocator *heap);
void partition_free(partition *parts);

#endif
