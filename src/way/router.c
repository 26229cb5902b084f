// Routes for a body that walks. The floors and their gates only propose a route. A walker then
// tries it, with the doors and lifts at work, and where it gets stuck the gates are shut and
// another is sought.
#include "way/router.h"

#include "base/arguments.h"
#include "level/level.h"

enum {
    // The room at a corner is halved this often before it is given up.
    ROOM_HALVINGS = 3,
    // No straight walk crosses more floors.
    MOST_CROSSINGS = 100000,
};

// A leg has failed if it takes this many times as long as at full speed, and these seconds more,
// beside any wait for a machine.
#define PATIENCE 3.0
#define SPARE_SECONDS 2.0
#define LONGEST_WAIT_SECONDS 60.0

// Which gates are shut where a route has failed: those within this many of the body's widths.
#define SHUT_WIDTHS 1.0

clv_router *router_create(const clv_level *level, const clv_route_options *options,
                          const bool *is_locked, clv_error *error)
{
    clv_route_options own;
    if (!GIVEN(level, error) || !SIZED_READ(clv_route_options, &own, options, error) ||
        !check_box(own.region, "the region", error) ||
        !check_number(own.walk.time, "the time", error) ||
        !check_point(own.walk.up, "the up vector", error)) {
        return NULL;
    }
    const clv_allocator *heap = level->scene->heap;
    clv_router *router = HEAP_NEW(heap, clv_router, 1);
    if (!router) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *router = (clv_router){.time = own.walk.time,
                           .lifts.heap = heap,
                           .floors.heap = heap,
                           .corners.heap = heap,
                           .floor_index.nodes.heap = heap,
                           .graph = graph_empty(heap),
                           .links.heap = heap,
                           .stops.heap = heap,
                           .rises.heap = heap,
                           .way = way_points_empty(heap)};
    router->graph.link = router_link_floor;
    router->graph.context = router;
    router->surveyor = clv_walker_create(level->tree, level->cells, &own.walk, error);
    router->tester =
        router->surveyor ? clv_walker_create(level->tree, level->cells, &own.walk, error) : NULL;
    if (router->tester) {
        router->surveyor->is_locked = router->tester->is_locked = is_locked;
    }
    if (!router->tester || !router_survey(router, own.region, error)) {
        clv_router_destroy(router);
        return NULL;
    }
    return router;
}

clv_router *clv_router_create(const clv_level *level, const clv_route_options *options,
                              clv_error *error)
{
    return router_create(level, options, NULL, error);
}

void clv_router_destroy(clv_router *router)
{
    if (!router) {
        return;
    }
    clv_walker_destroy(router->surveyor);
    clv_walker_destroy(router->tester);
    ARRAY_FREE(router->lifts);
    hull_free(&router->space);
    ARRAY_FREE(router->floors);
    ARRAY_FREE(router->corners);
    box_index_free(&router->floor_index);
    graph_free(&router->graph);
    ARRAY_FREE(router->links);
    ARRAY_FREE(router->stops);
    ARRAY_FREE(router->rises);
    way_points_free(&router->way);
    heap_free(router->lifts.heap, router);
}

// Twice the area of the triangle as seen from above, which is positive if it turns left.
static double turn_of(const clv_router *router, clv_vec3 a, clv_vec3 b, clv_vec3 c)
{
    return walker_rise(router->surveyor, vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
}

// Whether the line from one point to the other leaves the link's floor through it, seen from above.
static bool leaves_by(const clv_router *router, const floor_link *link, clv_vec3 from, clv_vec3 to)
{
    return turn_of(router, from, to, link->ends[0]) <= 0 &&
           turn_of(router, from, to, link->ends[1]) > 0 &&
           turn_of(router, link->ends[0], link->ends[1], to) < 0;
}

static double cross_link(void *context, clv_vec3 from, clv_vec3 to, way_corner *corner)
{
    const clv_router *router = context;
    const clv_walker *walker = router->surveyor;
    const floor_link *link = &router->links.items[corner->gate];
    clv_vec3 a = walker_horizontal(walker, link->ends[0]),
             b = walker_horizontal(walker, link->ends[1]);
    bool is_walk = link->move == CLV_MOVE_WALK;
    double length = vec3_distance(a, b);
    double margin = is_walk ? router->space.tolerance : ROOM_OF_WIDTH * walker->body.width;
    margin = margin < length / 2 ? margin / length : 0.5;
    from = walker_horizontal(walker, from);
    to = link->has_one_exit ? from : walker_horizontal(walker, to);
    double along = clamp(best_along_edge(from, to, a, b), margin, 1 - margin);
    corner->entry = vec3_lerp(link->ends[0], link->ends[1], along);
    corner->exit = link->has_one_exit ? router->graph.gates.items[corner->gate].exit
                                      : floor_point(router, corner->area, corner->entry);
    clv_vec3 best = vec3_lerp(a, b, along);
    return !is_walk ? HUGE_VAL
           : leaves_by(router, link, from, to) && turn_of(router, a, b, from) >= 0
               ? 0
               : greater(vec3_distance(from, best) + vec3_distance(best, to) -
                             vec3_distance(from, to),
                         DBL_MIN);
}

// Where a line across the floor leaves it.
static clv_vec3 leaving_point(const clv_router *router, uint32_t area, clv_vec3 from, clv_vec3 to)
{
    double range[] = {0, 1};
    router_clip_to_floor(router, area, from, vec3_sub(to, from), range);
    return floor_point(router, area, vec3_lerp(from, to, greater(range[1], 0)));
}

// Walks straight, as seen from above, and is false at a wall or a ledge.
static bool walk_straight(void *context, way_end from, clv_vec3 to, way_end *reached)
{
    clv_router *router = context;
    *reached = from;
    way_graph *graph = &router->graph;
    double margin = 2 * router_probe_length(router);
    for (uint32_t area = from.area, count = 0; count < MOST_CROSSINGS; count++) {
        if (!graph_link(graph, area)) {
            router->is_out_of_memory = true;
            break;
        }
        if (polygon_contains(floor_corners(router, area), router->floors.items[area].plane.normal,
                             floor_point(router, area, to), margin)) {
            *reached = (way_end){area, floor_point(router, area, to)};
            return true;
        }
        gate_range out = graph->areas.items[area];
        uint32_t i = out.first;
        while (i < out.first + out.count &&
               !(router->links.items[i].move == CLV_MOVE_WALK &&
                 graph->gates.items[i].cost < INFINITY &&
                 leaves_by(router, &router->links.items[i], from.point, to))) {
            i++;
        }
        if (i == out.first + out.count) {
            *reached = (way_end){area, leaving_point(router, area, from.point, to)};
            break;
        }
        area = graph->gates.items[i].to;
    }
    return false;
}

static double slack_of(const clv_router *router)
{
    return router->surveyor->body.step + 2 * router->space.tolerance;
}

// Moves a corner's exit as far towards a level direction as leaves the way clear.
static void give_room(clv_router *router, way_corner *corner, clv_vec3 direction, bool is_walk)
{
    const clv_walker *walker = router->surveyor;
    for (int i = 0; i <= ROOM_HALVINGS; i++) {
        const way_corner *from = is_walk ? corner - 1 : corner;
        way_end moved, next;
        if (walk_straight(router, (way_end){from->area, from->exit},
                          vec3_add_scaled(corner->exit, direction,
                                          ldexp(ROOM_OF_WIDTH * walker->body.width, -i)),
                          &moved) &&
            walk_straight(router, moved, corner[1].entry, &next) &&
            vec3_distance(next.point, corner[1].entry) <= slack_of(router)) {
            corner->area = moved.area;
            corner->exit = moved.point;
            return;
        }
    }
}

static bool add_feet(clv_router *router, clv_vec3 centre, clv_move move)
{
    const clv_walker *walker = router->surveyor;
    return way_add_point(&router->way,
                         vec3_add_scaled(centre, walker->up, -walker_centre_height(walker)), move);
}

static bool add_corner(clv_router *router, way_corner *corner)
{
    const clv_walker *walker = router->surveyor;
    floor_link link = corner->gate == NO_INDEX ? (floor_link){.move = CLV_MOVE_WALK}
                                               : router->links.items[corner->gate];
    if (link.move == CLV_MOVE_WALK) {
        clv_vec3 in =
            vec3_normalize(walker_horizontal(walker, vec3_sub(corner->entry, corner[-1].exit)));
        clv_vec3 out =
            vec3_normalize(walker_horizontal(walker, vec3_sub(corner[1].entry, corner->exit)));
        give_room(router, corner, vec3_normalize(vec3_sub(in, out)), true);
        return add_feet(router, corner->exit, CLV_MOVE_WALK);
    }
    clv_vec3 outward = rightward(router, link.ends[0], link.ends[1]), entry = corner->entry;
    if (link.move == CLV_MOVE_TELEPORT) {
        // The point lies inside the trigger, so that a walker which heads for it sets that off.
        entry = vec3_add_scaled(entry, outward, ROOM_OF_WIDTH * walker->body.width);
        return add_feet(router, corner->entry, CLV_MOVE_WALK) &&
               add_feet(router, entry, CLV_MOVE_WALK) && add_feet(router, corner->exit, link.move);
    }
    if (!link.has_one_exit) {
        corner->exit = vec3_add_scaled(corner->exit, outward, router_probe_length(router));
        give_room(router, corner, outward, false);
    }
    // A leg that ended on the ledge might run along its very edge.
    way_end back;
    clv_vec3 inside = vec3_add_scaled(entry, outward, -ROOM_OF_WIDTH * walker->body.width);
    if (link.move == CLV_MOVE_DROP &&
        walk_straight(router, (way_end){corner[-1].area, corner[-1].exit}, inside, &back) &&
        vec3_distance(back.point, inside) <= slack_of(router)) {
        entry = back.point;
    }
    // A lift is ridden where the body starts it, which may be some way from the edge that it leaves
    // by.
    const ridden_lift *lift = link.move == CLV_MOVE_LIFT ? router_lift_under(router, entry) : NULL;
    clv_vec3 inward =
        lift ? walker_horizontal(
                   walker,
                   vec3_sub(vec3_min(vec3_max(entry, lift->zone.min), lift->zone.max), entry))
             : (clv_vec3){0, 0, 0};
    if (lift && vec3_length(inward) > ROOM_OF_WIDTH * walker->body.width) {
        entry = vec3_add(entry, inward);
        return add_feet(router, entry, CLV_MOVE_WALK) &&
               add_feet(router, vec3_add_scaled(entry, walker->up, lift->travel), CLV_MOVE_LIFT) &&
               add_feet(router, corner->exit, CLV_MOVE_WALK);
    }
    return add_feet(router, entry, CLV_MOVE_WALK) && add_feet(router, corner->exit, link.move);
}

// The ends are where the body stands or floats, which on a lift or in a liquid is above their
// floors.
static bool list_points(clv_router *router, const clv_vec3 ends[2])
{
    const clv_walker *walker = router->surveyor;
    corner_array corners = router->way.corners;
    router->way.points.count = router->way.moves.count = 0;
    bool done = add_feet(router, ends[0], CLV_MOVE_WALK);
    for (size_t i = 1; done && i + 1 < corners.count; i++) {
        done = add_corner(router, &corners.items[i]);
    }
    clv_vec3 ground = corners.items[corners.count - 1].entry;
    bool is_above = vec3_distance(ground, ends[1]) > walker->body.step;
    return done && (!is_above || add_feet(router, ground, CLV_MOVE_WALK)) &&
           add_feet(router, ends[1],
                    !is_above                              ? CLV_MOVE_WALK
                    : walker_is_in_liquid(walker, ends[1]) ? CLV_MOVE_SWIM
                                                           : CLV_MOVE_LIFT);
}

static bool stand_at(clv_router *router, clv_vec3 feet)
{
    clv_walker *walker = router->tester;
    walker_start_again(walker, router->time);
    walker->event_count = 0;
    return clv_walker_place(walker, vec3_add_scaled(feet, walker->up, walker->body.eye));
}

// Walks the route. If that fails, `stuck` gets the last place at which the walker came nearer to a
// point.
static bool passes_test(clv_router *router, clv_vec3 start, clv_vec3 *stuck)
{
    clv_walker *walker = router->tester;
    clv_way way = way_of(&router->way);
    stand_at(router, start);
    *stuck = walker->centre;
    double seconds_left = 0, nearest = 0;
    for (size_t next = 0, leg = 0; !walker->is_still || next > leg;) {
        clv_walk_input input;
        leg = next;
        if (!clv_way_follow(&way, walker, &next, &input, NULL) || next == way.point_count) {
            return next == way.point_count;
        }
        clv_walk_state state = clv_walker_state(walker);
        double distance = vec3_distance(state.feet, way.points[next]);
        if (next > leg) {
            seconds_left = PATIENCE * distance / walker->body.speed + SPARE_SECONDS +
                           lesser(router->longest_wait, LONGEST_WAIT_SECONDS);
            nearest = HUGE_VAL;
        }
        *stuck = distance < nearest ? walker->centre : *stuck;
        nearest = lesser(nearest, distance);
        seconds_left -= CLV_WALK_STEP_SECONDS;
        if (seconds_left < 0 || state.is_lost) {
            break;
        }
        input.holds_time = true;
        clv_walker_step(walker, &input);
    }
    return false;
}

static double distance_to_link(const floor_link *link, clv_vec3 point)
{
    return vec3_distance(point,
                         vec3_lerp(link->ends[0], link->ends[1],
                                   best_along_edge(point, point, link->ends[0], link->ends[1])));
}

// Shuts the corridor's gate that is nearest to the point, and those of its kind round that one.
static bool shut_gates(clv_router *router, clv_vec3 point)
{
    way_graph *graph = &router->graph;
    uint32_t nearest = graph->corridor.items[0];
    for (size_t i = 1; i < graph->corridor.count; i++) {
        uint32_t index = graph->corridor.items[i];
        nearest = distance_to_link(&router->links.items[index], point) <=
                          distance_to_link(&router->links.items[nearest], point)
                      ? index
                      : nearest;
    }
    clv_move move = router->links.items[nearest].move;
    clv_vec3 centre = graph->gates.items[nearest].entry;
    bool done = true;
    for (uint32_t i = 0; done && i < graph->gates.count; i++) {
        const gate *at = &graph->gates.items[i];
        if (at->cost < INFINITY && router->links.items[i].move == move &&
            vec3_distance(at->entry, centre) <=
                (move == CLV_MOVE_WALK ? 0 : SHUT_WIDTHS * router->surveyor->body.width)) {
            done = graph_shut(graph, i);
        }
    }
    return done;
}

static bool find_route(clv_router *router, clv_vec3 start, clv_vec3 end, bool *found)
{
    clv_vec3 centres[2];
    way_end ends[2];
    for (int i = 0; i < 2; i++) {
        if (!stand_at(router, i == 0 ? start : end)) {
            return true;
        }
        centres[i] = router->tester->centre;
        ends[i] = router_land(
            router, vec3_add_scaled(centres[i], router->tester->up, router->space.tolerance));
        if (ends[i].area == NO_INDEX) {
            return true;
        }
    }
    for (int i = 0; i < MOST_TRIES; i++) {
        bool has_corridor;
        clv_vec3 stuck;
        if (!graph_search(&router->graph, ends[0], ends[1], &has_corridor) ||
            (has_corridor &&
             !(way_pull_taut(&router->way, &router->graph, ends[0], ends[1],
                             &(taut_rules){cross_link, walk_straight, router, slack_of(router)}) &&
               list_points(router, centres)))) {
            return false;
        }
        *found = has_corridor && passes_test(router, start, &stuck);
        if (*found || !has_corridor || router->graph.corridor.count == 0) {
            break;
        }
        if (!shut_gates(router, stuck)) {
            return false;
        }
    }
    return true;
}

bool clv_router_find(clv_router *router, clv_vec3 start, clv_vec3 end, clv_way *way,
                     clv_error *error)
{
    if (!GIVEN(router, error) || !GIVEN(way, error) || !check_point(start, "the start", error) ||
        !check_point(end, "the end", error)) {
        return false;
    }
    router->is_out_of_memory = false;
    bool found = false, done = find_route(router, start, end, &found) && !router->is_out_of_memory;
    graph_reopen(&router->graph);
    *way = done && found ? way_of(&router->way) : (clv_way){.found = false};
    return done || FAIL_MEMORY(error);
}
