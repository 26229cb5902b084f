// Dividing concave and warped faces into triangles.
#ifndef GEOMETRY_TRIANGULATE_H
#define GEOMETRY_TRIANGULATE_H

#include "geometry/polygon.h"

// Replaces `triangles` with count - 2 triples of corner numbers, some of which may have no area.
// The face may touch itself, as one does that reaches a hole through a slit. A convex face becomes
// a fan round its first corner. False when out of memory.
bool polygon_triangulate(winding face, index_array *triangles);

#endif
