// Orders the moving fragments that share a slot, by a BSP that lasts for one frame.
//
// This is not the compiler's tree builder, because the two have opposite aims. The builder runs
// once, so it scores many planes, allocates freely, and gives a tree with few cuts that serves
// every eye. This runs in every frame for one eye. It samples a handful of planes, reuses its
// memory, moves whole runs by their boxes, and stops at a run that is in order already, such as a
// rigid mover's. It emits the order as it splits, and stores no nodes unless terrain needs them.
#ifndef VIEW_FRAME_BSP_H
#define VIEW_FRAME_BSP_H

#include "motion/poses.h"
#include "view/moving_fragments.h"
#include "view/slots.h"

typedef ARRAY(fragment_run) run_array;

typedef struct frame_bsp {
    fragment_store *store;
    const clv_view *view;
    // If this is set, the nodes are stored in it, and splitting goes on until every fragment lies
    // in a node's plane.
    moving_tree *kept;

    run_array ordered; // the result, back to front
    uint32_t fragment_count;

    // The stack of subtrees still to be ordered, their runs, and scratch for one split.
    run_array waiting, sides[3];
    ARRAY(struct pending_subtree) pending;
} frame_bsp;

// Appends the runs' fragments to `ordered`, back to front. Returns false when out of memory.
bool frame_bsp_order(frame_bsp *bsp, const fragment_run *runs, size_t count);
frame_bsp frame_bsp_empty(const clv_allocator *heap);
void frame_bsp_free(frame_bsp *bsp);

#endif
