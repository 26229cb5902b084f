// Counting fragments on each side of a plane, eight at a time.
//
// The counts are taken in floats, relative to a point among the fragments, and so can differ from
// those in doubles for a corner at the very edge of the tolerance. They are the same on every
// processor: each lane rounds as a scalar would.
#ifndef COMPILE_TREE_BATCH_H
#define COMPILE_TREE_BATCH_H

#include "compile/tree/draft.h"

enum {
    BATCH_CAPACITY = 256,
    BATCH_LANES = 8,
    BATCH_CORNERS = 4, // a fragment with more is tested on its own
};

typedef struct batch_group {
    float corners[BATCH_CORNERS][3][BATCH_LANES];
} batch_group;

typedef struct batch {
    batch_group groups[BATCH_CAPACITY / BATCH_LANES];
    const draft_fragment *large[BATCH_CAPACITY];
    uint32_t count, large_count, group_count;
    bool has_quads;
    clv_vec3 origin;
    double tolerance, scale;
} batch;

typedef struct side_counts {
    uint32_t front, back, split, on;
} side_counts;

// Takes from 1 to BATCH_CAPACITY fragments, which must outlive the batch's use.
void batch_fill(batch *loaded, fragment_set fragments, double tolerance);
side_counts batch_count_sides(const batch *loaded, clv_plane plane);

#endif
