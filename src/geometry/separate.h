// The direction in which two convex shapes are apart, by the method of Gilbert, Johnson and
// Keerthi.
#ifndef GEOMETRY_SEPARATE_H
#define GEOMETRY_SEPARATE_H

#include "geometry/vec3.h"

// The point of the first shape that is furthest along the direction, less the point of the second
// that is furthest against it.
typedef clv_vec3 (*difference_support)(void *context, clv_vec3 direction);

// A unit vector along which the whole second shape lies beyond the first, or zero if they overlap.
// `guess` is any non-zero vector.
clv_vec3 separating_direction(difference_support support, void *context, clv_vec3 guess);

#endif
