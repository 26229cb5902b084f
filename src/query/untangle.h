// Ordering the moving pieces that share a slot, by a BSP that lasts for one frame.
//
// A plane between the runs' boxes costs nothing. Only where there is none are the pieces divided,
// first across an axis and at last by their own planes. Dividing stops at a run that is in order.
#ifndef QUERY_UNTANGLE_H
#define QUERY_UNTANGLE_H

#include "query/pieces.h"
#include "query/poses.h"
#include "query/slots.h"

typedef ARRAY(piece_run) run_array;

typedef struct untangler {
    piece_store *store;
    const clv_view *view;
    // If set, dividing goes on until every piece lies in a node's plane, and the nodes are kept.
    moving_tree *kept;

    run_array ordered; // the result, back to front
    uint32_t piece_count;

    run_array waiting, sides[3];
    ARRAY(struct tangle) tangles;
} untangler;

// Appends the runs' pieces to the result. False when out of memory.
bool untangle(untangler *work, const piece_run *runs, size_t count);
untangler untangler_empty(const clv_allocator *heap);
void untangler_free(untangler *work);

#endif
