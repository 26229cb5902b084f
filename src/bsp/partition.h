// Sorting pieces to the sides of a plane, and cutting those that cross it.
#ifndef BSP_PARTITION_H
#define BSP_PARTITION_H

#include "bsp/splitter.h"

// Reused from node to node. Each list keeps the order that the pieces came in.
typedef struct partition {
    piece_array sides[2]; // FRONT and BACK
    piece_array on;
    index_array first_cut; // the polygons that were whole until now
    size_t split_count;
    point_array halves[2];
} partition;

// The points of new pieces go to `memory`. False when out of memory.
bool partition_pieces(partition *parts, piece_set pieces, const choice *splitter, double tolerance,
                      arena *memory);

// The body's pieces stay at the node, and all others go to the back.
bool partition_body(partition *parts, piece_set pieces, const body_set *bodies, uint32_t outer);
partition partition_empty(const clv_allocator *heap);
void partition_free(partition *parts);

#endif
