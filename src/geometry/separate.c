// The GJK distance algorithm. Two convex shapes are apart if their Minkowski difference does not
// hold the origin. A simplex of points of the difference is moved towards the origin: each step
// adds the support point in that direction, and keeps the part of the simplex that is nearest.
#include "geometry/separate.h"

// The gap along the current direction is a lower bound on the distance, and the simplex gives an
// upper one. The search ends when the first is this share of the second.
#define CLOSE_ENOUGH 0.99

enum {
    MOST_STEPS = 64
};

typedef struct simplex {
    clv_vec3 points[4];
    unsigned count;
} simplex;

// The origin's projection onto the point, line or plane of the corners. False if it falls outside.
static bool project_origin(const simplex *corners, clv_vec3 *projected)
{
    const clv_vec3 *p = corners->points;
    if (corners->count == 1) {
        *projected = p[0];
        return true;
    }
    clv_vec3 edge = vec3_sub(p[1], p[0]);
    if (corners->count == 2) {
        double fraction = -vec3_dot(p[0], edge) / vec3_dot(edge, edge);
        *projected = vec3_add_scaled(p[0], edge, fraction);
        return fraction >= 0 && fraction <= 1;
    }
    clv_vec3 normal = vec3_normalize(vec3_cross(edge, vec3_sub(p[2], p[0])));
    *projected = vec3_scale(normal, vec3_dot(normal, p[0]));
    bool inside = !vec3_is_zero(normal);
    for (size_t i = 0; i < 3; i++) {
        inside &= vec3_dot(vec3_cross(p[i], p[(i + 1) % 3]), normal) >= 0;
    }
    return inside;
}

// Keeps the corner, edge or face nearest the origin, and returns its nearest point.
static clv_vec3 keep_nearest(simplex *hull)
{
    simplex best = {.points = {hull->points[0]}, .count = 1};
    clv_vec3 nearest = hull->points[0];
    for (unsigned chosen = 1; chosen < 1U << hull->count && chosen < 15; chosen++) {
        simplex part = {.count = 0};
        for (unsigned i = 0; i < hull->count; i++) {
            part.points[part.count] = hull->points[i];
            part.count += chosen >> i & 1;
        }
        clv_vec3 point;
        if (project_origin(&part, &point) && vec3_dot(point, point) < vec3_dot(nearest, nearest)) {
            best = part;
            nearest = point;
        }
    }
    *hull = best;
    return nearest;
}

clv_vec3 separating_direction(difference_support support, void *context, clv_vec3 guess)
{
    simplex hull = {.points = {support(context, guess)}, .count = 1};
    clv_vec3 nearest = hull.points[0], found = {0, 0, 0};
    for (int step = 0; step < MOST_STEPS; step++) {
        clv_vec3 direction = vec3_normalize(vec3_scale(nearest, -1));
        clv_vec3 furthest = support(context, direction);
        double gap = -vec3_dot(furthest, direction), distance = vec3_length(nearest);
        found = gap > 0 ? direction : found;
        hull.points[hull.count++] = furthest;
        nearest = keep_nearest(&hull);
        if (gap >= CLOSE_ENOUGH * distance || vec3_length(nearest) >= distance) {
            break;
        }
    }
    return found;
}
