// Planes, and which side of one a thing is on.
#ifndef GEOMETRY_PLANE_H
#define GEOMETRY_PLANE_H

#include "geometry/box.h"

#include <cleave/order.h>

// For pairs of things, one on each side.
enum {
    FRONT,
    BACK,
};

// A bit for each side that is reached by more than the tolerance.
typedef enum plane_side {
    SIDE_ON = 0,
    SIDE_FRONT = 1,
    SIDE_BACK = 2,
    SIDE_BOTH = SIDE_FRONT | SIDE_BACK,
} plane_side;

// `direction` need not be a unit vector. If it is zero, so is the plane's normal.
static inline clv_plane plane_through(clv_vec3 point, clv_vec3 direction)
{
    clv_vec3 normal = vec3_normalize(direction);
    return (clv_plane){normal, vec3_dot(normal, point)};
}

static inline clv_plane plane_flipped(clv_plane plane)
{
    return (clv_plane){vec3_scale(plane.normal, -1), -plane.offset};
}

// Side s of box_side, facing out.
static inline clv_plane box_side_plane(clv_box box, unsigned side)
{
    return plane_through(side % 2 ? box.max : box.min,
                         vec3_scale(vec3_axis((int)side / 2), side % 2 ? 1 : -1));
}

// Positive in front.
static inline double plane_distance(clv_plane plane, clv_vec3 point)
{
    return vec3_dot(plane.normal, point) - plane.offset;
}

static inline plane_side side_of_range(double least, double most, double tolerance)
{
    return (plane_side)((most > tolerance ? SIDE_FRONT : 0) | (least < -tolerance ? SIDE_BACK : 0));
}

static inline plane_side side_of_points(clv_plane plane, const clv_vec3 *points, size_t count,
                                        double tolerance)
{
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (size_t i = 0; i < count; i++) {
        double distance = plane_distance(plane, points[i]);
        least = lesser(least, distance);
        most = greater(most, distance);
    }
    return side_of_range(least, most, tolerance);
}

static inline plane_side side_of_box(clv_plane plane, clv_box box, double tolerance)
{
    double distance = plane_distance(plane, box_centre(box));
    double reach = vec3_dot(vec3_abs(plane.normal), box_half_size(box));
    return side_of_range(distance - reach, distance + reach, tolerance);
}

// Keeps what is behind the plane. False if that is nothing.
static inline bool segment_clip(clv_vec3 ends[2], clv_plane plane)
{
    double from = plane_distance(plane, ends[0]), to = plane_distance(plane, ends[1]);
    if ((from > 0) != (to > 0)) {
        ends[to > 0] = vec3_lerp(ends[0], ends[1], from / (from - to));
    }
    return from <= 0 || to <= 0;
}

// Whether the viewer is in front of the plane.
static inline bool view_faces(const clv_view *view, clv_plane plane)
{
    return vec3_dot(plane.normal, view->eye) > (view->parallel ? 0 : plane.offset);
}

#endif
