// Running and jumping from a ledge.
//
// A flight follows the fastest jump in a straight line. A slower one could be anywhere under that,
// so each foothold that it passes over is a landing.
#include "base/hash.h"
#include "check/surveyor.h"

enum {
    DIRECTIONS = 32,
    // In cells. A flight goes on by less than the body's width, and so misses no wall.
    LONGEST_FLIGHT = 256,
    STRIDE = 3,
    // Past so many shut parts, a flight takes the others to be open.
    MOST_FLOWN_PAST = 3,
};

// The slim body and the grid each lose some of the ledge, at both ends of a jump.
#define FLIGHT_SLACK (2 * (SLIMMING + GRID_SLACK))

typedef struct flight {
    uint32_t index;
    foothold from;
    passage way;
    double low, high; // the heights at which the body may be
    uint32_t number;
} flight;

// The highest that the feet can be at a distance, for a speed.
static double ceiling_at(const surveyor *work, const foothold *from, double distance, double speed)
{
    double gravity = work->body.gravity, jump = from->is_in_air ? 0 : work->rules->jump;
    double falling = greater(
        (distance - FLIGHT_SLACK) / greater(speed, from->launch) - sqrt(2 * jump / gravity), 0);
    return from->high + jump - gravity / 2 * falling * falling;
}

// One jump from a place to a land is enough, and one from a land if a part is at either end.
static uint32_t origin_of(surveyor *work, uint32_t from, uint32_t to)
{
    bool is_firm =
        work->footholds.items[from].part == NO_INDEX && work->footholds.items[to].part == NO_INDEX;
    return is_firm ? sets_find(work->places.items, from) : land_of(work, from);
}

static void add_landing(surveyor *work, uint32_t from, uint32_t to, uint32_t fact)
{
    if (!work->footholds.items[to].is_found) {
        work->footholds.items[to].is_found = true;
        must(ARRAY_PUSH(work->queue, to));
        footholds_flood(work);
    }
    uint32_t start = origin_of(work, from, to), land = land_of(work, to);
    index_search search = {.hash = hash_mix((uint64_t)start << 32 | land, fact)};
    for (uint32_t i; (i = index_table_next(&work->flights, &search)) != NO_INDEX;) {
        const foothold_link *known = &work->links.items[i];
        if (known->fact == fact && origin_of(work, known->from, known->to) == start &&
            land_of(work, known->to) == land) {
            return;
        }
    }
    must(index_table_add(&work->flights, search.hash, (uint32_t)work->links.count));
    footholds_link(work, (foothold_link){from, to, fact, BY_JUMPING, NO_INDEX});
}

// Returns whether the flight ends here, on a floor that is about as high as its start.
static bool land(surveyor *work, flight *jump, const column *over, double height,
                 double plain_height)
{
    double step = work->rules->steps_in_air ? work->body.step : 0;
    bool ends = false;
    for (uint32_t i = over->first_foothold; i < over->first_foothold + over->foothold_count; i++) {
        foothold to = footholds_measured(work, i);
        if (to.z > height + step || to.top < jump->low || to.is_steep) {
            continue;
        }
        bool is_firm =
            to.part == NO_INDEX || (to.part == jump->from.part && to.stop == jump->from.stop);
        ends |= is_firm && to.z >= jump->from.high - work->body.step / 2 && jump->from.launch == 0;
        uint32_t target = land_of(work, i);
        // Further on, a land is no easier to come down on.
        if (work->footholds.items[target].last_flight == jump->number) {
            continue;
        }
        uint32_t fact = footholds_landing_fact(work, over, &to, clamp(jump->low, to.z, to.top),
                                               jump->way, jump->from.part);
        fact = facts_both(&work->logic->net, fact,
                          to.z > plain_height + step ? FACT_TRICKS : FACT_ALWAYS);
        if (fact != FACT_NEVER) {
            add_landing(work, jump->index, i, fact);
            work->footholds.items[land_of(work, i)].last_flight = jump->number;
        }
    }
    return ends;
}

// Takes the flight into the gap that leaves it the most room. False at a wall.
static bool pass(const surveyor *work, flight *jump, const column *over, double height)
{
    double step = work->rules->steps_in_air ? work->body.step : 0, most = -HUGE_VAL,
           low = jump->low;
    for (size_t i = 0; i < over->gap_count; i++) {
        const free_gap *room = column_gap(&work->space, over, i);
        double room_left = lesser(height + step, room->top) - greater(low, room->floor);
        if (room_left >= 0 && room_left > most) {
            most = room_left;
            jump->low = room->floor;
            jump->high = clamp(height, room->floor, room->top);
        }
    }
    if (!isfinite(jump->low) && over->foothold_count > 0) {
        jump->low = lesser(work->footholds.items[over->first_foothold].z, jump->high);
    }
    if (most < 0) {
        return false;
    }
    // A part that is in the way at the start need only have moved, which keeps the facts few.
    passage here = {.count = 0};
    column_limit_passage(&work->space, over, jump->high + step, greater(jump->low, low) + 1, &here);
    for (size_t i = 0; i < here.count; i++) {
        const part_logic *part = &work->logic->parts[here.parts[i]];
        if (here.parts[i] == jump->from.part || !(here.allowed[i] & part->possible)) {
            passage_limit(&jump->way, here.parts[i], here.allowed[i]);
        } else if (!(here.allowed[i] >> part->start & 1) && jump->way.count < MOST_FLOWN_PAST) {
            passage_limit(&jump->way, here.parts[i], ~((stop_set)1 << part->start));
        }
    }
    return true;
}

static void fly(surveyor *work, uint32_t index, clv_vec3 direction)
{
    foothold from = work->footholds.items[index];
    flight jump = {index,
                   from,
                   passage_from(&from),
                   from.z,
                   lesser(from.high + work->rules->jump, from.top),
                   ++work->flight_count};
    work->footholds.items[land_of(work, index)].last_flight = jump.number;
    grid_cell last = from.at;
    for (int distance = 1, stride = 1; distance <= LONGEST_FLIGHT; distance += stride) {
        grid_cell at =
            grid_cell_at(vec3_add_scaled(foothold_position(&from), direction, distance * CELL));
        const column *over = footholds_of(work, at);
        double highest = ceiling_at(work, &from, distance * CELL, work->rules->sprint);
        double height = highest < from.high + work->rules->jump ? lesser(highest, jump.high)
                                                                : lesser(highest, from.top);
        if (!over || height < work->space.scene->bounds.min.z - work->body.height) {
            return;
        }
        bool ends = land(work, &jump, over, height,
                         ceiling_at(work, &from, distance * CELL, work->rules->speed)) ||
                    !pass(work, &jump, over, height);
        uint32_t fact = ends ? FACT_NEVER
                        : jump.way.count == 0
                            ? FACT_ALWAYS
                            : logic_passage_fact(work->logic, &jump.way, from.part);
        if (fact == FACT_NEVER || zones_cross(work, index, last, at, fact)) {
            if (!ends || stride == 1) {
                return;
            }
            // The stride may have passed over a narrow ledge.
            distance -= stride;
            stride = 1;
            continue;
        }
        zones_touch(work, index, at, (double[]){jump.low, jump.high}, jump.high, &jump.way);
        last = at;
        stride = distance == 1 ? STRIDE : stride;
    }
}

// A place flies in each direction from its ledge that lies furthest that way, and along the axes
// from every other one too.
void fly_from_ledges(surveyor *work, const uint32_t *ledges, size_t count)
{
    for (int turn = 0; turn < DIRECTIONS; turn++) {
        clv_vec3 direction = {cos(2 * PI * turn / DIRECTIONS), sin(2 * PI * turn / DIRECTIONS), 0};
        size_t best = 0;
        for (size_t i = 1; i < count; i++) {
            grid_cell at = work->footholds.items[ledges[i]].at,
                      other = work->footholds.items[ledges[best]].at;
            best = (at.x - other.x) * direction.x + (at.y - other.y) * direction.y > 0 ? i : best;
        }
        for (size_t i = 0; i < count; i++) {
            const foothold *from = &work->footholds.items[ledges[i]];
            if (i == best || (turn % (DIRECTIONS / 4) == 0 && from->launch == 0 &&
                              ((from->at.x ^ from->at.y) & 1))) {
                fly(work, ledges[i], direction);
            }
        }
    }
}
