// Lists a whole subtree back to front in one linear pass over its nodes, in place of a traversal.
//
// A traversal mispredicts a branch at about every other node. But when nothing in a subtree is
// culled, the number of fragments under each node is known beforehand. Given where a node's subtree
// starts in the list, the eye's side of its plane then fixes where its own fragments and both
// children start. Nodes are stored in preorder, so reading them in memory order reaches each parent
// before its children, and the eye's side selects an offset instead of a branch.
//
// The order of a large subtree is kept from one traversal to the next. A subtree's place in its
// parent's list depends only on the planes above it, so only those subtrees are listed again whose
// root has a plane that the eye has crossed.
#ifndef VIEW_LINEAR_ORDER_H
#define VIEW_LINEAR_ORDER_H

#include "view/facings.h"

typedef struct linear_order {
    const clv_tree *tree;
    facings sides; // in node order: a plane node's plane, or the planes of a leaf's fragments

    // Each subtree's number of fragments, and where it starts in the list being written. Both are
    // indexed by node plus 1, so that NO_INDEX wraps to entry 0, an empty subtree.
    uint32_t *sizes, *starts;
    uint32_t *first_sides; // each node's first entry in `sides`, and then their count

    // A large subtree's last order lies where its fragments do in the tree.
    uint32_t *kept;
    uint8_t *kept_faces; // what `sides` gave for that order
    struct kept_subtree *kept_subtrees;
    uint32_t *marked_nodes; // the node of every eighth side
    uint64_t traversal;     // counts them
} linear_order;

// Returns false when out of memory. Free it either way.
bool linear_order_create(linear_order *made, const clv_tree *tree);
void linear_order_free(linear_order *linear);

// Returns the number of fragments in a subtree, or 0 for NO_INDEX.
static inline uint32_t linear_order_size(const linear_order *linear, uint32_t index)
{
    return linear->sizes[index + 1];
}

// Starts a traversal. The subtrees that one traversal lists must not overlap.
static inline void linear_order_begin(linear_order *linear)
{
    linear->traversal++;
}

// Writes all of the subtree's fragments to `list`, back to front. The list needs room for one more,
// which may be overwritten.
void linear_order_list(linear_order *linear, const clv_view *view, uint32_t root, uint32_t *list);

#endif
