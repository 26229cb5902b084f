// IFC's curves, as lists of points.
#include "formats/ifc/shapes.h"

// Points that are nearer than this share of a curve's size are one, where its segments meet.
#define SAME_POINT 1e-7

void ifc_drop_repeats(point_array *points, size_t first)
{
    if (points->count <= first) {
        return;
    }
    double near =
        SAME_POINT * box_radius(box_of_points(points->items + first, points->count - first));
    size_t count = first + 1;
    for (size_t i = first + 1; i < points->count; i++) {
        if (vec3_distance(points->items[i], points->items[count - 1]) > near) {
            points->items[count++] = points->items[i];
        }
    }
    points->count = count;
}

bool ifc_add_arc(ifc_model *ifc, transform ellipse, double start, double sweep, point_array *points)
{
    int sides = (int)clamp(ceil(fabs(sweep) / IFC_ARC_STEP - 1e-6), 1, 2 * PI / IFC_ARC_STEP + 1);
    bool done = true;
    for (int i = 0; done && i <= sides; i++) {
        double angle = start + sweep * i / sides;
        done = ifc_push_point(ifc, points,
                              transform_point(&ellipse, (clv_vec3){cos(angle), sin(angle), 0}));
    }
    return done;
}

// From 0, which it never is, to a whole turn.
static double counter_clockwise(double angle)
{
    angle = fmod(angle, 2 * PI);
    return angle > 1e-9 ? angle : angle + 2 * PI;
}

static double angle_on(const transform *ellipse, clv_vec3 point)
{
    clv_vec3 spoke = vec3_sub(point, ellipse->origin);
    return atan2(vec3_dot(spoke, ellipse->y) / vec3_dot(ellipse->y, ellipse->y),
                 vec3_dot(spoke, ellipse->x) / vec3_dot(ellipse->x, ellipse->x));
}

static bool add_arc_through(ifc_model *ifc, const clv_vec3 given[3], point_array *points)
{
    clv_vec3 a = vec3_sub(given[1], given[0]), b = vec3_sub(given[2], given[0]);
    clv_vec3 normal = vec3_cross(a, b);
    if (!(vec3_length(normal) > 1e-9 * vec3_length(a) * vec3_length(b))) {
        return ifc_push_point(ifc, points, given[0]) && ifc_push_point(ifc, points, given[2]);
    }
    // From the centre of the circle through the three to the first.
    clv_vec3 spoke = vec3_scale(
        vec3_cross(normal, vec3_sub(vec3_scale(b, vec3_dot(a, a)), vec3_scale(a, vec3_dot(b, b)))),
        0.5 / vec3_dot(normal, normal));
    transform circle = {.x = spoke,
                        .y = vec3_cross(vec3_normalize(normal), spoke),
                        .origin = vec3_sub(given[0], spoke)};
    return ifc_add_arc(ifc, circle, 0, counter_clockwise(angle_on(&circle, given[2])), points);
}

static bool add_listed(ifc_model *ifc, step_value list, point_array *points)
{
    bool done = true;
    for (size_t i = 0; done && i < step_count(list); i++) {
        done = ifc_push_point(ifc, points, ifc_vector(step_at(list, i)));
    }
    return done;
}

static bool add_indexed(ifc_model *ifc, step_value curve, point_array *points)
{
    step_value list = step_at(step_at(curve, 0), 0), segments = step_at(curve, 1);
    if (step_count(segments) == 0) {
        return add_listed(ifc, list, points);
    }
    for (size_t i = 0; i < step_count(segments) && ifc_spend(ifc, 1); i++) {
        step_value numbers = step_at(step_at(segments, i), 0);
        for (size_t k = 0; k < step_count(numbers); k++) {
            step_value point = step_at_number(list, step_number(numbers, k, 0));
            if (point.kind == STEP_NONE ? !ifc_leave_out(ifc, point)
                                        : !ifc_push_point(ifc, points, ifc_vector(point))) {
                return false;
            }
        }
        if (step_is(step_at(segments, i), "IfcArcIndex") && step_count(numbers) == 3) {
            clv_vec3 through[3];
            points->count -= 3;
            memcpy(through, points->items + points->count, sizeof through);
            add_arc_through(ifc, through, points);
        }
    }
    return !ifc->has_failed;
}

static transform ellipse_of(step_value conic)
{
    double across = step_number(conic, 1, 0);
    return transform_compose(
        ifc_axes(step_at(conic, 0)),
        transform_scaling((clv_vec3){across, step_number(conic, 2, across), 1}));
}

// An end is given as a point, a parameter or both. Returns whether the point is to be used, as it
// is unless the file prefers the parameter.
static bool find_end(step_value curve, size_t end, clv_vec3 *point, double *parameter)
{
    step_value given = step_at(curve, 1 + end);
    bool has_point = false, has_parameter = false;
    for (size_t i = 0; i < MIN(step_count(given), 2); i++) {
        if (step_is(step_at(given, i), "IfcCartesianPoint")) {
            *point = ifc_vector(step_at(given, i));
            has_point = true;
        } else {
            *parameter = step_number(given, i, 0);
            has_parameter = true;
        }
    }
    return has_point && !(has_parameter && step_is(step_at(curve, 4), "Parameter"));
}

static bool add_trimmed(ifc_model *ifc, step_value curve, point_array *points)
{
    step_value basis = step_at(curve, 0);
    bool is_line = step_is(basis, "IfcLine");
    if (!is_line && !step_is(basis, "IfcCircle IfcEllipse")) {
        return ifc_leave_out(ifc, basis.kind == STEP_ENTITY ? curve : basis);
    }
    transform ellipse = ellipse_of(basis);
    clv_vec3 ends[2] = {{0}}, along = vec3_normalize(ifc_vector(step_at(step_at(basis, 1), 0)));
    double angles[2];
    for (size_t i = 0; i < 2; i++) {
        double parameter = 0;
        bool is_point = find_end(curve, i, &ends[i], &parameter);
        angles[i] = is_point ? angle_on(&ellipse, ends[i]) : parameter * ifc->radians;
        ends[i] = is_point ? ends[i]
                           : vec3_add_scaled(ifc_vector(step_at(basis, 0)), along,
                                             parameter * step_number(step_at(basis, 1), 1, 1));
    }
    if (is_line) {
        return ifc_push_point(ifc, points, ends[0]) && ifc_push_point(ifc, points, ends[1]);
    }
    double sense = step_is(step_at(curve, 3), "F") ? -1 : 1;
    return ifc_add_arc(ifc, ellipse, angles[0],
                       sense * counter_clockwise(sense * (angles[1] - angles[0])), points);
}

// Writers confuse the flags for a segment's direction, so after the first, each starts with the end
// that is nearer to where the curve has got to. The curve starts at `start`, the segment at
// `first`.
static bool runs_backward(const point_array *points, size_t start, size_t first, bool is_flagged)
{
    if (first == start || first == points->count) {
        return is_flagged;
    }
    double ahead = vec3_distance(points->items[first - 1], points->items[first]);
    double back = vec3_distance(points->items[first - 1], points->items[points->count - 1]);
    return is_flagged ? back <= 2 * ahead : 2 * back < ahead;
}

// NOLINTNEXTLINE(misc-no-recursion): ifc_enter limits the depth
static bool add_composite(ifc_model *ifc, step_value segments, point_array *points)
{
    if (!ifc_enter(ifc)) {
        return false;
    }
    bool done = true;
    size_t start = points->count;
    for (size_t i = 0; done && i < step_count(segments) && ifc_spend(ifc, 1); i++) {
        step_value segment = step_at(segments, i);
        size_t first = points->count;
        done = step_is(segment, "IfcCompositeCurveSegment IfcReparametrisedCompositeCurveSegment")
                   ? ifc_add_curve(ifc, step_at(segment, 2), points)
                   : ifc_leave_out(ifc, segment);
        if (done && runs_backward(points, start, first, step_is(step_at(segment, 1), "F"))) {
            ifc_reverse(points, first, points->count);
        }
    }
    ifc_leave(ifc);
    return done && !ifc->has_failed;
}

// NOLINTNEXTLINE(misc-no-recursion)
bool ifc_add_curve(ifc_model *ifc, step_value curve, point_array *points)
{
    return step_is(curve, "IfcPolyline")           ? add_listed(ifc, step_at(curve, 0), points)
           : step_is(curve, "IfcIndexedPolyCurve") ? add_indexed(ifc, curve, points)
           : step_is(curve, "IfcTrimmedCurve")     ? add_trimmed(ifc, curve, points)
           : step_is(curve, "IfcCircle IfcEllipse")
               ? ifc_add_arc(ifc, ellipse_of(curve), 0, 2 * PI, points)
           : step_is(curve, "IfcCompositeCurve Ifc2DCompositeCurve")
               ? add_composite(ifc, step_at(curve, 0), points)
               : ifc_leave_out(ifc, curve);
}

void ifc_reverse(point_array *points, size_t first, size_t end)
{
    for (; first + 1 < end; first++, end--) {
        SWAP(clv_vec3, points->items[first], points->items[end - 1]);
    }
}
