// Footholds, and the steps, drops and rides between them.
#include "check/surveyor.h"

// A swimmer gets out over an edge this much higher than a jump from the surface.
#define WATER_JUMP 16.0

// A drop of less than this share of a step is no ledge to run off.
#define LEDGE_SHARE 0.5

// Tops within this of a gap's floor are level with it.
#define FLOOR_MARGIN 0.05F

static uint32_t add_foothold(surveyor *work, foothold added)
{
    uint32_t index = (uint32_t)work->footholds.count;
    must(ARRAY_PUSH(work->footholds, added) && ARRAY_PUSH(work->lands, index) &&
         ARRAY_PUSH(work->places, index));
    return index;
}

// Keeps the column's footholds in rising order.
static void add_to_column(surveyor *work, column *within, const free_gap *room, foothold added)
{
    passage way = passage_from(&added);
    column_limit_passage(&work->space, within, added.z, added.z, &way);
    added.fact = logic_passage_fact(work->logic, &way, NO_INDEX);
    if (added.fact == FACT_NEVER || within->foothold_count == UINT16_MAX) {
        return;
    }
    bool swims = added.z + work->climb >= room->swims[0] && added.z <= room->swims[1];
    added.high = swims ? room->swims[1] : added.z;
    added.launch = swims ? room->launch : 0;
    added.is_harmful = swims && room->is_harmful;
    added.is_steep &= !swims;
    added.top = room->top;
    added.squeeze = NO_INDEX;
    foothold *all = work->footholds.items;
    for (size_t i = within->first_foothold; added.part != NO_INDEX && i < work->footholds.count;
         i++) {
        if (all[i].part == added.part && all[i].stop == added.stop && all[i].z == added.z) {
            return;
        }
    }
    size_t at = add_foothold(work, added);
    for (all = work->footholds.items; at > within->first_foothold && all[at - 1].z > added.z;
         at--) {
        SWAP(foothold, all[at], all[at - 1]);
    }
    within->foothold_count++;
}

void footholds_add_column(surveyor *work, column *found, grid_cell at)
{
    found->has_footholds = true;
    found->first_foothold = (uint32_t)work->footholds.count;
    for (size_t i = 0; i < found->gap_count; i++) {
        const free_gap *room = column_gap(&work->space, found, i);
        if (isfinite(room->floor)) {
            add_to_column(work, found, room,
                          (foothold){at, room->floor, .part = NO_INDEX, .is_steep = room->is_steep,
                                     .has_rungs = room->has_rungs});
        }
        if (room->swims[0] <= room->swims[1] && room->swims[0] > room->floor + work->climb) {
            add_to_column(work, found, room, (foothold){at, room->swims[0], .part = NO_INDEX});
        }
        for (size_t k = 0; k < found->span_count; k++) {
            const part_span *span = &work->space.spans.items[found->first_span + k];
            if (span->high >= room->floor - FLOOR_MARGIN && span->high <= room->top &&
                isfinite(span->high)) {
                add_to_column(work, found, room,
                              (foothold){at, span->high, .part = span->part, .stop = span->stop,
                                         .is_steep = span->is_steep});
            }
        }
    }
}

// In a floor plan the body arrives on the floor, wherever that now is.
uint32_t footholds_add_arrival(surveyor *work, clv_vec3 feet)
{
    foothold made = {.part = NO_INDEX, .is_in_air = true};
    double least = HUGE_VAL;
    for (int i = 0; i < 25; i++) {
        grid_cell at = grid_cell_at(feet);
        at = (grid_cell){at.x + i % 5 - 2, at.y + i / 5 - 2};
        const column *near = footholds_of(work, at);
        for (size_t k = 0; near && k < near->gap_count; k++) {
            const free_gap *room = column_gap(&work->space, near, k);
            clv_vec3 point = grid_position(at, clamp(feet.z, room->floor, room->top));
            // A column beside the point may be in a door that the body itself is clear of.
            passage way = {.count = 0};
            column_limit_passage(&work->space, near, point.z, point.z, &way);
            double distance =
                vec3_distance(point, feet) +
                (logic_passage_fact(work->logic, &way, NO_INDEX) == FACT_ALWAYS ? 0
                                                                                : work->body.width);
            if (distance < least &&
                (field_is_plan(&work->space) || fabs(point.z - feet.z) <= work->body.height / 2)) {
                least = distance;
                made.at = at;
                made.z = made.high = (float)point.z;
                made.top = room->top;
            }
        }
    }
    return least < HUGE_VAL ? add_foothold(work, made) : NO_INDEX;
}

uint32_t footholds_landing_fact(surveyor *work, const column *within, const foothold *to,
                                double height, passage way, uint32_t stood_on)
{
    if (to->part != NO_INDEX) {
        passage_limit(&way, to->part, (stop_set)1 << to->stop);
    }
    column_limit_passage(&work->space, within, to->z, height, &way);
    return way.count == 0 ? to->squeeze
                          : facts_both(&work->logic->net, to->squeeze,
                                       logic_passage_fact(work->logic, &way, stood_on));
}

static void discover(surveyor *work, uint32_t index)
{
    if (!work->footholds.items[index].is_found) {
        work->footholds.items[index].is_found = true;
        must(ARRAY_PUSH(work->queue, index));
    }
}

void footholds_link(surveyor *work, foothold_link added)
{
    must(ARRAY_PUSH(work->links, added));
    discover(work, added.to);
}

static double reach_of(const surveyor *work, const foothold *from)
{
    return from->is_steep ? from->z
                          : from->high + work->climb + (from->high > from->z ? WATER_JUMP : 0);
}

// Whether the body gets from one floor to the next by steps that are too narrow for the grid.
static bool climbs_rungs(surveyor *work, const foothold *from, const foothold *to)
{
    field *space = &work->space;
    size_t gap_count = space->gaps.count, span_count = space->spans.count;
    const tile *within = field_tile(space, to->at, true);
    double height = from->z;
    bool goes_on = true;
    for (int i = 1; goes_on && i < CELL; i++) {
        clv_vec3 point = vec3_lerp(foothold_position(from), foothold_position(to), i / CELL);
        column between = field_probe(space, within, (plan_point){point.x, point.y});
        const free_gap *room = column_gap_holding(space, &between, height + work->climb, height);
        for (size_t k = 0; room && k < between.gap_count; k++) {
            const free_gap *higher = column_gap(space, &between, k);
            room = higher->floor <= height + work->climb && higher->top >= height ? higher : room;
        }
        goes_on = room && !room->is_steep;
        height = goes_on ? room->floor : height;
        space->gaps.count = gap_count;
        space->spans.count = span_count;
    }
    return goes_on && to->z <= height + work->climb;
}

static bool can_enter(surveyor *work, const foothold *from, const foothold *to)
{
    double height = greater(from->z, to->z);
    return height <= lesser(from->top, to->top) &&
           (to->z <= reach_of(work, from) ||
            (from->is_steep && !to->is_steep && to->z <= from->z + work->body.step) ||
            (to->has_rungs && !to->is_steep && !from->is_steep && climbs_rungs(work, from, to)));
}

static bool is_one_land(const surveyor *work, const foothold *a, const foothold *b)
{
    return a->part == b->part && a->stop == b->stop && a->fact == b->fact && !a->is_steep &&
           !b->is_steep && !a->is_in_air && a->is_harmful == b->is_harmful &&
           b->z <= a->high + work->body.step && a->z <= b->high + work->body.step;
}

static void link_or_join(surveyor *work, uint32_t from, uint32_t to, uint32_t fact, bool may_join)
{
    const foothold *a = &work->footholds.items[from], *b = &work->footholds.items[to];
    if (may_join && is_one_land(work, a, b)) {
        sets_join(work->lands.items, from, to);
        if (grid_share_tile(a->at, b->at)) {
            sets_join(work->places.items, from, to);
            discover(work, to);
            return;
        }
    }
    footholds_link(work, (foothold_link){from, to, fact,
                                         b->z > a->high + work->body.step ? BY_JUMPING : BY_WALKING,
                                         NO_INDEX});
}

// Most steps stay on one still, level floor, inside a tile where nothing is set off. Returns false
// for any other.
static bool step_plainly(surveyor *work, uint32_t index, const column *own, const column *next,
                         grid_cell at)
{
    const foothold *from = &work->footholds.items[index];
    if (!next || !own->is_plain || !next->is_plain || next->span_count > 0 ||
        next->foothold_count != 1 || from->fact != FACT_ALWAYS || !grid_share_tile(from->at, at) ||
        field_tile(&work->space, at, false)->zones.count > 0 ||
        footholds_measured(work, next->first_foothold).fact != FACT_ALWAYS) {
        return false;
    }
    if (work->places.items[index] != work->places.items[next->first_foothold]) {
        sets_join(work->lands.items, index, next->first_foothold);
        sets_join(work->places.items, index, next->first_foothold);
    }
    discover(work, next->first_foothold);
    return true;
}

// Tries each foothold of the next column, from the top down to the first that stands still under
// the body. Returns whether the body finds a floor there at about its own height.
static bool step_to(surveyor *work, uint32_t index, const column *own, grid_cell at)
{
    const column *next = footholds_of(work, at);
    if (step_plainly(work, index, own, next, at)) {
        return true;
    }
    foothold from = work->footholds.items[index];
    bool is_held = !next || !column_gap_holding(&work->space, next, from.high, from.z);
    for (uint32_t i = next ? next->first_foothold + next->foothold_count : 0;
         next && i-- > next->first_foothold;) {
        foothold to = footholds_measured(work, i);
        if ((to.part == from.part && to.stop != from.stop) || !can_enter(work, &from, &to)) {
            continue;
        }
        double height = greater(from.z, to.z);
        passage way = passage_from(&from);
        column_limit_passage(&work->space, own, from.z, height, &way);
        uint32_t fact = footholds_landing_fact(work, next, &to, height, way, from.part);
        if (fact != FACT_NEVER && !zones_cross(work, index, from.at, at, fact)) {
            // The way back must be the same, and so cross no teleporter.
            bool may_join = (fact == FACT_ALWAYS || fact == to.fact) &&
                            !zones_cross(work, NO_INDEX, at, from.at, fact);
            link_or_join(work, index, i, fact, may_join);
            if (to.z < from.z - work->body.step) {
                zones_touch(work, index, at, (double[]){to.z, height}, height, &way);
            }
        }
        if (to.part == NO_INDEX || to.part == from.part) {
            is_held |= !to.is_steep && to.z <= from.z + work->body.step &&
                       to.high >= from.z - LEDGE_SHARE * work->body.step;
            if (to.z <= from.z) {
                break;
            }
        }
    }
    return is_held;
}

// The body falls from the air, or when its part goes from under it. It swims up to what is above.
static void move_in_column(surveyor *work, uint32_t index, const column *own)
{
    foothold from = work->footholds.items[index];
    double reach = !from.is_in_air               ? reach_of(work, &from)
                   : field_is_plan(&work->space) ? HUGE_VAL
                                                 : from.z + work->body.step;
    for (uint32_t i = own->first_foothold; i < own->first_foothold + own->foothold_count; i++) {
        foothold to = footholds_measured(work, i);
        if (i == index || to.top != from.top || to.z > reach ||
            (to.part == from.part && to.part != NO_INDEX)) {
            continue;
        }
        passage way = {.count = 0};
        double height =
            from.is_in_air && field_is_plan(&work->space) ? to.z : greater(from.z, to.z);
        uint32_t fact = footholds_landing_fact(work, own, &to, height, way, NO_INDEX);
        if (fact != FACT_NEVER && (from.is_in_air || to.z <= from.z || to.part == NO_INDEX)) {
            footholds_link(work, (foothold_link){index, i, fact, BY_WALKING, NO_INDEX});
            zones_touch(work, index, from.at, (double[]){to.z, height}, height, &way);
        }
    }
}

static void ride(surveyor *work, uint32_t index, int way)
{
    foothold from = work->footholds.items[index];
    const part_logic *part = &work->logic->parts[from.part];
    unsigned stop = way ? from.stop + 1U : from.stop - 1U;
    if (stop >= part->stop_count) {
        return;
    }
    const part_stop *here = logic_stop(work->logic, from.part, from.stop),
                    *there = logic_stop(work->logic, from.part, stop);
    clv_vec3 arrival = vec3_add(foothold_position(&from), vec3_sub(there->offset, here->offset));
    const column *next = footholds_of(work, grid_cell_at(arrival));
    for (uint32_t i = 0; next && i < next->foothold_count; i++) {
        foothold to = footholds_measured(work, next->first_foothold + i);
        // It does not carry the body through a floor.
        if (to.part == from.part && to.stop == stop && fabs(to.z - arrival.z) <= work->body.step &&
            from.z <= to.top + CELL && to.z <= from.top + CELL) {
            footholds_link(
                work, (foothold_link){index, next->first_foothold + i,
                                      facts_both(&work->logic->net, here->can_go[way], to.fact),
                                      BY_RIDING, NO_INDEX});
        }
    }
}

static void expand(surveyor *work, uint32_t index)
{
    static const grid_cell sides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    foothold from = work->footholds.items[index];
    const column *own = footholds_of(work, from.at);
    bool is_sample = ((from.at.x | from.at.y) & 1) == 0;
    if (from.is_in_air || (own->foothold_count > 1 && ((from.at.x | from.at.y) & 3) == 0)) {
        move_in_column(work, index, own);
    }
    bool is_ledge = from.launch > 0 || (from.is_in_air && !field_is_plan(&work->space));
    for (size_t i = 0; !from.is_in_air && i < COUNT_OF(sides); i++) {
        is_ledge |= !step_to(work, index, own,
                             (grid_cell){from.at.x + sides[i].x, from.at.y + sides[i].y}) &&
                    !from.is_steep;
    }
    // A part's whole top moves as one, so some of its columns stand for the rest.
    for (int forward = 0; from.part != NO_INDEX && (is_sample || is_ledge) && forward < 2;
         forward++) {
        ride(work, index, forward);
    }
    double top = lesser(from.high + (from.is_steep ? 0 : work->rules->jump), from.top);
    passage way = passage_from(&from);
    zones_touch(work, index, from.at, (double[]){from.z, top}, from.z, &way);
    is_ledge &=
        from.part == NO_INDEX || logic_stop(work->logic, from.part, from.stop)->is_jumped_from;
    must(!is_ledge || ARRAY_PUSH(work->ledges, index));
}

void footholds_flood(surveyor *work)
{
    while (work->queue.count > 0) {
        expand(work, ARRAY_POP(work->queue));
    }
}
