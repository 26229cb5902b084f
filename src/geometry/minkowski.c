// Each face of the sum is parallel to a face of the shape, to a face of the box, or to an edge of
// each. The last two kinds are the bevels, without which a sharp corner would grow too far.
#include "geometry/minkowski.h"

// Unit normals that differ by less than this, squared, count as one direction.
#define SAME_DIRECTION 1e-12

static double reach_of_box(clv_box box, clv_vec3 normal)
{
    return vec3_dot(normal, box_centre(box)) + vec3_dot(vec3_abs(normal), box_half_size(box));
}

static double reach_of_shape(const polyhedron *shape, clv_vec3 normal)
{
    double most = -HUGE_VAL;
    for (size_t i = 0; i < shape->points.count; i++) {
        most = greater(most, vec3_dot(normal, shape->points.items[i]));
    }
    return most;
}

static bool add_if_new(plane_array *planes, size_t first, clv_plane own, clv_box by)
{
    for (size_t i = first; i < planes->count; i++) {
        clv_vec3 difference = vec3_sub(planes->items[i].normal, own.normal);
        if (vec3_dot(difference, difference) < SAME_DIRECTION) {
            return true;
        }
    }
    own.offset += reach_of_box(by, own.normal);
    return ARRAY_PUSH(*planes, own);
}

// Each edge is run once in each direction, which gives both signs of its bevels' normals.
static bool add_edge_bevels(plane_array *planes, size_t first, const polyhedron *shape,
                            const clv_vec3 ends[2], clv_box by, double tolerance)
{
    clv_vec3 along = vec3_sub(ends[1], ends[0]);
    bool done = true;
    for (int axis = 0; done && axis < 3; axis++) {
        clv_vec3 across = vec3_cross(along, vec3_axis(axis));
        if (vec3_length(across) > tolerance) {
            clv_plane bevel = {vec3_normalize(across), 0};
            bevel.offset = reach_of_shape(shape, bevel.normal);
            done =
                plane_distance(bevel, ends[0]) < -tolerance || add_if_new(planes, first, bevel, by);
        }
    }
    return done;
}

bool minkowski_grow(plane_array *planes, size_t first, const polyhedron *shape, clv_box by,
                    double tolerance)
{
    // The sum is built after the faces' planes, and then moved over them.
    size_t start = planes->count;
    clv_box bounds = box_of_points(shape->points.items, shape->points.count);
    bool done = true;
    for (unsigned side = 0; done && side < 6; side++) {
        done = add_if_new(planes, start, box_side_plane(bounds, side), by);
    }
    for (size_t i = first; done && i < start; i++) {
        done = add_if_new(planes, start, planes->items[i], by);
    }
    bool is_box = planes->count == start + 6 && shape->faces.count > 2;
    for (size_t i = 0; done && !is_box && i < shape->faces.count; i++) {
        winding face = polyhedron_winding(shape, i);
        for (size_t k = 0; done && k < face.count; k++) {
            const clv_vec3 ends[] = {face.points[k], face.points[(k + 1) % face.count]};
            done = add_edge_bevels(planes, start, shape, ends, by, tolerance);
        }
    }
    if (done) {
        memmove(planes->items + first, planes->items + start,
                (planes->count - start) * sizeof *planes->items);
        planes->count -= start - first;
    }
    return done;
}
