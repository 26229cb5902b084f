// Polygons as lists of points, counter-clockwise seen from the front.
#ifndef GEOMETRY_POLYGON_H
#define GEOMETRY_POLYGON_H

#include "base/array.h"
#include "geometry/plane.h"

typedef ARRAY(clv_vec3) point_array;

// Points that something else owns.
typedef struct winding {
    const clv_vec3 *points;
    size_t count;
} winding;

static inline winding winding_of(point_array points)
{
    return (winding){points.items, points.count};
}

// The index after `i` in a ring of `count`.
static inline size_t ring_next(size_t i, size_t count)
{
    return i + 1 < count ? i + 1 : 0;
}

// Points to the front, and is as long as the polygon's area.
clv_vec3 polygon_area_vector(winding polygon);
double polygon_area(winding polygon);

// False if its corners are in a line. That leaves only rounding in the cross product, which says
// nothing about a plane.
bool polygon_has_area(winding polygon);

// Twice the area over the perimeter: the width of a long strip, and half that of a square.
double polygon_width(winding polygon);

// The mean of the corners, which is inside a convex polygon.
clv_vec3 polygon_centre(winding polygon);
clv_plane polygon_plane(winding polygon);

// The share of all directions from the point that the polygon covers: positive seen from behind.
// Over a closed mesh these add up to the number of times that it winds round the point.
double polygon_winding_share(winding polygon, clv_vec3 point);

// Whether the corners lie in one plane and go once round a convex shape, within the tolerance.
bool polygon_is_flat_and_convex(winding polygon, double tolerance);

// Whether a point in a convex polygon's plane is inside it, or outside by no more than the margin.
bool polygon_contains(winding polygon, clv_vec3 normal, clv_vec3 point, double margin);

// Whether two convex polygons in a plane with this normal share more than a tolerance of width.
bool polygons_overlap(winding a, winding b, clv_vec3 normal, double tolerance);

// Where an edge with ends on both sides meets the plane. It is the same to the bit from either end,
// and a plane across an axis gives that coordinate exactly.
clv_vec3 edge_cut_point(clv_plane plane, clv_vec3 a, double a_distance, clv_vec3 b,
                        double b_distance);

// Cuts a convex polygon that reaches both sides of a plane. It is cut at a corner if one is within
// the tolerance, and the parts never overlap. Two polygons that share an edge get the same bits for
// the point where it is cut. The parts replace what `front` and `back` held; neither may hold the
// polygon itself. False when out of memory.
bool polygon_split(winding polygon, clv_plane plane, double tolerance, point_array *front,
                   point_array *back);

// Keeps what is behind the plane, which may be nothing. A polygon that lies in the plane is kept.
// `scratch` is two arrays. False when out of memory.
bool polygon_clip(point_array *points, clv_plane plane, double tolerance, point_array scratch[2]);

// False unless the convex polygon reaches the plane's front and touches it along a line.
bool polygon_section(winding shape, clv_plane plane, double tolerance, clv_vec3 ends[2]);

// A square in the plane, facing its front, that covers all of the plane within the box.
void plane_square(clv_plane plane, clv_box box, clv_vec3 corners[4]);

#endif
