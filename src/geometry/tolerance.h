// The one tolerance: a point this near a plane lies on it.
#ifndef GEOMETRY_TOLERANCE_H
#define GEOMETRY_TOLERANCE_H

#include "geometry/box.h"

#include <float.h>

// As a share of the scene's radius. Files hold floats or six decimals, so a much smaller value
// cuts slivers off faces that were meant to meet, and a much larger one shows in the order.
#define TOLERANCE_OF_RADIUS 4e-6

// The least and the most that it may be set to. The first is thousands of steps of the grid on
// which cells are cut.
#define LEAST_TOLERANCE_OF_RADIUS 1e-8
#define MOST_ASKED_TOLERANCE_OF_RADIUS 0.02

// As a share of the largest coordinate: the rounding of a plane test, with room to spare. It takes
// over only for a scene a billion times further from the origin than it is wide.
#define TOLERANCE_OF_COORDINATE (16 * DBL_EPSILON)

// Most text formats are written with six decimals. For a small model that is coarser than the share
// above, so the tolerance rises to this many units, but to no more than this share of the radius.
#define TOLERANCE_OF_SIX_DECIMALS 4e-6
#define MOST_TOLERANCE_OF_RADIUS 1e-4

// The constants below are multiples of the tolerance.

// A point within one tolerance on either side of a plane lies on it, so a plane is this thick.
// Whatever is further than this from a point that lies on a plane is clear of that plane.
#define PLANE_THICKNESS_TOLERANCES 2.0

// Cells are cut all but exactly, so that they fill space. This only absorbs rounding.
#define CELL_CUT_TOLERANCES 1e-5

// The faces that make brushes' cells are cut more finely still. Otherwise the thin wedge between
// two nearly equal planes would miss the walls that it crosses, and carry a leak through them.
#define BOUNDARY_CUT_TOLERANCES 1e-3

// Cells follow the faces this closely, and a point this near a surface is on it.
#define SURFACE_TOLERANCES 0.2

// Cells this near to convex merge. It is several times the above, so that the cells of a convex
// body always do.
#define MERGE_TOLERANCES 1.0

// The least half-size of a swept box, which keeps its centre clear of the surface and its cells.
#define LEAST_BOX_TOLERANCES 0.75

// A portal narrower than this may be no more than the gap between two faces that count as meeting,
// so nothing leaks through it.
#define NARROWEST_PORTAL_TOLERANCES 2.0

// Floor plans are cut nearly as exactly as cells. Lines drawn in one straight run count as one.
#define PLAN_CUT_TOLERANCES 4e-3

static inline double tolerance_at_share(clv_box bounds, double share_of_radius)
{
    if (box_is_empty(bounds)) {
        return 0;
    }
    return greater(share_of_radius * box_radius(bounds),
                   TOLERANCE_OF_COORDINATE * box_reach(bounds));
}

// In the scene's units.
static inline double tolerance_for_bounds(clv_box bounds)
{
    return tolerance_at_share(bounds, TOLERANCE_OF_RADIUS);
}

static inline double least_tolerance_for_bounds(clv_box bounds)
{
    return tolerance_at_share(bounds, LEAST_TOLERANCE_OF_RADIUS);
}

#endif
