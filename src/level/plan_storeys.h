// The storeys into which a sector's slabs divide the space between its floor and its ceiling.
//
// No two of a sector's flats and slabs cross inside a subsector, so the storeys that are found at
// one point hold for the whole subsector.
#ifndef LEVEL_PLAN_STOREYS_H
#define LEVEL_PLAN_STOREYS_H

#include "base/input_limits.h"
#include "source/plan.h"

enum {
    MOST_STOREYS = 2 * LIMIT_SECTOR_SLABS + 1
};

// A slab with no thickness is a storey whose two levels are one.
typedef struct storey {
    const plan_flat *levels[2]; // whose planes are its bottom and its top
    const plan_slab *slab;      // that fills it, or NULL
    const plan_slab *lamp;      // that lights it, or NULL where the sector does
} storey;

// From the floor up. There is at least one.
typedef struct storey_list {
    size_t count;
    storey items[MOST_STOREYS];
} storey_list;

void storeys_over(const floor_plan *plan, uint32_t sector, plan_point point, storey_list *found);

// The one that holds the point, or else the lowest or the highest.
storey storey_at(const floor_plan *plan, uint32_t sector, clv_vec3 point);

static inline clv_contents storey_contents(const storey *space)
{
    return space->slab ? space->slab->contents : CLV_CONTENTS_EMPTY;
}

// Whether the faces that bound it can be seen from inside it.
static inline bool storey_is_seen(const storey *space)
{
    return space->levels[FLOOR] != space->levels[CEILING] &&
           !(space->slab && space->slab->is_opaque);
}

// The slab whose face is seen from one storey where it meets another, or NULL. That is the outside
// of the other's slab, or the inside of its own. Side by side, slabs of one rank are one body.
const plan_slab *storey_face_towards(const storey *from, const storey *other, bool is_beside);

#endif
