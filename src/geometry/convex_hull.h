// The convex hull of some points.
#ifndef GEOMETRY_CONVEX_HULL_H
#define GEOMETRY_CONVEX_HULL_H

#include "base/min_heap.h"
#include "geometry/polygon.h"

typedef struct convex_hull {
    point_array corners;   // some of the points; none if they lie in one plane
    index_array triangles; // counter-clockwise from outside
    double volume;
} convex_hull;

// Scratch, which is reused from hull to hull.
typedef struct hull_builder {
    ARRAY(struct hull_point) points;
    ARRAY(struct hull_face) faces;
    min_heap furthest;
    index_array seen, horizon;
} hull_builder;

static inline convex_hull convex_hull_empty(const clv_allocator *heap)
{
    return (convex_hull){.corners.heap = heap, .triangles.heap = heap};
}

static inline hull_builder hull_builder_empty(const clv_allocator *heap)
{
    return (hull_builder){.points.heap = heap,
                          .faces.heap = heap,
                          .furthest.heap = heap,
                          .seen.heap = heap,
                          .horizon.heap = heap};
}

static inline void hull_triangle(const convex_hull *shape, size_t index, clv_vec3 corners[3])
{
    for (size_t i = 0; i < 3; i++) {
        corners[i] = shape->corners.items[shape->triangles.items[3 * index + i]];
    }
}

static inline clv_box hull_box(const convex_hull *shape)
{
    return box_of_points(shape->corners.items, shape->corners.count);
}

// Replaces `made`, which may not hold the points. The furthest point is taken in each time, until
// none is further out than the tolerance or `most_corners` have been. False when out of memory.
bool convex_hull_find(hull_builder *builder, winding points, double tolerance, size_t most_corners,
                      convex_hull *made);

// Whether a segment meets the hull, once its faces are moved out by the margin. `parting` is the
// triangle to try first. It is left at the last one tried, which often does for the next segment.
bool convex_hull_meets(const convex_hull *outer, const clv_vec3 ends[2], double margin,
                       size_t *parting);

void convex_hull_free(convex_hull *freed);
void hull_builder_free(hull_builder *freed);

#endif
