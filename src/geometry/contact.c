// Segment and swept-box tests against a convex polygon.
//
// The box test uses the separating axis theorem. The box's centre is traced against the Minkowski
// sum of the polygon and the box, a convex solid with two sides on each axis that could separate
// them: the polygon's normal, the box's three axes, and the cross products of those with the
// polygon's edges. There is a contact if the centre's last entry through a side comes before its
// first exit.
#include "geometry/contact.h"

// An edge this near to parallel with an axis gives no separating axis of its own.
#define PARALLEL_SINE 1e-9

bool segment_meets_polygon(clv_vec3 start, clv_vec3 end, winding face, clv_plane plane,
                           double tolerance, contact *first)
{
    double from = plane_distance(plane, start), to = plane_distance(plane, end);
    if (lesser(from, to) > 0 || greater(from, to) < 0 || from == to) {
        return false;
    }
    double fraction = from / (from - to);
    if (fraction >= first->fraction ||
        !polygon_contains(face, plane.normal, vec3_lerp(start, end, fraction), tolerance)) {
        return false;
    }
    *first = (contact){fabs(fraction), from > to ? plane.normal : vec3_scale(plane.normal, -1)};
    return true;
}

// The interval of the move during which the centre is behind all the sides seen so far.
typedef struct approach {
    const moving_box *box;
    winding face;
    double tolerance;
    contact entry; // through the last side that the centre crosses inward
    double exit;
    bool starts_clear;
} approach;

// Narrows the interval by one side. `from` and `to` are the centre's distances in front of it at
// the two ends of the move. False if the side separates the two all the way.
static bool cross_side(approach *path, clv_vec3 normal, double from, double to)
{
    double tolerance = path->tolerance;
    bool is_clear = from >= -TOUCHING_TOLERANCES * tolerance;
    if (is_clear &&
        to >= lesser(from - DRIFT_TOLERANCES * tolerance, GRAZING_TOLERANCES * tolerance)) {
        return false;
    }
    if (is_clear) {
        double fraction = (from - tolerance) / (from - to);
        path->entry = !path->starts_clear || fraction > path->entry.fraction
                          ? (contact){fraction, normal}
                          : path->entry;
        path->starts_clear = true;
    } else if (to > from) {
        path->exit = lesser(path->exit, (GRAZING_TOLERANCES * tolerance - from) / (to - from));
    }
    return true;
}

static bool cross_axis(approach *path, clv_vec3 axis, clv_vec3 face_normal)
{
    axis = vec3_dot(axis, face_normal) < 0 ? vec3_scale(axis, -1) : axis;
    double least = HUGE_VAL, most = -HUGE_VAL;
    for (size_t i = 0; i < path->face.count; i++) {
        double along = vec3_dot(axis, vec3_sub(path->face.points[i], path->box->start));
        least = lesser(least, along);
        most = greater(most, along);
    }
    double reach = vec3_dot(vec3_abs(axis), path->box->half_size);
    double moved = vec3_dot(axis, vec3_sub(path->box->end, path->box->start));
    double front_gap = -most - reach, back_gap = least - reach;

    // A point in the polygon's plane is clear of both sides. It counts as in front.
    bool is_in_plane = lesser(front_gap, back_gap) >= -TOUCHING_TOLERANCES * path->tolerance;
    return cross_side(path, axis, front_gap, front_gap + moved) &&
           (is_in_plane || cross_side(path, vec3_scale(axis, -1), back_gap, back_gap - moved));
}

bool box_meets_polygon(const moving_box *box, winding face, clv_plane plane, double tolerance,
                       contact *first)
{
    if (box->radius > 0) {
        return capsule_meets_polygon(box, face, plane, tolerance, first);
    }
    approach path = {.box = box,
                     .face = face,
                     .tolerance = tolerance,
                     .entry = {.fraction = -1},
                     .exit = HUGE_VAL};
    bool may_meet = cross_axis(&path, plane.normal, plane.normal);
    for (int axis = 0; may_meet && axis < 3; axis++) {
        may_meet = cross_axis(&path, vec3_axis(axis), plane.normal);
    }
    for (size_t i = 0; may_meet && i < face.count; i++) {
        clv_vec3 edge =
            vec3_normalize(vec3_sub(face.points[ring_next(i, face.count)], face.points[i]));
        for (int axis = 0; may_meet && axis < 3; axis++) {
            clv_vec3 across = vec3_cross(edge, vec3_axis(axis));
            may_meet = vec3_length(across) < PARALLEL_SINE ||
                       cross_axis(&path, vec3_normalize(across), plane.normal);
        }
    }
    path.entry.fraction = path.starts_clear ? greater(path.entry.fraction, 0) : -1;
    if (!may_meet || path.entry.fraction > path.exit || path.entry.fraction >= first->fraction) {
        return false;
    }
    *first = path.entry;
    return true;
}
