// Navigation in a tree: ancestors, depths and regions. Nodes are in preorder, so comparing indices
// finds the path from the root to any node.
#ifndef INSPECT_NODES_H
#define INSPECT_NODES_H

#include "geometry/polyhedron.h"
#include "view/order.h"

uint32_t node_subtree_fragments(const clv_tree *tree, uint32_t index);

// Returns the child, FRONT or BACK, under which a descendant lies.
static inline unsigned node_side_towards(const clv_tree *tree, uint32_t index, uint32_t descendant)
{
    return descendant >= tree->nodes.items[index].child[BACK] ? BACK : FRONT;
}

static inline uint32_t node_step_towards(const clv_tree *tree, uint32_t index, uint32_t descendant)
{
    return tree->nodes.items[index].child[node_side_towards(tree, index, descendant)];
}

// Loops over a node's ancestors, from the root down to its parent.
#define FOR_EACH_ANCESTOR(tree, index, at)                                                         \
    for (uint32_t at = 0; (at) != (index); (at) = node_step_towards(tree, at, index))

// The root's parent is NO_INDEX, and its depth is 1.
uint32_t node_parent(const clv_tree *tree, uint32_t index);
uint32_t node_depth(const clv_tree *tree, uint32_t index);
uint32_t node_of_fragment(const clv_tree *tree, uint32_t fragment_index);

// The polygon that a plane was taken from, else one that lies in it, else NO_INDEX.
uint32_t node_face(const clv_tree *tree, uint32_t index);

// The root's region: a little more than its fragments need.
clv_box tree_region(const clv_tree *tree);

typedef ARRAY(clv_plane) region_sides;

// Replaces `sides` with the planes that a node's region lies behind. False when out of memory.
bool node_region_sides(const clv_tree *tree, uint32_t index, region_sides *sides);

// The part of space that the ancestors leave to a node. Inside a convex body, it ends at the body's
// box. Both are false when out of memory.
bool node_region(const clv_tree *tree, uint32_t index, polyhedron *region);

// A node's plane, clipped to its region and facing its front. A convex leaf has none.
bool node_facet(const clv_tree *tree, uint32_t index, point_array *facet);

#endif
