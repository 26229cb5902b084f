// Convex polyhedra, made by clipping a box.
#ifndef GEOMETRY_POLYHEDRON_H
#define GEOMETRY_POLYHEDRON_H

#include "geometry/polygon.h"

typedef struct polyhedron_face {
    uint32_t label; // the caller's name for its plane
    uint32_t first_point, point_count;
} polyhedron_face;

// Always watertight to the bit: each edge is run the other way by another face. Faces look outward.
// A zeroed polyhedron is empty.
typedef struct polyhedron {
    ARRAY(polyhedron_face) faces;
    point_array points;
    point_array rim; // scratch
} polyhedron;

static inline polyhedron polyhedron_empty(const clv_allocator *heap)
{
    return (polyhedron){.faces.heap = heap, .points.heap = heap, .rim.heap = heap};
}

static inline winding polyhedron_winding(const polyhedron *shape, size_t face)
{
    const polyhedron_face *at = &shape->faces.items[face];
    return (winding){shape->points.items + at->first_point, at->point_count};
}

static inline plane_side side_of_polyhedron(clv_plane plane, const polyhedron *shape,
                                            double tolerance)
{
    return side_of_points(plane, shape->points.items, shape->points.count, tolerance);
}

// The functions that return bool are false when out of memory.

// Side s of box_side gets the label s x `label_step`.
bool polyhedron_from_box(polyhedron *shape, clv_box box, uint32_t label_step);

// Replaces `kept` with the part of `shape` behind the plane. The new face comes last.
bool polyhedron_clip(const polyhedron *shape, clv_plane plane, uint32_t label, double tolerance,
                     polyhedron *kept);

// The same in place, with `spare` as scratch. It is emptied if no part is clearly behind.
bool polyhedron_trim(polyhedron *shape, clv_plane plane, uint32_t label, double tolerance,
                     polyhedron *spare);

typedef struct polyhedron_measures {
    double volume, area;
    clv_vec3 centre; // of mass
} polyhedron_measures;

polyhedron_measures polyhedron_measure(const polyhedron *shape);
void polyhedron_free(polyhedron *shape);

#endif
