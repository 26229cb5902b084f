// Where a plane passes through a level: the lines of the minimap and of the section.
#ifndef INSPECT_SLICE_H
#define INSPECT_SLICE_H

#include "level/tree.h"

typedef struct slice_line {
    clv_vec3 ends[2];
    uint32_t node;
    uint32_t depth; // of the node, for a splitting line
} slice_line;

typedef ARRAY(slice_line) slice_lines;

// Both append, and are false when out of memory.

// The section of each fragment.
bool slice_fragments(const clv_tree *tree, clv_plane plane, slice_lines *lines);

// The section of each node's facet, parents first. Subtrees whose fragments lie outside `window`,
// or within a ball of `least_radius`, are left out.
bool slice_splitters(const clv_tree *tree, clv_plane plane, clv_box window, double least_radius,
                     slice_lines *lines);

#endif
