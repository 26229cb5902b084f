// Growing a convex solid by an axis-aligned box: their Minkowski sum.
#ifndef GEOMETRY_MINKOWSKI_H
#define GEOMETRY_MINKOWSKI_H

#include "geometry/polyhedron.h"

typedef ARRAY(clv_plane) plane_array;

// The planes from `first` on are those of the shape's faces, in order. They are replaced by the
// planes of the sum, the box's six first. A polygon is a shape of two faces, back to back. False
// when out of memory.
bool minkowski_grow(plane_array *planes, size_t first, const polyhedron *shape, clv_box by,
                    double tolerance);

#endif
