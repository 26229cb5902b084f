// Clipping a polyhedron by many planes, by divide and conquer.
//
// Clipping every face by every plane takes quadratic time. So the planes are halved by the
// direction of their normals, and each half clips only the faces that a conservative bound says it
// may cut. The other faces would come through unchanged, so the surface stays watertight to the
// bit.
#include "geometry/half_spaces.h"

enum {
    FEW_PLANES = 16
};

// A bound on a group of planes. A point at `offset` from the apex is in front of none of them by
// more than dot(normal, offset) + dot(spread, |offset|) + rise. The normals lie in the box normal
// +- spread, and `rise` is the apex's greatest distance in front of any plane.
typedef struct reach {
    clv_vec3 apex, normal, spread;
    double rise;
} reach;

static clv_box box_of_normals(const half_space *spaces, size_t count)
{
    clv_box normals = box_empty();
    for (size_t i = 0; i < count; i++) {
        normals = box_with_point(normals, spaces[i].plane.normal);
    }
    return normals;
}

// The apex is the point furthest along the group's middle normal, so that the bound is tightest
// where the planes cut.
static reach reach_of(const half_space *spaces, size_t count, const point_array *points)
{
    clv_box normals = box_of_normals(spaces, count);
    reach made = {points->items[0], box_centre(normals), box_half_size(normals), -HUGE_VAL};
    for (size_t i = 1; i < points->count; i++) {
        if (vec3_dot(made.normal, vec3_sub(points->items[i], made.apex)) > 0) {
            made.apex = points->items[i];
        }
    }
    for (size_t i = 0; i < count; i++) {
        made.rise = greater(made.rise, plane_distance(spaces[i].plane, made.apex));
    }
    return made;
}

static bool may_reach(const reach *limit, winding face)
{
    for (size_t i = 0; i < face.count; i++) {
        clv_vec3 offset = vec3_sub(face.points[i], limit->apex);
        if (vec3_dot(limit->normal, offset) + vec3_dot(limit->spread, vec3_abs(offset)) >
            -limit->rise) {
            return true;
        }
    }
    return false;
}

static bool copy_face(const polyhedron *from, size_t index, polyhedron *to)
{
    polyhedron_face face = from->faces.items[index];
    winding corners = polyhedron_winding(from, index);
    face.first_point = (uint32_t)to->points.count;
    return ARRAY_APPEND(to->points, corners.points, corners.count) && ARRAY_PUSH(to->faces, face);
}

// Splits the planes at the middle of the axis on which their normals spread most. Moves the lower
// ones to the start, and returns their number.
static size_t part_by_normal(half_space *spaces, size_t count)
{
    clv_box normals = box_of_normals(spaces, count);
    int axis = vec3_main_axis(box_half_size(normals));
    size_t lower = 0;
    for (size_t i = 0; i < count; i++) {
        if (vec3_along(spaces[i].plane.normal, axis) < vec3_along(box_centre(normals), axis)) {
            SWAP(half_space, spaces[i], spaces[lower]);
            lower++;
        }
    }
    return lower;
}

static bool clip_by_each(polyhedron *shape, const half_space *spaces, size_t count, size_t step,
                         double tolerance, polyhedron *spare)
{
    for (size_t i = 0; i < count; i += step) {
        if (side_of_polyhedron(spaces[i].plane, shape, tolerance) & SIDE_FRONT) {
            if (!polyhedron_clip(shape, spaces[i].plane, spaces[i].label, tolerance, spare)) {
                return false;
            }
            SWAP(polyhedron, *shape, *spare);
        }
    }
    return true;
}

// `shape` may be part of a surface. Each level halves the range of the normals along one axis, so
// there are at most three for each bit of a double.
// NOLINTNEXTLINE(misc-no-recursion)
static bool clip_by_halves(polyhedron *shape, half_space *spaces, size_t count, double tolerance,
                           polyhedron *spare)
{
    size_t lower = count > FEW_PLANES ? part_by_normal(spaces, count) : 0;
    if (lower == 0) {
        return clip_by_each(shape, spaces, count, 1, tolerance, spare);
    }
    polyhedron near = polyhedron_empty(shape->points.heap);
    bool done = true;
    for (int half = 0; done && half < 2 && shape->faces.count > 0; half++) {
        half_space *group = half ? spaces + lower : spaces;
        size_t size = half ? count - lower : lower;
        reach limit = reach_of(group, size, &shape->points);
        near.faces.count = near.points.count = spare->faces.count = spare->points.count = 0;
        for (size_t i = 0; done && i < shape->faces.count; i++) {
            done = copy_face(shape, i,
                             may_reach(&limit, polyhedron_winding(shape, i)) ? &near : spare);
        }
        SWAP(polyhedron, *shape, *spare);
        done = done && clip_by_halves(&near, group, size, tolerance, spare);
        for (size_t i = 0; done && i < near.faces.count; i++) {
            done = copy_face(&near, i, shape);
        }
    }
    polyhedron_free(&near);
    return done;
}

bool polyhedron_trim_by_many(polyhedron *shape, half_space *spaces, size_t count, double tolerance,
                             polyhedron *spare)
{
    // Clipping first by the square root of their number leaves no face so large that every group
    // reaches it.
    return clip_by_each(shape, spaces, count, 1 + (size_t)sqrt((double)count), tolerance, spare) &&
           clip_by_halves(shape, spaces, count, tolerance, spare);
}
