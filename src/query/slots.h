// Where things that are not in a tree belong among its fragments, to be drawn back to front.
//
// Each frame, terrain and movers fall through the tree: whole if they can, else cut where they
// must be. A slot is the number of the tree's fragments to be drawn first. Within a slot, terrain
// keeps its own order of rows and columns. It falls after the movers, and through them too.
#ifndef QUERY_SLOTS_H
#define QUERY_SLOTS_H

#include "query/order.h"

// A convex part of a triangle, in the finder's points.
typedef struct slotted_part {
    uint32_t slot;
    uint32_t first_point, point_count;
} slotted_part;

// A node of one frame's BSP of the moving parts. Those in its plane are a stretch of their order.
typedef struct moving_node {
    clv_plane plane;
    clv_box box;
    uint32_t child[2]; // FRONT and BACK, or NO_INDEX
    uint32_t first_on, end_on;
} moving_node;

// The stretch of the moving parts' order that one slot holds.
typedef struct moving_group {
    uint32_t slot, first, end;
    uint32_t root;
} moving_group;

typedef struct moving_tree {
    ARRAY(moving_group) groups; // by slot
    ARRAY(moving_node) nodes;
} moving_tree;

// A convex region, and the slots from `first` to `last` that are left to choose from in it.
typedef struct slot_region {
    uint32_t node; // NO_INDEX once there is one slot
    uint32_t tests_done;
    uint32_t first, last;
    bool is_moving;        // past the tree, and among the moving nodes
    uint32_t still_before; // then, the tree's slot that it is in
} slot_region;

typedef struct slot_division {
    clv_plane plane;
    slot_region sides[2]; // FRONT and BACK
    unsigned on;          // the side that takes terrain which lies in the plane
} slot_division;

typedef struct slot_finder {
    const clv_tree *tree;
    clv_order *order;

    // Set by slot_finder_look.
    clv_view view;
    unsigned wanted;
    uint32_t *ranks; // by fragment

    // Set by insertion_fill, or NULL. With it, slots count the moving parts to be drawn first too.
    const moving_tree *moving;

    // Set by slot_finder_cut.
    ARRAY(slotted_part) parts;
    point_array points;

    ARRAY(struct falling_part) falling;
    point_array halves[2];
} slot_finder;

// False when out of memory. The finder is to be freed either way.
bool slot_finder_create(slot_finder *finder, const clv_tree *tree);
void slot_finder_free(slot_finder *finder);

// Starts a frame, and returns order_ranked_fragments. A subtree that holds nothing wanted cuts
// nothing, and has one slot.
clv_indices slot_finder_look(slot_finder *finder, const clv_view *view, unsigned wanted);

slot_region slot_everywhere(const slot_finder *finder);

// Finds the next plane in the region. False if it has one slot, which is then its `first`.
bool slot_divide(const slot_finder *finder, slot_region *here, slot_division *made);

// A short cut: passes the next planes while the box is clear of them. It may stop before any.
void slot_narrow(const slot_finder *finder, slot_region *here, clv_box box);

// The slot of all that is in the box, or NO_INDEX if a plane may divide it.
uint32_t slot_of_box(const slot_finder *finder, clv_box box);

// Gives one part if the whole triangle has one slot. False when out of memory.
bool slot_finder_cut(slot_finder *finder, const clv_vec3 triangle[3]);

#endif
