// Clipping and measuring convex polyhedra. Each face is clipped by the Sutherland-Hodgman method,
// and the new edges are chained into a cap.
#include "geometry/polyhedron.h"

bool polyhedron_from_box(polyhedron *shape, clv_box box, uint32_t label_step)
{
    if (!ARRAY_RESIZE(shape->faces, 6) || !ARRAY_RESIZE(shape->points, 24)) {
        return false;
    }
    for (uint32_t side = 0; side < 6; side++) {
        shape->faces.items[side] = (polyhedron_face){side * label_step, 4 * side, 4};
        box_side(box, side, shape->points.items + 4 * side);
    }
    return true;
}

static void add_point(polyhedron *shape, size_t first, clv_vec3 point)
{
    if (shape->points.count == first ||
        !vec3_equal(shape->points.items[shape->points.count - 1], point)) {
        shape->points.items[shape->points.count++] = point;
    }
}

// Makes a face of the points from `first` on, or drops them if they are too few.
static bool close_face(polyhedron *shape, size_t first, uint32_t label)
{
    point_array *points = &shape->points;
    points->count -= points->count > first + 1 &&
                     vec3_equal(points->items[first], points->items[points->count - 1]);
    if (points->count < first + 3) {
        points->count = first;
        return true;
    }
    return ARRAY_PUSH(shape->faces,
                      (polyhedron_face){label, (uint32_t)first, (uint32_t)(points->count - first)});
}

// Every corner is either kept or lost, and the point where an edge leaves depends on that edge
// alone, so neighbours always agree. The rim gets each new edge as a pair of points, reversed.
static bool clip_face(winding face, uint32_t label, clv_plane plane, double tolerance,
                      polyhedron *kept)
{
    size_t first = kept->points.count, first_rim = kept->rim.count;
    if (!ARRAY_RESERVE(kept->points, first + 2 * face.count) ||
        !ARRAY_RESERVE(kept->rim, first_rim + face.count)) {
        return false;
    }
    // From a corner that is kept, so that each departure is followed by its return.
    size_t at = 0;
    while (at + 1 < face.count && plane_distance(plane, face.points[at]) > tolerance) {
        at++;
    }
    clv_vec3 from = face.points[at];
    double from_distance = plane_distance(plane, from);
    for (size_t i = 0; i < face.count; i++) {
        at = ring_next(at, face.count);
        clv_vec3 to = face.points[at];
        double to_distance = plane_distance(plane, to);
        if ((from_distance > tolerance) != (to_distance > tolerance)) {
            clv_vec3 crossing = lesser(from_distance, to_distance) >= -tolerance
                                    ? (to_distance > tolerance ? from : to)
                                    : edge_cut_point(plane, from, from_distance, to, to_distance);
            add_point(kept, first, crossing);
            kept->rim.items[kept->rim.count++] = crossing;
        }
        if (to_distance <= tolerance) {
            add_point(kept, first, to);
        }
        from = to;
        from_distance = to_distance;
    }
    for (size_t i = first_rim; i < kept->rim.count; i += 2) {
        SWAP(clv_vec3, kept->rim.items[i], kept->rim.items[i + 1]);
    }
    return close_face(kept, first, label);
}

// Chains the rim's edges into a face. Rounding can make more than one ring of them.
static bool cap_rim(polyhedron *kept, uint32_t label)
{
    point_array *rim = &kept->rim;
    bool done = ARRAY_RESERVE(kept->points, kept->points.count + rim->count);
    while (done && rim->count > 0) {
        size_t first = kept->points.count;
        for (size_t at = 0; at < rim->count;) {
            clv_vec3 end = rim->items[at + 1];
            add_point(kept, first, rim->items[at]);
            rim->items[at + 1] = ARRAY_POP(*rim);
            rim->items[at] = ARRAY_POP(*rim);
            for (at = 0; at < rim->count && !vec3_equal(rim->items[at], end);) {
                at += 2;
            }
        }
        done = close_face(kept, first, label);
    }
    return done;
}

bool polyhedron_clip(const polyhedron *shape, clv_plane plane, uint32_t label, double tolerance,
                     polyhedron *kept)
{
    kept->faces.count = kept->points.count = kept->rim.count = 0;
    for (size_t i = 0; i < shape->faces.count; i++) {
        if (!clip_face(polyhedron_winding(shape, i), shape->faces.items[i].label, plane, tolerance,
                       kept)) {
            return false;
        }
    }
    return cap_rim(kept, label);
}

bool polyhedron_trim(polyhedron *shape, clv_plane plane, uint32_t label, double tolerance,
                     polyhedron *spare)
{
    plane_side side = side_of_polyhedron(plane, shape, tolerance);
    if (!(side & SIDE_BACK)) {
        shape->faces.count = shape->points.count = 0;
    } else if (side == SIDE_BOTH) {
        if (!polyhedron_clip(shape, plane, label, tolerance, spare)) {
            return false;
        }
        SWAP(polyhedron, *shape, *spare);
    }
    return true;
}

polyhedron_measures polyhedron_measure(const polyhedron *shape)
{
    polyhedron_measures sum = {0};
    if (shape->points.count == 0) {
        return sum;
    }
    // Tetrahedra from one corner. Their weights are kept positive, so the centre is inside.
    clv_vec3 apex = shape->points.items[0], moment = {0, 0, 0};
    double weight = 0;
    for (size_t i = 0; i < shape->faces.count; i++) {
        winding face = polyhedron_winding(shape, i);
        sum.area += polygon_area(face);
        clv_vec3 a = vec3_sub(face.points[0], apex);
        for (size_t k = 2; k < face.count; k++) {
            clv_vec3 b = vec3_sub(face.points[k - 1], apex), c = vec3_sub(face.points[k], apex);
            double volume = vec3_dot(a, vec3_cross(b, c)) / 6;
            sum.volume += volume;
            weight += fabs(volume);
            moment = vec3_add_scaled(moment, vec3_add(a, vec3_add(b, c)), fabs(volume) / 4);
        }
    }
    sum.centre = vec3_add_scaled(apex, moment, weight > 0 ? 1 / weight : 0);
    return sum;
}

void polyhedron_free(polyhedron *shape)
{
    ARRAY_FREE(shape->faces);
    ARRAY_FREE(shape->points);
    ARRAY_FREE(shape->rim);
}
