// Where a segment, or a box or a capsule moved along one, first meets a convex polygon.
#ifndef GEOMETRY_CONTACT_H
#define GEOMETRY_CONTACT_H

#include "geometry/polygon.h"
#include "geometry/tolerance.h"

typedef struct contact {
    double fraction; // of the way along
    clv_vec3 normal; // faces the start
} contact;

// Start with this, so that anything on the segment is earlier.
#define NO_CONTACT ((contact){.fraction = HUGE_VAL})

// A shape that starts no deeper than this in a polygon only touches it, and may slide or leave.
#define TOUCHING_TOLERANCES 0.25

// A move that ends at least this far from a polygon has not met it. Contacts are a whole tolerance
// away, so a shape can slide on from one.
#define GRAZING_TOLERANCES 0.5

// A move that nears a polygon by less than this is parallel to it but for rounding.
#define DRIFT_TOLERANCES 1e-4

// Each of these replaces `first` and is true if it finds an earlier contact. `plane` is the
// polygon's own.

// From either side. A segment that lies in the plane meets nothing. One that misses by less than
// the tolerance hits, so that none slips between neighbours.
bool segment_meets_polygon(clv_vec3 start, clv_vec3 end, winding face, clv_plane plane,
                           double tolerance, contact *first);

typedef struct moving_box {
    clv_vec3 half_size, start, end; // of its centre
    // With a radius, what moves is the capsule of that radius round an axis, and the box only
    // bounds it. A sphere has no axis.
    double radius;
    clv_vec3 half_axis;
} moving_box;

static inline moving_box box_moving(clv_vec3 half_size, clv_vec3 start, clv_vec3 end)
{
    return (moving_box){half_size, start, .end = end};
}

static inline moving_box capsule_moving(double radius, clv_vec3 half_axis, clv_vec3 start,
                                        clv_vec3 end)
{
    return (moving_box){vec3_add(vec3_abs(half_axis), (clv_vec3){radius, radius, radius}), start,
                        end, radius, half_axis};
}

// The contact is one tolerance short of touching. A box that touches already may slide or leave.
// One that starts deeper in than a quarter of the tolerance has a contact at a fraction of -1.
bool box_meets_polygon(const moving_box *box, winding face, clv_plane plane, double tolerance,
                       contact *first);

// The part of that for a capsule.
bool capsule_meets_polygon(const moving_box *box, winding face, clv_plane plane, double tolerance,
                           contact *first);

// False if the box keeps clear of all that is in `bounds` up to this fraction of its way.
static inline bool box_comes_near(const moving_box *box, clv_box bounds, double tolerance,
                                  double until)
{
    double from = 0, to = lesser(until, 1);
    for (int axis = 0; axis < 3; axis++) {
        double start = vec3_along(box->start, axis), move = vec3_along(box->end, axis) - start;
        double reach = vec3_along(box->half_size, axis) + PLANE_THICKNESS_TOLERANCES * tolerance;
        double low = vec3_along(bounds.min, axis) - reach - start;
        double high = vec3_along(bounds.max, axis) + reach - start;
        if (move != 0) {
            from = greater(from, lesser(low / move, high / move));
            to = lesser(to, greater(low / move, high / move));
        } else if (low > 0 || high < 0) {
            return false;
        }
    }
    return from <= to;
}

#endif
