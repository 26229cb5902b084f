// Finds the planes that cut a fragment out of its polygon.
#ifndef INSPECT_CUTS_H
#define INSPECT_CUTS_H

#include "level/tree.h"

typedef struct cut {
    clv_plane plane;
    clv_vec3 ends[2]; // of the edge that it made
    // Each may be NO_INDEX. A floor plan is cut before there is a tree, by its own lines.
    uint32_t node;
    uint32_t face; // the polygon that the plane came from
    uint32_t linedef;
    const floor_plan *plan; // that has the linedef
} cut;

typedef ARRAY(cut) cut_array;

// Replaces `cuts` with those that led to the fragment, in the order made. They are found by cutting
// its polygon again, so the tree stores nothing for this. False when out of memory.
bool fragment_cuts(const clv_tree *tree, uint32_t fragment_index, cut_array *cuts);

#endif
