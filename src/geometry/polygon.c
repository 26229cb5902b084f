// Measuring, testing and splitting polygons.
#include "geometry/polygon.h"

// A polygon is flat if its corners are this near its plane. It is less than the tolerance, so that
// its fragments still lie on the plane after rounding.
#define FLAT_TOLERANCES 0.5

// A face of a smaller radius counts as having no area. Its tolerance would be lost in a float.
#define SMALLEST_FACE 1e-20

// A face whose area is below this share of its radius squared has its corners in a line.
#define COLLINEAR_AREA 1e-12

clv_vec3 polygon_area_vector(winding polygon)
{
    // Measured from the first corner, so that distance from the origin costs no precision.
    const clv_vec3 *points = polygon.points;
    clv_vec3 sum = {0, 0, 0};
    for (size_t i = 2; i < polygon.count; i++) {
        sum = vec3_add(
            sum, vec3_cross(vec3_sub(points[i - 1], points[0]), vec3_sub(points[i], points[0])));
    }
    return vec3_scale(sum, 0.5);
}

double polygon_area(winding polygon)
{
    return vec3_length(polygon_area_vector(polygon));
}

bool polygon_has_area(winding polygon)
{
    double size = box_radius(box_of_points(polygon.points, polygon.count));
    return size >= SMALLEST_FACE && polygon_area(polygon) > COLLINEAR_AREA * size * size;
}

double polygon_width(winding polygon)
{
    double perimeter = 0;
    for (size_t i = 0; i < polygon.count; i++) {
        perimeter += vec3_distance(polygon.points[i], polygon.points[ring_next(i, polygon.count)]);
    }
    return perimeter > 0 ? 2 * polygon_area(polygon) / perimeter : 0;
}

clv_vec3 polygon_centre(winding polygon)
{
    clv_vec3 sum = {0, 0, 0};
    for (size_t i = 1; i < polygon.count; i++) {
        sum = vec3_add(sum, vec3_sub(polygon.points[i], polygon.points[0]));
    }
    return vec3_add_scaled(polygon.points[0], sum, 1 / (double)polygon.count);
}

clv_plane polygon_plane(winding polygon)
{
    return plane_through(polygon_centre(polygon), polygon_area_vector(polygon));
}

double polygon_winding_share(winding polygon, clv_vec3 point)
{
    // The solid angle of each fan triangle, by the formula of van Oosterom and Strackee.
    clv_vec3 a = vec3_sub(polygon.points[0], point), b = vec3_sub(polygon.points[1], point);
    double a_length = vec3_length(a), b_length = vec3_length(b), half_angles = 0;
    for (size_t i = 2; i < polygon.count; i++) {
        clv_vec3 c = vec3_sub(polygon.points[i], point);
        double c_length = vec3_length(c);
        half_angles += atan2(vec3_dot(a, vec3_cross(b, c)),
                             a_length * b_length * c_length + vec3_dot(a, b) * c_length +
                                 vec3_dot(b, c) * a_length + vec3_dot(c, a) * b_length);
        b = c;
        b_length = c_length;
    }
    return half_angles / (2 * PI);
}

bool polygon_is_flat_and_convex(winding polygon, double tolerance)
{
    clv_plane plane = polygon_plane(polygon);
    if (vec3_is_zero(plane.normal) || side_of_points(plane, polygon.points, polygon.count,
                                                     FLAT_TOLERANCES * tolerance) != SIDE_ON) {
        return false;
    }
    // Each corner of a finely divided dent turns by next to nothing, so dents add up. Counting
    // the turns round the centre tells a star from a convex polygon.
    clv_vec3 centre = polygon_centre(polygon);
    clv_vec3 across = vec3_perpendicular(plane.normal);
    double dent = 0, dent_turn = 0;
    size_t crossings = 0;
    for (size_t i = 0; i < polygon.count; i++) {
        size_t j = ring_next(i, polygon.count);
        clv_vec3 a = polygon.points[i], b = polygon.points[j];
        clv_vec3 in = vec3_sub(b, a),
                 out = vec3_sub(polygon.points[ring_next(j, polygon.count)], b);
        double turn = vec3_dot(vec3_cross(vec3_normalize(in), vec3_normalize(out)), plane.normal);
        if (turn <= 0 && vec3_dot(in, out) < 0) {
            return false;
        }
        dent_turn = greater(0, dent_turn - turn);
        dent = dent_turn > 0 ? dent + dent_turn * lesser(vec3_length(in), vec3_length(out)) : 0;
        if (dent > tolerance) {
            return false;
        }
        crossings += (vec3_dot(vec3_sub(a, centre), across) > 0) !=
                     (vec3_dot(vec3_sub(b, centre), across) > 0);
    }
    return crossings <= 2;
}

static bool is_near_an_edge(winding polygon, clv_vec3 point, double margin)
{
    clv_vec3 previous = polygon.points[polygon.count - 1];
    for (size_t i = 0; i < polygon.count; previous = polygon.points[i++]) {
        clv_vec3 edge = vec3_sub(polygon.points[i], previous), offset = vec3_sub(point, previous);
        clv_vec3 gap = vec3_add_scaled(offset, edge,
                                       -clamp(vec3_dot(offset, edge) / vec3_dot(edge, edge), 0, 1));
        if (vec3_dot(gap, gap) <= margin * margin) {
            return true;
        }
    }
    return false;
}

bool polygon_contains(winding polygon, clv_vec3 normal, clv_vec3 point, double margin)
{
    if (!boxes_overlap(box_of_points(polygon.points, polygon.count),
                       box_grown((clv_box){point, point}, margin))) {
        return false;
    }
    // By the edges that a ray crosses. Their lines would not do: a tiny edge may point anywhere.
    int across = (vec3_main_axis(normal) + 1) % 3;
    bool inside = false;
    clv_vec3 from = vec3_sub(polygon.points[polygon.count - 1], point);
    for (size_t i = 0; i < polygon.count; i++) {
        clv_vec3 to = vec3_sub(polygon.points[i], point);
        bool rises = vec3_along(to, across) > 0;
        inside ^= (vec3_along(from, across) > 0) != rises &&
                  (vec3_dot(vec3_cross(from, to), normal) > 0) == rises;
        from = to;
    }
    return inside || is_near_an_edge(polygon, point, margin);
}

// Whether the line of one of the first polygon's edges has all of the other outside it. This is
// half of a separating axis test.
static bool some_edge_separates(winding edges, winding other, clv_vec3 normal, double tolerance)
{
    if (vec3_dot(polygon_area_vector(edges), normal) < 0) {
        normal = vec3_scale(normal, -1);
    }
    for (size_t i = 0; i < edges.count; i++) {
        clv_vec3 along = vec3_sub(edges.points[ring_next(i, edges.count)], edges.points[i]);
        clv_plane inward = plane_through(edges.points[i], vec3_cross(normal, along));
        if (vec3_length(along) > tolerance &&
            !(side_of_points(inward, other.points, other.count, tolerance) & SIDE_FRONT)) {
            return true;
        }
    }
    return false;
}

bool polygons_overlap(winding a, winding b, clv_vec3 normal, double tolerance)
{
    return !some_edge_separates(a, b, normal, tolerance) &&
           !some_edge_separates(b, a, normal, tolerance);
}

clv_vec3 edge_cut_point(clv_plane plane, clv_vec3 a, double a_distance, clv_vec3 b,
                        double b_distance)
{
    clv_vec3 point = a_distance > 0 ? vec3_lerp(a, b, a_distance / (a_distance - b_distance))
                                    : vec3_lerp(b, a, b_distance / (b_distance - a_distance));
    clv_vec3 normal = plane.normal;
    if (normal.y == 0 && normal.z == 0) {
        point.x = normal.x * plane.offset;
    } else if (normal.x == 0 && normal.z == 0) {
        point.y = normal.y * plane.offset;
    } else if (normal.x == 0 && normal.y == 0) {
        point.z = normal.z * plane.offset;
    }
    return point;
}

bool polygon_split(winding polygon, clv_plane plane, double tolerance, point_array *front,
                   point_array *back)
{
    // Rounding can make a convex polygon cross a plane more than twice, so allow a cut per edge.
    if (!ARRAY_RESERVE(*front, 2 * polygon.count) || !ARRAY_RESERVE(*back, 2 * polygon.count)) {
        return false;
    }
    front->count = back->count = 0;
    size_t last_clear = polygon.count - 1;
    while (last_clear > 0 && fabs(plane_distance(plane, polygon.points[last_clear])) <= tolerance) {
        last_clear--;
    }
    point_array *part = plane_distance(plane, polygon.points[last_clear]) > 0 ? front : back;
    double distance = plane_distance(plane, polygon.points[0]);
    if (fabs(distance) > tolerance) {
        part = distance > 0 ? front : back;
    }
    for (size_t i = 0; i < polygon.count; i++) {
        clv_vec3 point = polygon.points[i], next = polygon.points[ring_next(i, polygon.count)];
        double next_distance = plane_distance(plane, next);
        part->items[part->count++] = point;
        if (part == front ? next_distance < -tolerance : next_distance > tolerance) {
            if (fabs(distance) > tolerance) {
                point = edge_cut_point(plane, point, distance, next, next_distance);
                part->items[part->count++] = point;
            }
            part = part == front ? back : front;
            part->items[part->count++] = point;
        }
        distance = next_distance;
    }
    return true;
}

bool polygon_clip(point_array *points, clv_plane plane, double tolerance, point_array scratch[2])
{
    plane_side side = side_of_points(plane, points->items, points->count, tolerance);
    if (side == SIDE_FRONT) {
        points->count = 0;
    } else if (side == SIDE_BOTH) {
        if (!polygon_split(winding_of(*points), plane, tolerance, &scratch[0], &scratch[1])) {
            return false;
        }
        SWAP(point_array, *points, scratch[1]);
    }
    return true;
}

void plane_square(clv_plane plane, clv_box box, clv_vec3 corners[4])
{
    // A power of two keeps the corners exact for a plane across an axis.
    double reach = ldexp(2, ilogb(box_radius(box)));
    clv_vec3 centre = box_centre(box);
    centre = vec3_add(vec3_add_scaled(centre, plane.normal, -vec3_dot(plane.normal, centre)),
                      vec3_scale(plane.normal, plane.offset));
    clv_vec3 u = vec3_scale(vec3_perpendicular(plane.normal), reach),
             v = vec3_cross(plane.normal, u);
    corners[0] = vec3_sub(vec3_sub(centre, u), v);
    corners[1] = vec3_sub(vec3_add(centre, u), v);
    corners[2] = vec3_add(vec3_add(centre, u), v);
    corners[3] = vec3_add(vec3_sub(centre, u), v);
}

bool polygon_section(winding shape, clv_plane plane, double tolerance, clv_vec3 ends[2])
{
    size_t found = 0;
    for (size_t i = 0; i < shape.count && found < 2; i++) {
        clv_vec3 a = shape.points[i], b = shape.points[ring_next(i, shape.count)];
        double from = plane_distance(plane, a), to = plane_distance(plane, b);
        if ((from > tolerance) != (to > tolerance)) {
            ends[found++] = vec3_lerp(a, b, clamp(from / (from - to), 0, 1));
        }
    }
    return found == 2 && vec3_distance(ends[0], ends[1]) > tolerance;
}
