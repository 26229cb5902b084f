// Trimming a polyhedron by many planes, in less than quadratic time.
#ifndef GEOMETRY_HALF_SPACES_H
#define GEOMETRY_HALF_SPACES_H

#include "geometry/polyhedron.h"

// What lies behind the plane.
typedef struct half_space {
    clv_plane plane;
    uint32_t label;
} half_space;

// Like polyhedron_trim with each in turn, where some of the shape is known to remain. They are
// reordered. False when out of memory.
bool polyhedron_trim_by_many(polyhedron *shape, half_space *spaces, size_t count, double tolerance,
                             polyhedron *spare);

#endif
