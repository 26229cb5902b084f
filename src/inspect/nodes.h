// Finding one's way in a tree. Nodes lie in preorder, so each subtree is one stretch of them.
#ifndef INSPECT_NODES_H
#define INSPECT_NODES_H

#include "bsp/tree.h"
#include "geometry/polyhedron.h"

// The node after the last of this one's subtree.
uint32_t node_subtree_end(const clv_tree *tree, uint32_t index);
uint32_t node_subtree_fragments(const clv_tree *tree, uint32_t index);

// FRONT or BACK: where a descendant lies.
static inline unsigned node_side_towards(const clv_tree *tree, uint32_t index, uint32_t descendant)
{
    return descendant >= tree->nodes.items[index].child[BACK] ? BACK : FRONT;
}

static inline uint32_t node_step_towards(const clv_tree *tree, uint32_t index, uint32_t descendant)
{
    return tree->nodes.items[index].child[node_side_towards(tree, index, descendant)];
}

// From the root down to the parent.
#define FOR_EACH_ANCESTOR(tree, index, at)                                                         \
    for (uint32_t at = 0; (at) != (index); (at) = node_step_towards(tree, at, index))

// NO_INDEX for the root, whose depth is 1.
uint32_t node_parent(const clv_tree *tree, uint32_t index);
uint32_t node_depth(const clv_tree *tree, uint32_t index);
uint32_t node_of_fragment(const clv_tree *tree, uint32_t fragment_index);

// The polygon that a plane was taken from, else one that lies in it, else NO_INDEX.
uint32_t node_face(const clv_tree *tree, uint32_t index);

// The root's region: a little more than its fragments need.
clv_box tree_region(const clv_tree *tree);

// The part of space that the ancestors leave to a node. Inside a convex body, it ends at the body's
// box. Both are false when out of memory.
bool node_region(const clv_tree *tree, uint32_t index, polyhedron *region);

// A node's plane, clipped to its region and facing its front. A convex leaf has none.
bool node_facet(const clv_tree *tree, uint32_t index, point_array *facet);

#endif
