// Paths for a flying box. The areas are the open leaves of the box's hull, and the gates are the
// portals between them.
#include "base/arguments.h"
#include "collide/collide.h"
#include "compile/hull/hull.h"
#include "level/level.h"
#include "way/taut.h"

// A sweep passes what it stays one tolerance clear of. The obstacles are grown by a little more.
#define MARGIN_TOLERANCES 1.4

// Portals are drawn in by this, so that a corner on one's edge is clear of the solid beside it.
#define INSET_TOLERANCES 0.1

// A corner is slight if its legs are no longer than this, beside the straight line.
#define SLIGHT_BEND 1.05

// An end that is within the margin is led out of it by at most this many doublings of the margin.
enum {
    ESCAPE_DOUBLINGS = 4
};

typedef struct hull_portal {
    clv_plane plane;
    point_range corners;
    uint32_t leaves[2];
} hull_portal;

struct clv_pathfinder {
    collider with;
    clv_vec3 half_size;
    hull space;
    ARRAY(hull_portal) portals;
    point_array corners, clipped[3];
    uint32_t *portal_of_gate;
    way_graph graph;
    way_points way;
};

static winding corners_of(const clv_pathfinder *finder, const hull_portal *portal)
{
    return (winding){finder->corners.items + portal->corners.first, portal->corners.count};
}

static bool add_portal(void *context, winding face, clv_plane plane, const uint32_t leaves[2])
{
    clv_pathfinder *finder = context;
    if (leaves[FRONT] == HULL_SOLID || leaves[BACK] == HULL_SOLID) {
        return true;
    }
    double tolerance = finder->space.tolerance;
    point_array *kept = finder->clipped;
    kept->count = 0;
    bool done = ARRAY_APPEND(*kept, face.points, face.count);
    for (size_t i = 0; done && kept->count > 0 && i < face.count; i++) {
        clv_vec3 edge = vec3_sub(face.points[ring_next(i, face.count)], face.points[i]);
        clv_plane side = plane_through(face.points[i], vec3_cross(edge, plane.normal));
        side.offset -= INSET_TOLERANCES * tolerance;
        done = vec3_length(edge) < HULL_SLIVER_TOLERANCES * tolerance ||
               polygon_clip(kept, side, HULL_CUT_TOLERANCES * tolerance, kept + 1);
    }
    hull_portal made = {plane,
                        {(uint32_t)finder->corners.count, (uint32_t)kept->count},
                        {leaves[FRONT], leaves[BACK]}};
    return done && (kept->count < 3 || polygon_width(face) < INSET_TOLERANCES * tolerance ||
                    (ARRAY_PUSH(finder->portals, made) &&
                     ARRAY_APPEND(finder->corners, kept->items, kept->count)));
}

static bool make_gates(clv_pathfinder *finder)
{
    way_graph *graph = &finder->graph;
    size_t count = 2 * finder->portals.count;
    finder->portal_of_gate = HEAP_NEW(graph->gates.heap, uint32_t, count);
    if (!finder->portal_of_gate || !ARRAY_RESIZE(graph->gates, count) ||
        !ARRAY_RESIZE(graph->areas, finder->space.open_count)) {
        return false;
    }
    gate_range *areas = graph->areas.items;
    memset(areas, 0, graph->areas.count * sizeof *areas);
    for (size_t i = 0; i < count; i++) {
        areas[finder->portals.items[i / 2].leaves[i % 2]].count++;
    }
    for (uint32_t i = 0, end = 0; i < graph->areas.count; i++) {
        areas[i].first = end += areas[i].count;
    }
    for (uint32_t i = 0; i < count; i++) {
        const hull_portal *portal = &finder->portals.items[i / 2];
        uint32_t index = --areas[portal->leaves[i % 2]].first;
        clv_vec3 centre = polygon_centre(corners_of(finder, portal));
        graph->gates.items[index] = (gate){centre, centre, 0, portal->leaves[1 - i % 2]};
        finder->portal_of_gate[index] = i / 2;
    }
    return true;
}

static bool prepare(clv_pathfinder *finder, clv_box region, clv_error *error)
{
    const collider *with = &finder->with;
    double tolerance = with->cells->tolerance, least = LEAST_BOX_TOLERANCES * tolerance;
    clv_vec3 half = vec3_max(finder->half_size, (clv_vec3){least, least, least});
    clv_box by = box_grown((clv_box){vec3_scale(half, -1), half}, MARGIN_TOLERANCES * tolerance);
    obstacle_set obstacles = obstacles_empty(
        with->scene->heap, by, way_space(region, with->cells->filled, half, tolerance), tolerance);
    bool done = (collide_gather(with, &obstacles) || obstacles_fail(&obstacles, error)) &&
                hull_build(&finder->space, &obstacles, error);
    obstacles_free(&obstacles);
    return done && ((hull_visit_faces(&finder->space, add_portal, finder) && make_gates(finder) &&
                     graph_place_landmarks(&finder->graph) &&
                     way_points_reserve(&finder->way, finder->graph.gates.count)) ||
                    FAIL_MEMORY(error));
}

clv_pathfinder *clv_pathfinder_create(const clv_level *level, const clv_path_options *options,
                                      clv_error *error)
{
    clv_path_options own;
    collider with;
    moving_box box;
    if (!level_check_cells(level, error) || !SIZED_READ(clv_path_options, &own, options, error) ||
        !collider_of_level(&with, level, own.movers, error) ||
        !check_box(own.region, "the region", error) ||
        !shape_moving((clv_shape){.half_size = own.half_size}, own.region.min, own.region.max, &box,
                      error)) {
        return NULL;
    }
    const clv_allocator *heap = level->scene->heap;
    clv_pathfinder *finder = HEAP_NEW(heap, clv_pathfinder, 1);
    if (!finder) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *finder = (clv_pathfinder){with,
                               own.half_size,
                               .portals.heap = heap,
                               .corners.heap = heap,
                               .clipped = {{.heap = heap}, {.heap = heap}, {.heap = heap}},
                               .graph = graph_empty(heap),
                               .way = way_points_empty(heap)};
    if (!prepare(finder, own.region, error)) {
        clv_pathfinder_destroy(finder);
        return NULL;
    }
    return finder;
}

void clv_pathfinder_destroy(clv_pathfinder *finder)
{
    if (!finder) {
        return;
    }
    const clv_allocator *heap = finder->with.scene->heap;
    hull_free(&finder->space);
    ARRAY_FREE(finder->portals);
    ARRAY_FREE(finder->corners);
    for (size_t i = 0; i < COUNT_OF(finder->clipped); i++) {
        ARRAY_FREE(finder->clipped[i]);
    }
    heap_free(heap, finder->portal_of_gate);
    graph_free(&finder->graph);
    way_points_free(&finder->way);
    heap_free(heap, finder);
}

// The best point of the whole plane is where the line crosses it, with one end mirrored if both are
// on one side. If that is off the portal, the best is on an edge that it lies beyond.
static double cross_portal(void *context, clv_vec3 from, clv_vec3 to, way_corner *corner)
{
    const clv_pathfinder *finder = context;
    const hull_portal *portal = &finder->portals.items[finder->portal_of_gate[corner->gate]];
    winding face = corners_of(finder, portal);
    clv_vec3 normal = portal->plane.normal;
    double near = plane_distance(portal->plane, from), far = plane_distance(portal->plane, to);
    double apart = fabs(near) + fabs(far);
    clv_vec3 ideal =
        vec3_lerp(vec3_add_scaled(from, normal, -near), vec3_add_scaled(to, normal, -far),
                  apart > 0 ? fabs(near) / apart : 0.5);
    clv_vec3 best = ideal;
    double least = HUGE_VAL;
    for (size_t i = 0; i < face.count; i++) {
        clv_vec3 a = face.points[i], b = face.points[ring_next(i, face.count)];
        if (vec3_dot(vec3_cross(vec3_sub(b, a), normal), vec3_sub(ideal, a)) > 0) {
            clv_vec3 tried = vec3_lerp(a, b, best_along_edge(from, to, a, b));
            double length = vec3_distance(from, tried) + vec3_distance(tried, to);
            best = length < least ? tried : best;
            least = lesser(least, length);
        }
    }
    corner->entry = corner->exit = best;
    if (least == HUGE_VAL && near * far <= 0) {
        return 0;
    }
    return greater(vec3_distance(from, best) + vec3_distance(best, to) - vec3_distance(from, to),
                   DBL_MIN);
}

// A point has no need of its area here.
static bool fly(void *finder, way_end from, clv_vec3 to, way_end *reached)
{
    contact met = hull_trace(&((const clv_pathfinder *)finder)->space, from.point, to);
    *reached = (way_end){NO_INDEX, met.fraction > 1 ? to : vec3_lerp(from.point, to, met.fraction)};
    return met.fraction > 1;
}

static bool passes_sweep(const clv_pathfinder *finder, clv_vec3 from, clv_vec3 to)
{
    return !collide_sweep(&finder->with, box_moving(finder->half_size, from, to)).hit;
}

// Finds an open point of the hull that the box can go straight to. That is the point itself, unless
// it is outside the hull's space or all but touches something.
static bool enter_hull(const clv_pathfinder *finder, clv_vec3 point, way_end *entered)
{
    static const double ways[] = {0, 1, -1};
    const hull *space = &finder->space;
    *entered = (way_end){hull_leaf_at(space, point), point};
    if (entered->area != HULL_SOLID) {
        // The hull is open inside a closed mesh too.
        clv_contents contents = collide_locate(&finder->with, point).contents;
        return (contents < CLV_CONTENTS_SOLID && !finder->with.movers) ||
               passes_sweep(finder, point, point);
    }
    clv_box inner = box_grown(space->space, -space->tolerance);
    clv_vec3 within = vec3_min(vec3_max(point, inner.min), inner.max);
    bool is_free = passes_sweep(finder, point, point);
    for (int i = 0; is_free && i < 27 * ESCAPE_DOUBLINGS; i++) {
        clv_vec3 tried =
            vec3_add_scaled(within, (clv_vec3){ways[i / 9 % 3], ways[i / 3 % 3], ways[i % 3]},
                            ldexp(MARGIN_TOLERANCES * space->tolerance, i / 27));
        *entered = (way_end){hull_leaf_at(space, tried), tried};
        if (entered->area != HULL_SOLID && passes_sweep(finder, point, tried)) {
            return true;
        }
    }
    return false;
}

// The sweep needs less room than the hull leaves, so it may spare a corner that hardly bends the
// way. Where an end had to be led into the hull, any corner may be needless.
static bool list_points(clv_pathfinder *finder, clv_vec3 start, clv_vec3 end)
{
    way_points *way = &finder->way;
    const way_corner *corners = way->corners.items;
    size_t count = way->corners.count;
    bool is_led_in =
        !vec3_equal(corners[0].entry, start) || !vec3_equal(corners[count - 1].entry, end);
    // No sweep can end where it touches something, so there the path stops as a sweep would.
    if (!vec3_equal(corners[count - 1].entry, end)) {
        end = collide_sweep(&finder->with,
                            box_moving(finder->half_size, corners[count - 1].entry, end))
                  .point;
    }
    bool done = way_add_point(way, start, CLV_MOVE_FLY);
    for (size_t i = 0; done && i < count; i++) {
        clv_vec3 last = way->points.items[way->points.count - 1], point = corners[i].entry;
        clv_vec3 next = i + 1 < count ? corners[i + 1].entry : end;
        double before = vec3_distance(last, point), after = vec3_distance(point, next);
        bool is_slight = before + after < SLIGHT_BEND * vec3_distance(last, next);
        done =
            (before * after > 0 && (is_slight || is_led_in) && passes_sweep(finder, last, next)) ||
            way_add_point(way, point, CLV_MOVE_FLY);
    }
    return done && way_add_point(way, end, CLV_MOVE_FLY);
}

// The first corner that cannot be reached from the one before it, or NULL.
static const way_corner *find_blocked(const clv_pathfinder *finder)
{
    const corner_array *corners = &finder->way.corners;
    for (const way_corner *at = corners->items + 1; at < corners->items + corners->count; at++) {
        if (!hull_is_clear(&finder->space, at[-1].exit, at->entry) &&
            !passes_sweep(finder, at[-1].exit, at->entry)) {
            return at;
        }
    }
    return NULL;
}

// Between planes that all but coincide, rounding could leave an open leaf that runs into a solid.
// So each leg is tested, and a gate on one that fails is shut.
static bool find_corners(clv_pathfinder *finder, way_end from, way_end to, bool *found)
{
    way_graph *graph = &finder->graph;
    for (int i = 0; i < MOST_TRIES; i++) {
        if (!graph_search(graph, from, to, found) ||
            (*found && !way_pull_taut(&finder->way, graph, from, to,
                                      &(taut_rules){cross_portal, fly, finder, 0}))) {
            return false;
        }
        const way_corner *blocked = *found ? find_blocked(finder) : NULL;
        *found &= !blocked;
        if (!blocked || graph->corridor.count == 0) {
            break;
        }
        size_t middle = (blocked[-1].passed + blocked->passed) / 2;
        if (!graph_shut(
                graph,
                graph->corridor
                    .items[middle < graph->corridor.count ? middle : graph->corridor.count - 1])) {
            return false;
        }
    }
    return true;
}

bool clv_pathfinder_find(clv_pathfinder *finder, clv_vec3 start, clv_vec3 end, clv_way *way,
                         clv_error *error)
{
    if (!GIVEN(finder, error) || !GIVEN(way, error) || !check_point(start, "the start", error) ||
        !check_point(end, "the end", error)) {
        return false;
    }
    finder->way.points.count = finder->way.moves.count = 0;
    way_end from, to;
    bool found = false;
    bool done = !enter_hull(finder, start, &from) || !enter_hull(finder, end, &to) ||
                find_corners(finder, from, to, &found);
    graph_reopen(&finder->graph);
    done = done && (!found || list_points(finder, start, end));
    *way = way_of(&finder->way);
    return done || FAIL_MEMORY(error);
}
