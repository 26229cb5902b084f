// The doors, lifts, moving floors and teleporters that a map's linedefs make.
//
// They serve a tour of the map, and do not follow the game's rules. Doors and lifts start when the
// walker approaches, whatever key or switch they need. Other floors move once, when their linedef
// is crossed or their switch is approached.
#include "formats/doom/map.h"

#define DOOR_APPROACH 80.0
#define LIFT_APPROACH 48.0
#define SWITCH_APPROACH 32.0
#define DOOR_SPEED 280.0
#define FLOOR_SPEED 140.0
#define WAIT_SECONDS 2.0

// An open door stops this far below the lowest ceiling beside it.
#define DOOR_LIP 4.0

enum {
    TELEPORT_LANDING = 14,
    // Boom's generalised linedefs, whose lowest three bits say how they are activated.
    FIRST_BOOM_LIFT = 0x3400,
    FIRST_BOOM_DOOR = 0x3800,
    END_OF_BOOM_DOORS = 0x4000,
    BOOM_BY_HAND = 6,
};

// If two actions would move the same floor or ceiling, the earlier one here wins.
typedef enum action {
    DOOR_BY_HAND,
    DOOR,
    LIFT,
    DOWN_TO_LOWEST,
    DOWN_TO_HIGHEST,
    DOWN_TO_ABOVE_HIGHEST,
    UP_TO_NEXT,
    UP_TO_CEILING,
    LOW_STAIRS,
    HIGH_STAIRS,
    TELEPORT,
    EXIT,
    NO_ACTION,
} action;

// The linedef specials of each action: Doom's that are walked over, Doom's that are used or shot,
// and Hexen's. Each list ends with 0.
static const struct {
    int16_t crossed[12], switched[18], hexen[6];
} specials[NO_ACTION] = {
    [DOOR_BY_HAND] = {{0}, {1, 26, 27, 28, 31, 32, 33, 34, 117, 118}, {0}},
    [DOOR] = {{2, 4, 86, 90, 105, 106, 108, 109},
              {29, 46, 61, 63, 99, 103, 111, 112, 114, 115, 133, 134, 135, 136, 137},
              {11, 12, 13, 202}},
    [LIFT] = {{10, 53, 87, 88, 120, 121}, {21, 62, 122, 123, 162, 181}, {60, 62, 203, 206, 207}},
    [DOWN_TO_LOWEST] = {{37, 38, 82, 84}, {23, 60, 159, 177}, {21}},
    [DOWN_TO_HIGHEST] = {{19, 83}, {45, 102}, {242}},
    [DOWN_TO_ABOVE_HIGHEST] = {{36, 98}, {70, 71}, {0}},
    [UP_TO_NEXT] = {{22, 95, 119, 128, 129, 130}, {18, 20, 47, 68, 69, 131, 132}, {25}},
    [UP_TO_CEILING] = {{5, 91}, {24, 64, 101}, {238}},
    [LOW_STAIRS] = {{8, 256}, {7, 258}, {0}},
    [HIGH_STAIRS] = {{100, 257}, {127, 259}, {0}},
    [TELEPORT] = {{39, 97, 207, 208}, {174, 195, 209, 210}, {70, 71}},
    [EXIT] = {{52, 124}, {11, 51}, {243, 244}},
};

typedef struct line_action {
    action does;
    bool is_crossed;
} line_action;

// The sectors that have one tag.
typedef struct tag_group {
    uint32_t first;
    unsigned actions_done;        // a bit for each
    uint32_t channels[NO_ACTION]; // of those that are done
} tag_group;

typedef struct landing {
    const map_thing *thing;
    uint32_t sector;
} landing;

typedef struct machinery_builder {
    const doom_map *map;
    clv_source *source;
    const floor_plan *plan;
    double *travels;                  // two for each sector
    uint32_t *first_side, *next_side; // a list for each sector
    uint32_t *next_tagged;
    GHashTable *groups;
    ARRAY(landing) landings;
    clv_error *error;
} machinery_builder;

static bool is_listed(double special, const int16_t *list)
{
    while (*list != 0 && *list != special) {
        list++;
    }
    return *list != 0;
}

static line_action action_of(const doom_map *map, const map_linedef *line)
{
    double special = line->special;
    bool is_hexen = map->has_hexen_specials;
    if (!is_hexen && special >= FIRST_BOOM_LIFT && special < END_OF_BOOM_DOORS) {
        bool by_hand = fmod(special, 8) >= BOOM_BY_HAND;
        return (line_action){special < FIRST_BOOM_DOOR ? LIFT
                             : by_hand                 ? DOOR_BY_HAND
                                                       : DOOR,
                             false};
    }
    for (action does = 0; special != 0 && does < NO_ACTION; does++) {
        if (is_hexen && is_listed(special, specials[does].hexen)) {
            return (line_action){does == DOOR && line->arguments[0] == 0 ? DOOR_BY_HAND : does,
                                 does == TELEPORT && line->sides[1] >= 0};
        }
        bool is_crossed = is_listed(special, specials[does].crossed);
        if (!is_hexen && (is_crossed || is_listed(special, specials[does].switched))) {
            return (line_action){does, is_crossed};
        }
    }
    return (line_action){NO_ACTION, false};
}

#define FOR_EACH_SIDE(work, sector, side)                                                          \
    for (uint32_t side = (work)->first_side[sector]; (side) != NO_INDEX;                           \
         (side) = (work)->next_side[side])

static double height_of(const machinery_builder *work, uint32_t sector, int which)
{
    return work->map->sectors.items[sector].flats[which].height;
}

// The range of the neighbours' floors or ceilings that are above `least`. If there are none,
// `lowest` is above `highest`.
typedef struct height_span {
    double lowest, highest;
} height_span;

static height_span heights_beside(const machinery_builder *work, uint32_t sector, int which,
                                  double least)
{
    height_span found = {HUGE_VAL, -HUGE_VAL};
    FOR_EACH_SIDE(work, sector, side)
    {
        uint32_t other = plan_sidedef(work->plan, side ^ 1)->sector;
        if (other != NO_INDEX && other != sector && height_of(work, other, which) > least) {
            double height = height_of(work, other, which);
            found = (height_span){lesser(found.lowest, height), greater(found.highest, height)};
        }
    }
    return found;
}

// How far the action raises the floor or, for a door, the ceiling. It is 0 if that would move the
// wrong way.
static double travel_of(const machinery_builder *work, uint32_t sector, action does)
{
    double ground = height_of(work, sector, FLOOR), top = height_of(work, sector, CEILING);
    double lowest_ceiling = heights_beside(work, sector, CEILING, -HUGE_VAL).lowest;
    height_span floors =
        heights_beside(work, sector, FLOOR, does == UP_TO_NEXT ? ground : -HUGE_VAL);
    switch (floors.lowest <= floors.highest ? does : NO_ACTION) {
    case DOOR_BY_HAND:
    case DOOR:
        return greater(lowest_ceiling - DOOR_LIP - top, 0);
    case LIFT:
    case DOWN_TO_LOWEST:
        return lesser(floors.lowest - ground, 0);
    case DOWN_TO_HIGHEST:
        return lesser(floors.highest - ground, 0);
    case DOWN_TO_ABOVE_HIGHEST:
        return lesser(floors.highest + 8 - ground, 0);
    case UP_TO_NEXT:
        return greater(lesser(floors.lowest, top) - ground, 0);
    case UP_TO_CEILING:
        return greater(lesser(lowest_ceiling, top) - ground, 0);
    default:
        return 0;
    }
}

static clv_box zone_round(const machinery_builder *work, uint32_t sector, double travel,
                          double reach)
{
    clv_box zone = box_empty();
    FOR_EACH_SIDE(work, sector, side)
    {
        const plan_point *ends = work->plan->lines.items[side / 2].ends;
        double ground = height_of(work, sector, FLOOR);
        zone = box_with_point(box_with_point(zone, plan_at(ends[0], ground)),
                              plan_at(ends[1], ground + travel));
    }
    return box_grown(zone, reach);
}

// Sets `channel` to the new machine's own if it is NO_INDEX, and always for a door. A floor or
// ceiling that slopes or already moves is left alone.
static bool add_machine(machinery_builder *work, uint32_t sector, action does, double travel,
                        uint32_t *channel)
{
    bool is_door = does <= DOOR;
    double *taken = &work->travels[2 * (size_t)sector + is_door];
    if (*taken != 0 || travel == 0 || plan_is_sloped(work->plan->sectors.items[sector].flats)) {
        return true;
    }
    *taken = travel;
    if (is_door || *channel == NO_INDEX) {
        *channel = (uint32_t)work->source->machinery.machines.count;
    }
    machine made = {.kind = is_door ? MACHINE_CEILING : MACHINE_FLOOR,
                    .index = sector,
                    .channel = *channel,
                    .habit = is_door        ? CLV_HABIT_DOOR
                             : does == LIFT ? CLV_HABIT_SHUTTLE
                                            : CLV_HABIT_ONCE,
                    .far.z = travel,
                    .seconds = fabs(travel) / (is_door ? DOOR_SPEED : FLOOR_SPEED),
                    .wait = WAIT_SECONDS};
    clv_box zone = zone_round(work, sector, travel, is_door ? DOOR_APPROACH : LIFT_APPROACH);
    return source_add_machine(work->source, made, work->error) &&
           (does > LIFT ||
            source_add_trigger(work->source, trigger_in_box(zone, *channel), work->error));
}

// Builds stairs as the game does: each step lies behind a linedef of the step before, and has the
// same floor texture.
static bool add_stairs(machinery_builder *work, uint32_t sector, action does, uint32_t *channel)
{
    const map_sector *sectors = work->map->sectors.items;
    double height = height_of(work, sector, FLOOR);
    bool done = true;
    while (done && sector != NO_INDEX && work->travels[2 * (size_t)sector] == 0) {
        height += does == LOW_STAIRS ? 8 : 16;
        done = add_machine(work, sector, does, height - height_of(work, sector, FLOOR), channel);
        uint32_t next = NO_INDEX;
        FOR_EACH_SIDE(work, sector, side)
        {
            uint32_t other = plan_sidedef(work->plan, side ^ 1)->sector;
            if (next == NO_INDEX && side % 2 == 0 && other != NO_INDEX &&
                work->travels[2 * (size_t)other] == 0 &&
                sectors[other].flats[FLOOR].texture == sectors[sector].flats[FLOOR].texture) {
                next = other;
            }
        }
        sector = work->travels[2 * (size_t)sector] != 0 ? next : NO_INDEX;
    }
    return done;
}

static bool move_group(machinery_builder *work, tag_group *group, action does)
{
    if (group->actions_done & 1U << does) {
        return true;
    }
    group->actions_done |= 1U << does;
    uint32_t *channel = &group->channels[does];
    *channel = NO_INDEX;
    bool done = true;
    for (uint32_t at = group->first; done && at != NO_INDEX; at = work->next_tagged[at]) {
        done = does >= LOW_STAIRS ? add_stairs(work, at, does, channel)
                                  : add_machine(work, at, does, travel_of(work, at, does), channel);
    }
    return done;
}

// Tests whether the thing is in the sector by the even-odd rule.
static bool sector_holds(const machinery_builder *work, uint32_t sector, const map_thing *thing)
{
    bool is_inside = false;
    FOR_EACH_SIDE(work, sector, side)
    {
        const plan_point *ends = work->plan->lines.items[side / 2].ends;
        is_inside ^=
            (ends[0].y > thing->y) != (ends[1].y > thing->y) &&
            plan_lerp(ends[0], ends[1], (thing->y - ends[0].y) / (ends[1].y - ends[0].y)).x >
                thing->x;
    }
    return is_inside;
}

static bool find_landings(machinery_builder *work)
{
    const doom_map *map = work->map;
    bool done = true;
    for (size_t i = 0; i < map->things.count; i++) {
        const map_thing *thing = &map->things.items[i];
        for (uint32_t k = 0; done && thing->type == TELEPORT_LANDING && k < map->sectors.count;
             k++) {
            done = !sector_holds(work, k, thing) || ARRAY_PUSH(work->landings, (landing){thing, k});
        }
    }
    return done;
}

// Doom's numbering names the landing's sector by its tag. Hexen's may name the landing itself.
static void aim_teleporter(const machinery_builder *work, const map_linedef *line, trigger *made)
{
    const doom_map *map = work->map;
    double id = map->has_hexen_specials ? line->arguments[0] : 0;
    double tag = line->arguments[map->has_hexen_specials];
    for (size_t i = 0; made->effect == CLV_EFFECT_NONE && i < work->landings.count; i++) {
        landing at = work->landings.items[i];
        if (id != 0 ? at.thing->id == id : tag != 0 && map->sectors.items[at.sector].id == tag) {
            plan_point spot = {at.thing->x, at.thing->y};
            made->effect = CLV_EFFECT_TELEPORT;
            made->vector =
                plan_at(spot, plan_height(work->plan->sectors.items[at.sector].flats, spot));
            made->heading = vec3_rotate(vec3_axis(0), vec3_axis(2), radians(at.thing->degrees));
        }
    }
}

static bool add_trigger(machinery_builder *work, size_t index, line_action found, uint32_t channel)
{
    const linedef *line = &work->plan->lines.items[index];
    trigger made = {.ends = {plan_at(line->ends[0], -LIMIT_PLAN_NUMBER),
                             plan_at(line->ends[1], LIMIT_PLAN_NUMBER)},
                    .is_line = true,
                    .channel = channel};
    if (!found.is_crossed) {
        made = trigger_in_box(box_grown(box_of_points(made.ends, 2), SWITCH_APPROACH), channel);
    }
    g_snprintf(made.name, sizeof made.name, "line %zu (%s)", index,
               found.does == EXIT       ? "exit"
               : found.does == TELEPORT ? "teleporter"
                                        : "moves a floor");
    if (found.does == TELEPORT) {
        aim_teleporter(work, &work->map->lines.items[index], &made);
    }
    return source_add_trigger(work->source, made, work->error);
}

static bool follow_line(machinery_builder *work, size_t index, line_action found)
{
    const sidedef *sides = work->plan->lines.items[index].sides;
    uint32_t channel = NO_INDEX, behind = sides[1].sector;
    if (sides[0].sector == NO_INDEX) {
        return true;
    }
    if (found.does == DOOR_BY_HAND) {
        return behind == NO_INDEX ||
               add_machine(work, behind, DOOR, travel_of(work, behind, DOOR), &channel);
    }
    if (found.does >= TELEPORT) {
        return add_trigger(work, index, found, NO_INDEX);
    }
    tag_group *group =
        g_hash_table_lookup(work->groups, &work->map->lines.items[index].arguments[0]);
    return !group || (move_group(work, group, found.does) &&
                      (found.does <= LIFT || group->channels[found.does] == NO_INDEX ||
                       add_trigger(work, index, found, group->channels[found.does])));
}

static void make_lists(machinery_builder *work)
{
    for (uint32_t i = (uint32_t)work->plan->sectors.count; i-- > 0;) {
        double *tag = &work->map->sectors.items[i].id;
        work->first_side[i] = NO_INDEX;
        tag_group *group = *tag != 0 ? g_hash_table_lookup(work->groups, tag) : NULL;
        work->next_tagged[i] = group ? group->first : NO_INDEX;
        if (group) {
            group->first = i;
        } else if (*tag != 0) {
            g_hash_table_insert(work->groups, tag,
                                g_memdup2(&(tag_group){.first = i}, sizeof *group));
        }
    }
    for (uint32_t side = 2 * (uint32_t)work->plan->lines.count; side-- > 0;) {
        uint32_t sector = plan_sidedef(work->plan, side)->sector;
        if (sector != NO_INDEX) {
            work->next_side[side] = work->first_side[sector];
            work->first_side[sector] = side;
        }
    }
}

bool map_add_machinery(const doom_map *map, clv_source *source, double *travels, clv_error *error)
{
    source->machinery.body = (clv_body){.height = 56,
                                        .width = 32,
                                        .eye = 41,
                                        .step = 24,
                                        .speed = 240,
                                        .jump = 32,
                                        .gravity = 1225};
    g_autofree uint32_t *first_side = g_new(uint32_t, map->sectors.count);
    g_autofree uint32_t *next_side = g_new(uint32_t, 2 * map->lines.count);
    g_autofree uint32_t *next_tagged = g_new(uint32_t, map->sectors.count);
    g_autofree line_action *actions = g_new(line_action, map->lines.count);
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(g_double_hash, g_double_equal, NULL, g_free);
    machinery_builder work = {map,         source, source->plans.items, NULL, first_side, next_side,
                              next_tagged, groups, .error = error};
    work.travels = travels;
    make_lists(&work);
    for (size_t i = 0; i < map->lines.count; i++) {
        actions[i] = action_of(map, &map->lines.items[i]);
        const map_linedef *line = &map->lines.items[i];
        source->plans.items->lines.items[i].is_passable =
            !(line->blocks || line->blocks_players || line->blocks_all || line->sheet_is_solid);
    }
    bool done = find_landings(&work) || FAIL_MEMORY(error);
    for (action does = 0; does < NO_ACTION; does++) {
        for (size_t i = 0; done && i < map->lines.count; i++) {
            done = actions[i].does != does || follow_line(&work, i, actions[i]);
        }
    }
    ARRAY_FREE(work.landings);
    return done;
}
