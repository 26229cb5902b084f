// Finding the gates out of a floor.
//
// Each edge is divided where the floors beyond it begin and end. From each stretch a point is
// raised, moved across the edge and let fall, as the walker would be. It is raised by nothing, by a
// step, by the travel of a lift that it stands on, and to each floor that it can step, ride or swim
// up to.
#include "base/sort.h"
#include "way/router.h"

// A stretch whose ends lead to different places is halved this often.
enum {
    HALVINGS = 5
};

// What these cost beyond their length, in the body's heights.
#define DROP_COST 0.5
#define RISKY_DROP_COST 20.0
#define WAITING_COST 4.0

// A jump out of a liquid is counted on for this share of its height.
#define JUMP_SHARE 0.75

typedef struct floor_edge {
    clv_router *router;
    uint32_t area;
    clv_vec3 ends[2], outward;
    size_t first_gate; // that this edge has given
} floor_edge;

typedef struct outcome {
    way_end landing; // its area is NO_INDEX if the way is blocked
    clv_move move;
    bool has_one_exit, is_risky;
} outcome;

static const outcome BLOCKED = {.landing.area = NO_INDEX};

static bool is_same(outcome a, outcome b)
{
    return a.landing.area == b.landing.area && a.move == b.move &&
           a.has_one_exit == b.has_one_exit && a.is_risky == b.is_risky;
}

// The trigger that carries the body off on this move, or NULL. One that it touches already does
// not.
static const trigger *carrier_met(const clv_walker *walker, clv_vec3 inside, clv_vec3 from,
                                  clv_vec3 to)
{
    const machine_set *machinery = walker->world.machinery;
    for (size_t i = 0; i < machinery->triggers.count; i++) {
        const trigger *at = &machinery->triggers.items[i];
        bool from_right, unused;
        if (trigger_carries(at) && walker_meets_trigger(walker, at, from, to, &from_right) &&
            (at->is_line ? from_right || at->effect != CLV_EFFECT_TELEPORT
                         : !walker_meets_trigger(walker, at, inside, inside, &unused))) {
            return at;
        }
    }
    return NULL;
}

static outcome teleport(const clv_router *router, const trigger *by)
{
    clv_walker *walker = router->surveyor;
    if (by->effect != CLV_EFFECT_TELEPORT ||
        !walker_teleport(walker,
                         vec3_add_scaled(by->vector, walker->up, walker_centre_height(walker)))) {
        return BLOCKED;
    }
    clv_vec3 arrival = vec3_add_scaled(walker->centre, walker->up, router->space.tolerance);
    return (outcome){router_land(router, arrival), CLV_MOVE_TELEPORT, .has_one_exit = true};
}

static double travel_under(const clv_router *router, clv_vec3 centre)
{
    const ridden_lift *lift = router_lift_under(router, centre);
    return lift ? lift->travel : 0;
}

// How the body can rise so far from this point of its floor, or CLV_MOVE_FLY if it cannot.
static clv_move way_up(const clv_router *router, clv_vec3 from, double rise)
{
    const clv_walker *walker = router->surveyor;
    const clv_body *body = &walker->body;
    double slack = 2 * router->space.tolerance;
    if (rise <= body->step + slack) {
        return CLV_MOVE_WALK;
    }
    double travel = travel_under(router, from), jump = JUMP_SHARE * (body->jump + body->height / 2);
    if (travel > 0 && rise >= travel - body->step && rise <= travel + body->step + slack) {
        return CLV_MOVE_LIFT;
    }
    return walker_is_in_liquid(walker, from) &&
                   walker_is_in_liquid(walker,
                                       vec3_add_scaled(from, walker->up, greater(rise - jump, 0)))
               ? CLV_MOVE_SWIM
               : CLV_MOVE_FLY;
}

// Whether a body that lands a little further on, or to either side, falls further.
static bool is_near_ledge(const floor_edge *edge, clv_vec3 landing)
{
    const clv_walker *walker = edge->router->surveyor;
    const hull *space = &edge->router->space;
    clv_vec3 above = vec3_add_scaled(landing, walker->up, walker->body.step),
             along = vec3_cross(walker->up, edge->outward);
    bool is_near = false;
    for (int side = -1; side <= 1; side++) {
        clv_vec3 beside = vec3_add_scaled(above, vec3_add_scaled(edge->outward, along, side),
                                          ROOM_OF_WIDTH * walker->body.width);
        is_near |= hull_is_clear(space, above, beside) &&
                   hull_is_clear(space, beside,
                                 vec3_add_scaled(beside, walker->up, -2 * walker->body.step));
    }
    return is_near;
}

static outcome try_crossing(const floor_edge *edge, double along, double rise)
{
    const clv_router *router = edge->router;
    const clv_walker *walker = router->surveyor;
    const hull *space = &router->space;
    double hover = HOVER_GAPS * space->tolerance, reach = router_probe_length(router);
    clv_vec3 on_edge = vec3_lerp(edge->ends[0], edge->ends[1], along);
    clv_vec3 from = vec3_add_scaled(
        floor_point(router, edge->area, vec3_add_scaled(on_edge, edge->outward, -hover)),
        walker->up, hover);
    outcome made = {.move = way_up(router, from, rise)};
    if (made.move == CLV_MOVE_FLY) {
        return BLOCKED;
    }
    // It rises at least as far as the steepest floor would, or else to the ceiling.
    double wanted = rise + 2 * reach / walker->least_ground_cosine;
    double risen =
        wanted *
        lesser(hull_trace(space, from, vec3_add_scaled(from, walker->up, wanted)).fraction, 1);
    clv_vec3 top = vec3_add_scaled(from, walker->up, greater(risen - hover, 0));
    clv_vec3 beyond = vec3_add_scaled(top, edge->outward, hover + reach);
    if ((made.move != CLV_MOVE_WALK && risen < rise) || !hull_is_clear(space, top, beyond)) {
        return BLOCKED;
    }
    made.landing = router_land(router, beyond);
    clv_vec3 inside = vec3_add_scaled(top, edge->outward, -2 * space->tolerance);
    const trigger *carrier = carrier_met(walker, inside, inside, beyond);
    carrier = carrier ? carrier : carrier_met(walker, inside, beyond, made.landing.point);
    if (carrier) {
        return made.move == CLV_MOVE_WALK ? teleport(router, carrier) : BLOCKED;
    }
    clv_vec3 shift = vec3_sub(made.landing.point, on_edge);
    double step = walker->body.step + 2 * space->tolerance, climb = walker_rise(walker, shift);
    made.has_one_exit = vec3_length(walker_horizontal(walker, shift)) > 2 * reach;
    if (made.landing.area == edge->area || (made.move == CLV_MOVE_WALK) != (climb <= step) ||
        (made.has_one_exit && climb > -space->tolerance)) {
        return BLOCKED;
    }
    made.move = climb < -step || made.has_one_exit ? CLV_MOVE_DROP : made.move;
    made.is_risky = made.move == CLV_MOVE_DROP && is_near_ledge(edge, made.landing.point);
    return made;
}

static double cost_of(const clv_router *router, const floor_link *link, double length)
{
    clv_move move = link->move;
    bool is_risky =
        link->is_risky || (!link->has_one_exit && vec3_distance(link->ends[0], link->ends[1]) <
                                                      ROOM_OF_WIDTH * router->surveyor->body.width);
    double height = router->surveyor->body.height;
    return move == CLV_MOVE_WALK       ? length
           : move == CLV_MOVE_DROP     ? length + (is_risky ? RISKY_DROP_COST : DROP_COST) * height
           : move == CLV_MOVE_TELEPORT ? height
                                       : length + WAITING_COST * height;
}

// A stretch that goes on from one with the same outcome, or lies within it, is joined to that.
static bool add_link(const floor_edge *edge, double from, double to, outcome found)
{
    clv_router *router = edge->router;
    floor_link link = {{vec3_lerp(edge->ends[0], edge->ends[1], from),
                        vec3_lerp(edge->ends[0], edge->ends[1], to)},
                       found.move,
                       found.has_one_exit,
                       found.is_risky};
    bool is_slide = found.has_one_exit && found.move == CLV_MOVE_DROP;
    size_t index = edge->first_gate;
    for (; index < router->graph.gates.count; index++) {
        const floor_link *old = &router->links.items[index];
        clv_vec3 run = vec3_sub(edge->ends[1], edge->ends[0]);
        if (is_same(found, (outcome){{.area = router->graph.gates.items[index].to},
                                     old->move,
                                     old->has_one_exit,
                                     old->is_risky}) &&
            (is_slide || vec3_dot(vec3_sub(old->ends[1], link.ends[0]), run) >= 0)) {
            if (is_slide || vec3_dot(vec3_sub(old->ends[1], link.ends[1]), run) >= 0) {
                return true;
            }
            link.ends[0] = old->ends[0];
            break;
        }
    }
    if (index == router->graph.gates.count &&
        !(ARRAY_RESIZE(router->links, index + 1) && ARRAY_RESIZE(router->graph.gates, index + 1))) {
        return false;
    }
    clv_vec3 entry = vec3_lerp(link.ends[0], link.ends[1], 0.5);
    if (is_slide) {
        link.ends[0] = link.ends[1] = entry;
    }
    clv_vec3 exit =
        found.has_one_exit ? found.landing.point : floor_point(router, found.landing.area, entry);
    router->links.items[index] = link;
    router->graph.gates.items[index] = (gate){
        entry, exit, (float)cost_of(router, &link, vec3_distance(entry, exit)), found.landing.area};
    return true;
}

// The stretch is tried in its middle and near its ends.
static bool link_stretch(const floor_edge *edge, double from, double to, double rise)
{
    double length = vec3_distance(edge->ends[0], edge->ends[1]);
    double least = ldexp(to - from, -HALVINGS),
           margin = 2 * router_probe_length(edge->router) / length;
    bool done = true;
    for (double width = to - from; done && to - from > least / 2;) {
        double end = to - from < 1.5 * width ? to : from + width;
        outcome middle = try_crossing(edge, (from + end) / 2, rise);
        if (width > greater(1.5 * least, 4 * margin) &&
            !(middle.has_one_exit && middle.move == CLV_MOVE_DROP) &&
            !(is_same(middle, try_crossing(edge, from + margin, rise)) &&
              is_same(middle, try_crossing(edge, end - margin, rise)))) {
            width /= 2;
            continue;
        }
        done = middle.landing.area == NO_INDEX || add_link(edge, from, end, middle);
        from = end;
    }
    return done;
}

// Lists where the floors beyond the edge begin and end, and how far the body may rise to them.
static bool survey_edge(const floor_edge *edge)
{
    clv_router *router = edge->router;
    const clv_walker *walker = router->surveyor;
    clv_vec3 middle = vec3_lerp(edge->ends[0], edge->ends[1], 0.5);
    clv_vec3 height = vec3_scale(vec3_abs(walker->up), 2 * box_radius(router->space.space));
    clv_box column = box_grown(box_of_points(edge->ends, 2), router_probe_length(router));
    column = (clv_box){vec3_sub(column.min, height), vec3_add(column.max, height)};
    clv_vec3 beyond = vec3_add_scaled(edge->ends[0], edge->outward, router_probe_length(router));
    double travel = travel_under(router, middle);
    router->stops.count = router->rises.count = 0;
    bool done = ARRAY_PUSH(router->stops, 0) && ARRAY_PUSH(router->stops, 1) &&
                ARRAY_PUSH(router->rises, 0) && ARRAY_PUSH(router->rises, walker->body.step) &&
                (travel == 0 || ARRAY_PUSH(router->rises, travel));
    for (uint32_t cursor = 0, i;
         done && (i = box_index_next(&router->floor_index, column, &cursor)) != NO_INDEX;) {
        double range[] = {0, 1};
        if (!router_clip_to_floor(router, i, beyond, vec3_sub(edge->ends[1], edge->ends[0]),
                                  range)) {
            continue;
        }
        clv_vec3 at = vec3_lerp(edge->ends[0], edge->ends[1], (range[0] + range[1]) / 2);
        double rise = walker_rise(walker, vec3_sub(floor_point(router, i, at), at));
        clv_move move =
            way_up(router, vec3_add_scaled(at, edge->outward, -router->space.tolerance), rise);
        done = move == CLV_MOVE_FLY || (ARRAY_APPEND(router->stops, range, COUNT_OF(range)) &&
                                        (rise <= 0 || ARRAY_PUSH(router->rises, rise)));
    }
    SORT(double, router->stops.items, router->stops.count, by_leading_double);
    SORT(double, router->rises.items, router->rises.count, by_leading_double);
    return done;
}

static bool link_edge(const floor_edge *edge)
{
    clv_router *router = edge->router;
    double tolerance = router->space.tolerance,
           length = vec3_distance(edge->ends[0], edge->ends[1]);
    bool done = survey_edge(edge);
    for (size_t i = 0, start = 0; done && i < router->stops.count; i++) {
        double from = router->stops.items[start], to = router->stops.items[i], last = -HUGE_VAL;
        if ((to - from) * length < HOVER_GAPS * tolerance) {
            continue;
        }
        for (size_t k = 0; done && k < router->rises.count; k++) {
            double rise = router->rises.items[k];
            done = rise < last + tolerance || link_stretch(edge, from, to, rise);
            last = rise < last + tolerance ? last : rise;
        }
        start = i;
    }
    return done;
}

bool router_link_floor(void *context, uint32_t area)
{
    clv_router *router = context;
    winding face = floor_corners(router, area);
    bool done = true;
    for (size_t i = 0; done && i < face.count; i++) {
        clv_vec3 start = face.points[i], end = face.points[ring_next(i, face.count)];
        done = link_edge(&(floor_edge){
            router, area, {start, end}, rightward(router, start, end), router->graph.gates.count});
    }
    return done;
}
