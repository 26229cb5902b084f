// Finds where geometry that is not in a tree belongs in the tree's back-to-front order.
//
// A slot is a gap in that order: slot n comes after the first n fragments. Every convex region that
// the tree's planes bound has a range of slots, and each further plane narrows the range until one
// is left. Movers and terrain are pushed down the tree each frame, and are split only where their
// parts get different slots.
//
// Terrain is placed after the movers, and descends their frame BSP as well. Within a slot, it keeps
// its own order of rows and columns.
#ifndef VIEW_SLOTS_H
#define VIEW_SLOTS_H

#include "view/order.h"

// A convex part of a triangle, in the finder's points.
typedef struct slotted_part {
    uint32_t slot;
    uint32_t first_point, point_count;
} slotted_part;

// A node of one frame's BSP of the moving fragments. Those from `first_on` up to `end_on` in their
// back-to-front order lie in its plane.
typedef struct moving_node {
    clv_plane plane;
    clv_box box;
    uint32_t child[2]; // FRONT and BACK, or NO_INDEX
    uint32_t first_on, end_on;
} moving_node;

// The moving fragments in one of the tree's slots: their range in that order, and their BSP's root.
typedef struct moving_group {
    uint32_t slot, first, end;
    uint32_t root;
} moving_group;

typedef struct moving_tree {
    ARRAY(moving_group) groups; // by slot
    ARRAY(moving_node) nodes;
} moving_tree;

// The state of a descent: a convex region of space, whose slots run from `first` to `last`
// inclusive.
typedef struct slot_region {
    uint32_t node;       // NO_INDEX once there is one slot
    uint32_t tests_done; // at this node: the sides of its box, then a convex leaf's planes
    uint32_t first, last;
    bool is_moving;     // the descent has left the tree, and `node` is a moving node
    uint32_t tree_slot; // then, the tree's slot that it reached
} slot_region;

// A plane that divides a region, and the regions on its two sides.
typedef struct slot_division {
    clv_plane plane;
    slot_region sides[2]; // FRONT and BACK
    unsigned on;          // the side that takes terrain which lies in the plane
} slot_division;

typedef struct slot_finder {
    const clv_tree *tree;
    clv_order *order;

    // Set by slot_finder_begin.
    clv_view view;
    unsigned wanted;
    uint32_t *ranks; // by fragment

    // Set by insertion_fill, or NULL. If it is set, a slot's number counts the moving fragments
    // before it as well as the tree's.
    const moving_tree *moving;

    // Set by slot_finder_cut.
    ARRAY(slotted_part) parts;
    point_array points;

    ARRAY(struct pending_part) pending;
    point_array halves[2];
} slot_finder;

// Returns false when out of memory. Free the finder either way.
bool slot_finder_create(slot_finder *finder, const clv_tree *tree);
void slot_finder_free(slot_finder *finder);

// Starts a frame, and returns what order_ranked_fragments does. A subtree that holds nothing in
// `wanted` counts as one slot, and so splits nothing.
clv_indices slot_finder_begin(slot_finder *finder, const clv_view *view, unsigned wanted);

// Returns the region at which every descent starts.
slot_region slot_everywhere(const slot_finder *finder);

// Finds the next plane that divides the region. Returns false if the region has only one slot,
// which is then `here->first`.
bool slot_divide(const slot_finder *finder, slot_region *here, slot_division *made);

// A faster form of calling slot_divide repeatedly: descends past the planes that the box is clear
// of. It may stop early, so the caller goes on with slot_divide.
void slot_narrow(const slot_finder *finder, slot_region *here, clv_box box);

// Returns the slot of everything in the box, or NO_INDEX if a plane may divide it.
uint32_t slot_of_box(const slot_finder *finder, clv_box box);

// Splits a triangle by slot into `parts`. It stays whole if all of it has one slot. Returns false
// when out of memory.
bool slot_finder_cut(slot_finder *finder, const clv_vec3 triangle[3]);

#endif
