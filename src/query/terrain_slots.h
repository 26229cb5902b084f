// Where terrain belongs among a tree's fragments, so that the two can be drawn back to front.
//
// Terrain is not in the tree. Each frame, the patches that are drawn fall through it: whole if they
// can, else triangle by triangle, cut where they must be. A slot is the number of the tree's
// fragments to be drawn first. Within a slot, terrain keeps its own order of rows and columns.
#ifndef QUERY_TERRAIN_SLOTS_H
#define QUERY_TERRAIN_SLOTS_H

#include "query/order.h"

// A convex part of a triangle, in the finder's points.
typedef struct slotted_part {
    uint32_t slot;
    uint32_t first_point, point_count;
} slotted_part;

typedef struct slot_finder {
    const clv_tree *tree;
    uint32_t *sizes; // the fragments under each node
    clv_order *order;

    // Set by slot_finder_look.
    clv_view view;
    uint32_t *ranks; // each fragment's place in the order of all of them

    // Set by slot_finder_cut.
    ARRAY(slotted_part) parts;
    point_array points;

    ARRAY(struct falling_part) falling;
    point_array halves[2];
} slot_finder;

// False when out of memory. The finder is to be freed either way.
bool slot_finder_create(slot_finder *finder, const clv_tree *tree);
void slot_finder_free(slot_finder *finder);

void slot_finder_look(slot_finder *finder, const clv_view *view);

// The slot of all that is in the box, or NO_INDEX if a plane may divide it.
uint32_t slot_of_box(const slot_finder *finder, clv_box box);

// Gives one part if the whole triangle has one slot. False when out of memory.
bool slot_finder_cut(slot_finder *finder, const clv_vec3 triangle[3]);

#endif
