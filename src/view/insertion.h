// Inserts movers and billboards into a tree's back-to-front order, without changing the tree.
//
// Each frame, a moving object is pushed down the level's BSP tree as one run of triangles. It is
// split only where a plane puts its triangles in different slots (see slots.h). Runs that share a
// slot are then ordered by a small BSP of their own (see frame_bsp.h). The cost grows with the
// moving triangles and the depth of the tree, but not with the tree's size.
#ifndef VIEW_INSERTION_H
#define VIEW_INSERTION_H

#include "view/frame_bsp.h"
#include "view/occlusion.h"

// Which triangles of the poses are drawn.
typedef struct pose_filter {
    const clv_view *view; // poses outside its frustum are left out
    unsigned wanted;      // HOLDS_ bits
    bool shows_backs;     // of one-sided materials too
    occlusion *occluders; // for occlusion culling, or NULL
} pose_filter;

// One moving fragment, as a fan of triangles. It is drawn after `slot` of the tree's fragments.
typedef struct inserted_part {
    uint32_t slot;
    uint32_t pose, triangle;
    index_range indices;
} inserted_part;

// The caller owns this, uses it on one thread, and reuses it from frame to frame. A zeroed one is
// ready for use.
typedef struct insertion {
    // The result, back to front. The indices are of the set's vertices, to which cuts add.
    ARRAY(inserted_part) parts;
    index_array indices;
    moving_tree nodes; // filled only with `for_terrain`

    fragment_store store;
    frame_bsp bsp;
    run_array slotted, spare;
    ARRAY(struct pending_run) pending;
} insertion;

// Orders the poses for one frame. Call it once after each update of the set, and after
// slot_finder_begin with the same view. With `for_terrain`, the finder afterwards places terrain
// among the moving fragments as well as the tree's.
bool insertion_fill(insertion *made, pose_set *set, slot_finder *finder, const pose_filter *filter,
                    bool for_terrain, clv_error *error);
insertion insertion_empty(const clv_allocator *heap);
void insertion_free(insertion *made);

// Appends the corners of the triangles that pass the filter, uncut and unsorted. Returns false when
// out of memory.
bool poses_list(const pose_set *set, const pose_filter *filter, index_array *indices);

#endif
