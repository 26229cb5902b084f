// Walking a compiled level's trees, and finding the convex region of each leaf.
#ifndef FORMATS_QUAKE_BSP_LEAVES_H
#define FORMATS_QUAKE_BSP_LEAVES_H

#include "formats/quake/bsp/file.h"
#include "geometry/polyhedron.h"

#include <cleave/cells.h>

typedef struct bsp_tree {
    bsp_file *file;
    lump_name nodes; // LUMP_NODES, or LUMP_CLIP_NODES for a clip hull
    uint32_t root;
    clv_box room; // which the tree divides; if it is empty, the leaves get no shapes
} bsp_tree;

typedef struct bsp_leaf {
    uint32_t number; // meaningless in a clip hull, whose leaves have only contents
    clv_contents contents;
    const polyhedron *shape; // may have no faces
} bsp_leaf;

// Stops, and is false, when a visit is false or the tree proves damaged.
bool bsp_visit_leaves(const bsp_tree *tree, bool (*visit)(void *context, bsp_leaf leaf),
                      void *context);

// The plane of a face of a leaf's shape, facing out. All such labels are below bsp_label_count.
clv_plane bsp_plane_of_label(const bsp_tree *tree, uint32_t label);
uint32_t bsp_label_count(const bsp_file *file);

// The contents of the world model at a point, by the file's own tree. Quake II and III distinguish
// only solid from empty.
clv_contents bsp_contents_at(bsp_file *file, clv_vec3 point);

#endif
