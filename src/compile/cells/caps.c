// Closing an opening. One that is flat and convex is its own cap. A small one gets the triangles of
// least area, by dynamic programming as in Barequet and Sharir's hole filling, so a box that lacks
// two sides gets them back. Any other gets a fan round its centre. Where the triangles of a fan
// overlap, they face opposite ways and cancel in the winding number.
#include "compile/cells/boundaries.h"

enum {
    MOST_CORNERS_FOR_LEAST_AREA = 48
};

// One way of filling beats another only by this share of its area. Rounding then breaks no ties,
// and the cap is the same however the mesh is turned.
#define LEAST_GAIN 1e-5

// For the corners from i to j, the least area that fills them, and the tip of the triangle on i, j.
typedef struct filling {
    double area[MOST_CORNERS_FOR_LEAST_AREA][MOST_CORNERS_FOR_LEAST_AREA];
    uint8_t tip[MOST_CORNERS_FOR_LEAST_AREA][MOST_CORNERS_FOR_LEAST_AREA];
} filling;

static void find_least_area(filling *best, winding loop)
{
    for (size_t span = 1; span < loop.count; span++) {
        for (size_t i = 0, j = span; j < loop.count; i++, j++) {
            best->area[i][j] = span == 1 ? 0 : HUGE_VAL;
            for (size_t k = i + 1; k < j; k++) {
                const clv_vec3 triangle[] = {loop.points[i], loop.points[k], loop.points[j]};
                double area =
                    best->area[i][k] + best->area[k][j] + polygon_area((winding){triangle, 3});
                if (area * (1 + LEAST_GAIN) < best->area[i][j]) {
                    best->area[i][j] = area;
                    best->tip[i][j] = (uint8_t)k;
                }
            }
        }
    }
}

static double add_least_area(boundary_set *set, boundary cap, const uint32_t *joints, winding loop)
{
    filling best = {0};
    find_least_area(&best, loop);
    uint8_t waiting[MOST_CORNERS_FOR_LEAST_AREA][2] = {{0, (uint8_t)(loop.count - 1)}};
    for (size_t count = 1; count > 0;) {
        count--;
        uint8_t i = waiting[count][0], j = waiting[count][1], k = best.tip[i][j];
        if (j - i < 2) {
            continue;
        }
        if (!boundaries_add(set, cap, (uint32_t[]){joints[j], joints[k], joints[i]}, 3)) {
            return -1;
        }
        waiting[count++][1] = k;
        waiting[count][0] = k;
        waiting[count++][1] = j;
    }
    return best.area[0][loop.count - 1];
}

static double add_fan(boundary_set *set, boundary cap, const uint32_t *joints, winding loop)
{
    uint32_t hub = (uint32_t)set->points.count;
    clv_vec3 centre = polygon_centre(loop);
    bool done = ARRAY_PUSH(set->points, centre);
    double area = 0;
    for (size_t i = 0; done && i < loop.count; i++) {
        size_t next = ring_next(i, loop.count);
        area += polygon_area((winding){(clv_vec3[]){centre, loop.points[i], loop.points[next]}, 3});
        done = boundaries_add(set, cap, (uint32_t[]){joints[next], joints[i], hub}, 3);
    }
    return done ? area : -1;
}

static double add_whole(boundary_set *set, boundary cap, const uint32_t *joints, winding loop)
{
    if (!boundaries_add(set, cap, joints, loop.count)) {
        return -1;
    }
    uint32_t *ring = set->corners.items + set->corners.count - loop.count;
    for (size_t i = 0; i < loop.count; i++) {
        ring[i] = joints[loop.count - 1 - i];
    }
    return polygon_area(loop);
}

double boundaries_add_cap(boundary_set *set, boundary cap, const uint32_t *loop, size_t count,
                          bool *is_flat)
{
    point_array points = {.heap = set->cells->heap};
    *is_flat = true;
    if (!ARRAY_RESIZE(points, count)) {
        return -1;
    }
    for (size_t i = 0; i < count; i++) {
        points.items[i] = set->points.items[loop[i]];
    }
    winding shape = winding_of(points);
    double tolerance = set->cells->scene->tolerance;
    *is_flat = side_of_points(polygon_plane(shape), shape.points, count, tolerance) == SIDE_ON;
    double area = count < 3 ? 0
                  : polygon_is_flat_and_convex(shape, set->cells->tolerance)
                      ? add_whole(set, cap, loop, shape)
                  : count <= MOST_CORNERS_FOR_LEAST_AREA ? add_least_area(set, cap, loop, shape)
                                                         : add_fan(set, cap, loop, shape);
    ARRAY_FREE(points);
    return area;
}
