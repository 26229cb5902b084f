// Putting what moves into the order of a tree, which is only read.
//
// Each pose falls through the tree as one run, in its own order, and is cut only by planes that
// part it between slots. What shares a slot is then untangled. The cost follows what moves, and the
// depth of the tree, but not its size.
#ifndef QUERY_INSERTION_H
#define QUERY_INSERTION_H

#include "query/occlusion.h"
#include "query/untangle.h"

// Which triangles of the poses are drawn.
typedef struct pose_filter {
    const clv_view *view; // poses outside its frustum are left out
    unsigned wanted;      // HOLDS_ bits
    bool shows_backs;     // of one-sided materials too
    occlusion *walls;     // what they hide is left out; or NULL
} pose_filter;

// Part of the order: triangles that come after `slot` of the tree's fragments.
typedef struct inserted_part {
    uint32_t slot;
    uint32_t pose, triangle;
    index_range indices;
} inserted_part;

// The caller's, for one thread, and reused from frame to frame. A zeroed one is ready.
typedef struct insertion {
    // The result, back to front. The indices are of the set's vertices, to which cuts add.
    ARRAY(inserted_part) parts;
    index_array indices;
    moving_tree nodes; // if asked for

    piece_store store;
    untangler tangles;
    run_array landed, spare;
    ARRAY(struct falling_run) falling;
} insertion;

// The finder must have looked at the same view. With `for_terrain`, it is left dividing its slots
// further, among the parts. Call this once for each update of the set.
bool insertion_fill(insertion *made, pose_set *set, slot_finder *finder, const pose_filter *filter,
                    bool for_terrain, clv_error *error);
insertion insertion_empty(const clv_allocator *heap);
void insertion_free(insertion *made);

// Appends the corners of whole triangles, in the order read. False when out of memory.
bool poses_list(const pose_set *set, const pose_filter *filter, index_array *indices);

#endif
