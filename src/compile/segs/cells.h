// The convex cells into which a seg tree divides the plane, joined as a half-edge mesh.
#ifndef COMPILE_SEGS_CELLS_H
#define COMPILE_SEGS_CELLS_H

#include "compile/segs/seg_tree.h"
#include "level/layout.h"

// A leaf of the tree has one cell in front of all its segs, and may have cells of the void behind
// them.
//
// In the mesh, `leaves` are the cells, each with the region of its leaf as its `sector`, and
// `is_open` unless it is void. An edge's `side` is that of the seg on it that faces its own cell.
typedef struct seg_cells {
    const seg_tree *tree;
    plan_layout mesh;
    index_array of_leaves; // each leaf's open cell, or NO_INDEX if that has no area
} seg_cells;

// False when out of memory. The cells are to be freed even then.
bool seg_cells_build(seg_cells *cells, const seg_tree *tree);
void seg_cells_free(seg_cells *cells);

#endif
