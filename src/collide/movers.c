// Collision with movers where they are posed. Billboards stop nothing.
#include "collide/shapes.h"

// A point this near a mover's surface is not inside it. A sweep stops one tolerance short of the
// surface, and must be free to leave from there.
#define ON_SURFACE_TOLERANCES 2

// The winding number is 1 inside a closed surface, apart from rounding. An open one stays below.
#define LEAST_INSIDE_WINDING 0.999

static void test_triangle(const collider *with, probe *way, const pose *posed, uint32_t triangle,
                          bool is_segment)
{
    clv_vec3 points[3];
    pose_points(with->movers, posed, triangle, points);
    if (with->movers->triangles.items[triangle].collision.passable ||
        !probe_comes_near(with, way, box_of_points(points, 3))) {
        return;
    }
    winding face = {points, 3};
    clv_plane plane = polygon_plane(face);
    if (!vec3_is_zero(plane.normal) &&
        (is_segment ? segment_meets_polygon(way->box.start, way->box.end, face, plane,
                                            with->tolerance, &way->first)
                    : box_meets_polygon(&way->box, face, plane, with->tolerance, &way->first))) {
        way->polygon = posed_number(with->movers, posed, triangle);
        way->is_mover = true;
    }
}

// Whether the point is inside a closed mover and clear of its surface, by the generalized winding
// number (Jacobson, Kavan and Sorkine-Hornung).
static bool encloses(const pose_set *set, const pose *posed, clv_vec3 point)
{
    double turns = 0;
    for (uint32_t i = posed->triangles.first; i < posed->triangles.first + posed->triangles.count;
         i++) {
        clv_vec3 points[3];
        pose_points(set, posed, i, points);
        winding face = {points, 3};
        clv_plane plane = polygon_plane(face);
        double margin = ON_SURFACE_TOLERANCES * set->scene->tolerance;
        if (fabs(plane_distance(plane, point)) < margin &&
            polygon_contains(face, plane.normal, point, margin)) {
            return false;
        }
        collision rule = set->triangles.items[i].collision;
        turns += rule.thin || rule.passable ? 0 : polygon_winding_share(face, point);
    }
    return turns > LEAST_INSIDE_WINDING;
}

void probe_meet_pose(const collider *with, probe *way, const pose *posed, bool is_segment)
{
    if (box_is_empty(posed->box) || !probe_comes_near(with, way, posed->box)) {
        return;
    }
    if (!is_segment && box_distance(posed->box, way->box.start) == 0 &&
        encloses(with->movers, posed, way->box.start)) {
        way->first = (contact){.fraction = -1};
        way->polygon = NO_INDEX;
        way->is_mover = true;
    }
    for (uint32_t k = 0; k < posed->triangles.count; k++) {
        test_triangle(with, way, posed, posed->triangles.first + k, is_segment);
    }
}

static void meet_movers(const collider *with, probe *way, bool is_segment)
{
    if (!with->movers || way->first.fraction < 0) {
        return;
    }
    for (size_t i = 0; i < with->movers->scene->source->movers.count; i++) {
        probe_meet_pose(with, way, &with->movers->poses.items[i], is_segment);
    }
}

static void trace_movers(const collider *with, probe *way)
{
    meet_movers(with, way, true);
}

static void sweep_movers(const collider *with, probe *way)
{
    meet_movers(with, way, false);
}

bool obstacles_add_pose(obstacle_set *obstacles, const pose_set *set, const pose *posed)
{
    bool done = true;
    for (uint32_t k = 0; done && !box_is_empty(posed->box) && k < posed->triangles.count; k++) {
        clv_vec3 points[3];
        pose_points(set, posed, posed->triangles.first + k, points);
        done = set->triangles.items[posed->triangles.first + k].collision.passable ||
               obstacles_add_polygon(obstacles, (winding){points, 3});
    }
    return done;
}

static bool gather_movers(const collider *with, obstacle_set *obstacles)
{
    bool done = true;
    for (size_t i = 0; done && with->movers && i < with->movers->scene->source->movers.count; i++) {
        done = obstacles_add_pose(obstacles, with->movers, &with->movers->poses.items[i]);
    }
    return done;
}

const shape_kind mover_shapes = {NULL, trace_movers, sweep_movers, gather_movers};
