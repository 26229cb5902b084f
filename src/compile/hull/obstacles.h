// Convex solids grown by a box. A box touches a solid just where its centre touches the grown one.
#ifndef COMPILE_HULL_OBSTACLES_H
#define COMPILE_HULL_OBSTACLES_H

#include "geometry/minkowski.h"
#include "source/brush.h"

// A hull is cut all but exactly. This share of the tolerance only absorbs rounding.
#define HULL_CUT_TOLERANCES 1e-8

typedef struct grown_solid {
    clv_box bounds;
    uint32_t first_plane, plane_count; // facing out; the first six are those of the bounds
} grown_solid;

typedef struct obstacle_set {
    clv_box by;    // what each is grown by
    clv_box space; // in which the box's centre moves
    clv_box reach; // what lies wholly outside this cannot matter, and is left out
    double tolerance;
    ARRAY(grown_solid) all;
    plane_array planes;
    polyhedron shape; // scratch
} obstacle_set;

obstacle_set obstacles_empty(const clv_allocator *heap, clv_box by, clv_box space,
                             double tolerance);
void obstacles_free(obstacle_set *set);

// Both are false when out of memory, or past LIMIT_OBSTACLES. `place` may be NULL.
bool obstacles_add_polygon(obstacle_set *set, winding face);
bool obstacles_add_brush(obstacle_set *set, const brush_set *brushes, const brush *solid,
                         const transform *place);

// The part of a solid that is in the set's space. Each face is labelled with its plane's place
// among the solid's, or with a greater number if it is a side of the space. False when out of
// memory.
bool obstacle_shape(const obstacle_set *set, const grown_solid *solid, polyhedron *shape,
                    polyhedron *spare);

// For `done || obstacles_fail(...)`.
bool obstacles_fail(const obstacle_set *set, clv_error *error);

static inline bool obstacle_holds(const obstacle_set *set, const grown_solid *solid, clv_vec3 point)
{
    bool holds = boxes_overlap(solid->bounds, (clv_box){point, point});
    for (uint32_t i = 6; holds && i < solid->plane_count; i++) {
        holds = plane_distance(set->planes.items[solid->first_plane + i], point) <= 0;
    }
    return holds;
}

#endif
