#include "compile/hull/obstacles.h"

#include "base/input_limits.h"

// A bevel is kept if its edge is this near to the solid's furthest reach that way.
#define BEVEL_TOLERANCES 1e-3

obstacle_set obstacles_empty(const clv_allocator *heap, clv_box by, clv_box space, double tolerance)
{
    return (obstacle_set){by,
                          space,
                          {vec3_sub(space.min, by.max), vec3_sub(space.max, by.min)},
                          tolerance,
                          .all.heap = heap,
                          .planes.heap = heap,
                          .shape = polyhedron_empty(heap)};
}

void obstacles_free(obstacle_set *set)
{
    ARRAY_FREE(set->all);
    ARRAY_FREE(set->planes);
    polyhedron_free(&set->shape);
}

// Gives the shape one more face, whose plane goes after the set's.
static bool add_face(obstacle_set *set, winding face, clv_plane plane)
{
    polyhedron *shape = &set->shape;
    return ARRAY_PUSH(shape->faces,
                      (polyhedron_face){0, (uint32_t)shape->points.count, (uint32_t)face.count}) &&
           ARRAY_APPEND(shape->points, face.points, face.count) && ARRAY_PUSH(set->planes, plane);
}

static bool add_shape(obstacle_set *set)
{
    polyhedron *shape = &set->shape;
    size_t first = set->planes.count - shape->faces.count;
    clv_box own = box_of_points(shape->points.items, shape->points.count);
    bool done =
        set->all.count < LIMIT_OBSTACLES &&
        minkowski_grow(&set->planes, first, shape, set->by, BEVEL_TOLERANCES * set->tolerance) &&
        ARRAY_PUSH(set->all,
                   (grown_solid){{vec3_add(own.min, set->by.min), vec3_add(own.max, set->by.max)},
                                 (uint32_t)first,
                                 (uint32_t)(set->planes.count - first)});
    shape->faces.count = shape->points.count = 0;
    return done;
}

// It is a solid of two faces, back to back.
bool obstacles_add_polygon(obstacle_set *set, winding face)
{
    clv_plane plane = polygon_plane(face);
    if (vec3_is_zero(plane.normal) ||
        !boxes_overlap(box_of_points(face.points, face.count), set->reach)) {
        return true;
    }
    if (!add_face(set, face, plane) || !add_face(set, face, plane_flipped(plane))) {
        return false;
    }
    for (size_t i = 0; i < face.count; i++) {
        set->shape.points.items[face.count + i] = face.points[face.count - 1 - i];
    }
    return add_shape(set);
}

bool obstacles_add_brush(obstacle_set *set, const brush_set *brushes, const brush *solid,
                         const transform *place)
{
    if (!boxes_overlap(place ? box_moved(solid->bounds, *place) : solid->bounds, set->reach)) {
        return true;
    }
    bool done = true;
    for (uint32_t i = 0; done && i < solid->side_count; i++) {
        const brush_side *side = &brushes->sides.items[solid->first_side + i];
        done = add_face(set, brush_side_winding(brushes, side),
                        place ? brush_side_moved(brushes, *side, place).plane : side->plane);
    }
    for (size_t i = 0; place && i < set->shape.points.count; i++) {
        set->shape.points.items[i] = transform_point(place, set->shape.points.items[i]);
    }
    return done && add_shape(set);
}

bool obstacle_shape(const obstacle_set *set, const grown_solid *solid, polyhedron *shape,
                    polyhedron *spare)
{
    bool done = polyhedron_from_box(shape, solid->bounds, 1);
    for (uint32_t i = 6; done && i < solid->plane_count + 6; i++) {
        clv_plane plane = i < solid->plane_count
                              ? set->planes.items[solid->first_plane + i]
                              : box_side_plane(set->space, i - solid->plane_count);
        done = polyhedron_trim(shape, plane, i, HULL_CUT_TOLERANCES * set->tolerance, spare);
    }
    return done;
}

bool obstacles_fail(const obstacle_set *set, clv_error *error)
{
    return set->all.count < LIMIT_OBSTACLES
               ? FAIL_MEMORY(error)
               : FAIL(error, CLV_ERROR_LIMIT,
                      "a hull is built among at most %u brushes and polygons", LIMIT_OBSTACLES);
}
