// Finding the closed shells that are convex, and their support points, by hill climbing along
// edges.
#include "compile/tree/bodies.h"

#include "compile/tree/shells.h"

// A closed shell's winding number is whole, so this has only to absorb rounding.
#define WINDING_ERROR 0.01

typedef struct convexity_test {
    const clv_scene *scene;
    const edge_graph *graph;
    point_array points;
} convexity_test;

static uint32_t degree(const edge_graph *graph, uint32_t joint)
{
    return graph->first_edge[joint + 1] - graph->first_edge[joint];
}

// Follows the steepest edge until none rises, or until it has risen past `enough`.
static uint32_t climb(const edge_graph *graph, clv_vec3 direction, uint32_t joint, double enough)
{
    double height = vec3_dot(direction, graph->joints.items[joint]);
    for (uint32_t from = NO_INDEX; from != joint && height <= enough;) {
        from = joint;
        for (uint32_t edge = graph->first_edge[from]; edge < graph->first_edge[from + 1]; edge++) {
            double next = vec3_dot(direction, graph->joints.items[graph->edge_ends[edge]]);
            joint = next > height ? graph->edge_ends[edge] : joint;
            height = greater(next, height);
        }
    }
    return joint;
}

uint32_t body_support(const body *solid, const edge_graph *graph, clv_vec3 direction, uint32_t hint)
{
    // Climbing stalls only in the middle of the very lowest face, and some extreme is above that.
    const clv_vec3 *joints = graph->joints.items;
    for (int i = 0; i < 6; i++) {
        uint32_t extreme = solid->extremes[i / 2][i % 2];
        hint = vec3_dot(direction, joints[extreme]) > vec3_dot(direction, joints[hint]) ? extreme
                                                                                        : hint;
    }
    return climb(graph, direction, hint, HUGE_VAL);
}

static body measure(const convexity_test *work, const uint32_t *polygons, uint32_t count)
{
    body made = {.box = box_empty(), .polygon_count = count};
    double corner_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const polygon *face = &work->scene->mesh.polygons.items[polygons[i]];
        for (uint32_t k = 0; k < face->corner_count; k++) {
            uint32_t joint = work->graph->joint_of_corner[face->first_corner + k];
            clv_vec3 at = work->graph->joints.items[joint];
            for (int axis = 0; axis < 3; axis++) {
                uint32_t *ends = made.extremes[axis];
                ends[0] = vec3_along(at, axis) < vec3_along(made.box.min, axis) ? joint : ends[0];
                ends[1] = vec3_along(at, axis) > vec3_along(made.box.max, axis) ? joint : ends[1];
            }
            made.box = box_with_point(made.box, at);
            made.centre = vec3_lerp(made.centre, at, 1 / ++corner_count);
        }
    }
    return made;
}

// Whether no vertex of the shell is in front of the face, as on a convex surface. Climbing beyond
// the neighbours finds a dent too shallow to show at any one edge. Each climb starts from the end
// of an edge that has the lower degree, so that the hub of a large fan costs nothing.
static bool is_supporting_face(const convexity_test *work, const polygon *face, clv_plane outward)
{
    const edge_graph *graph = work->graph;
    const uint32_t *joints = graph->joint_of_corner + face->first_corner;
    double limit = outward.offset + work->scene->tolerance;
    for (size_t k = 0; k < face->corner_count; k++) {
        uint32_t a = joints[k], b = joints[ring_next(k, face->corner_count)];
        uint32_t top =
            climb(graph, outward.normal, degree(graph, a) <= degree(graph, b) ? a : b, limit);
        if (vec3_dot(outward.normal, graph->joints.items[top]) > limit) {
            return false;
        }
    }
    return true;
}

// Whether each face supports the shell. `facing` is -1 for faces that look inward, else 1.
static bool bends_one_way(convexity_test *work, const uint32_t *polygons, uint32_t count,
                          double facing)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!mesh_polygon_points(&work->scene->mesh, polygons[i], &work->points)) {
            return false;
        }
        clv_plane plane = polygon_plane(winding_of(work->points));
        if (!is_supporting_face(work, &work->scene->mesh.polygons.items[polygons[i]],
                                facing < 0 ? plane_flipped(plane) : plane)) {
            return false;
        }
    }
    return true;
}

// A closed surface that bends one way everywhere is convex if it wraps its centre just once.
static bool wraps_once(convexity_test *work, const uint32_t *polygons, const body *solid)
{
    double facing = solid->is_hollow ? -1 : 1, turns = 0;
    for (uint32_t i = 0; i < solid->polygon_count; i++) {
        if (!mesh_polygon_points(&work->scene->mesh, polygons[i], &work->points) ||
            facing * plane_distance(polygon_plane(winding_of(work->points)), solid->centre) >
                -work->scene->tolerance) {
            return false;
        }
        turns += facing * polygon_winding_share(winding_of(work->points), solid->centre);
    }
    return fabs(turns - 1) < WINDING_ERROR;
}

// A body of no polygons if the shell is not convex.
static body examine(const clv_scene *scene, const edge_graph *graph, const uint32_t *polygons,
                    uint32_t count)
{
    convexity_test work = {.scene = scene, .graph = graph, .points.heap = scene->heap};
    body made = {0};
    bool is_hollow = !bends_one_way(&work, polygons, count, 1);
    if (!is_hollow || bends_one_way(&work, polygons, count, -1)) {
        made = measure(&work, polygons, count);
        made.is_hollow = is_hollow;
        made.polygon_count = wraps_once(&work, polygons, &made) ? count : 0;
    }
    ARRAY_FREE(work.points);
    return made;
}

static void examine_all(body *bodies, const shell_set *found, const clv_scene *scene,
                        const edge_graph *graph)
{
    enum {
        TASKS = 32
    };
    for (size_t first = 0; first < TASKS; first++) {
#pragma omp task
        for (size_t i = first; i < found->shells.count; i += TASKS) {
            shell each = found->shells.items[i];
            bodies[i] = each.is_closed && each.count >= 4
                            ? examine(scene, graph, found->polygons + each.first, each.count)
                            : (body){0};
        }
    }
#pragma omp taskwait
}

bool bodies_find(body_set *set, const clv_scene *scene, const edge_graph *graph)
{
    *set =
        (body_set){.bodies.heap = scene->heap,
                   .body_of_polygon = HEAP_NEW(scene->heap, uint32_t, scene->mesh.polygons.count)};
    shell_set found;
    bool done = shells_find(&found, scene, graph) && set->body_of_polygon &&
                ARRAY_RESERVE(set->bodies, found.shells.count);
    if (done) {
        examine_all(set->bodies.items, &found, scene, graph);
    }
    for (size_t i = 0; done && i < found.shells.count; i++) {
        shell each = found.shells.items[i];
        body made = set->bodies.items[i];
        for (uint32_t k = 0; k < each.count; k++) {
            set->body_of_polygon[found.polygons[each.first + k]] =
                made.polygon_count > 0 ? (uint32_t)set->bodies.count : NO_INDEX;
        }
        set->bodies.items[set->bodies.count] = made;
        set->bodies.count += made.polygon_count > 0;
    }
    shells_free(&found);
    return done;
}

void bodies_free(body_set *set)
{
    ARRAY_FREE(set->bodies);
    heap_free(set->bodies.heap, set->body_of_polygon);
}
