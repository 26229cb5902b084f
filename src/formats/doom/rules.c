// The rules that a map's linedefs make.
#include "formats/doom/rules.h"

#include "base/sort.h"
#include "formats/doom/thing_traits.h"

// A teleporter that leads to a linedef puts the body this far from it.
#define LANDING_OFFSET 8.0

// What a floor rises by if none of its lower textures is known.
#define USUAL_TEXTURE_HEIGHT 64

// In units a second. A player who runs forwards and sideways at once is faster.
#define RUNNING_SPEED 583.0
#define STRAFE_RUNNING_SPEED 747.0
#define USE_RANGE 64.0

static uint32_t last_rule(const rule_builder *work)
{
    return (uint32_t)work->rules->all.count - 1;
}

static bool has_room(const rule_builder *work)
{
    return work->rules->effects.count <= LIMIT_RULE_EFFECTS;
}

static uint32_t part_of(rule_builder *work, uint32_t sector, int flat, action_kind kind)
{
    game_rules *rules = work->rules;
    uint32_t *part = &work->parts[2 * (size_t)sector + (size_t)flat];
    if (*part == NO_INDEX) {
        *part = (uint32_t)rules->parts.count;
        moving_part made = {kind == MOVES_DOOR   ? "door"
                            : kind == MOVES_LIFT ? "lift"
                            : flat == FLOOR      ? "floor"
                                                 : "ceiling",
                            sector_object(sector),
                            .bounds = lookup_sector_bounds(work->lookup, sector)};
        machine shape = {flat == FLOOR ? MACHINE_FLOOR : MACHINE_CEILING, .index = sector};
        must(ARRAY_PUSH(rules->parts, made) && ARRAY_PUSH(rules->machinery.machines, shape));
    }
    return *part;
}

static void move_flat(rule_builder *work, uint32_t sector, action_kind kind, part_motion motion)
{
    int flat = kind == MOVES_DOOR || kind == MOVES_CEILING ? CEILING : FLOOR;
    if (work->lookup->first_side[sector] != NO_INDEX) {
        must(rules_add_effect(
            work->rules,
            (rule_effect){EFFECT_MOVE, part_of(work, sector, flat, kind), .motion = motion}));
    }
}

static void move_floor_to(rule_builder *work, uint32_t sector, double height, part_motion motion)
{
    motion.amount = height - lookup_height(work->lookup, sector, FLOOR);
    move_flat(work, sector, MOVES_FLOOR, motion);
}

// Each step lies behind a linedef of the step before, and has the same floor texture.
static void build_stairs(rule_builder *work, uint32_t sector, const line_action *action)
{
    const map_sector *sectors = work->map->sectors.items;
    double height = sectors[sector].flats[FLOOR].height;
    while (sector != NO_INDEX && work->stair_of[sector] != last_rule(work)) {
        work->stair_of[sector] = last_rule(work);
        height += action->motion.amount;
        move_floor_to(work, sector, height, action->motion);
        uint32_t next = NO_INDEX;
        FOR_EACH_SIDE (work->lookup, sector, side) {
            uint32_t other = lookup_sector_of(work->lookup, side ^ 1);
            if (next == NO_INDEX && side % 2 == 0 && other != NO_INDEX &&
                work->stair_of[other] != last_rule(work) &&
                (action->ignores_flats ||
                 sectors[other].flats[FLOOR].texture == sectors[sector].flats[FLOOR].texture)) {
                next = other;
            }
        }
        sector = next;
    }
}

// A pillar and the pool round it both go to the floor that lies round the pool.
static void lower_donut(rule_builder *work, uint32_t pillar, part_motion motion)
{
    const map_lookup *lookup = work->lookup;
    uint32_t first = lookup->first_side[pillar];
    uint32_t pool = first == NO_INDEX ? NO_INDEX : lookup_sector_of(lookup, first ^ 1);
    if (pool == NO_INDEX) {
        return;
    }
    FOR_EACH_SIDE (lookup, pool, side) {
        uint32_t outer = lookup_sector_of(lookup, side | 1);
        if (outer != NO_INDEX && outer != pillar) {
            move_floor_to(work, pool, lookup_height(lookup, outer, FLOOR), motion);
            move_floor_to(work, pillar, lookup_height(lookup, outer, FLOOR), motion);
            return;
        }
    }
}

static int shortest_lower_texture(const rule_builder *work, uint32_t sector)
{
    int least = INT_MAX;
    FOR_EACH_SIDE (work->lookup, sector, side) {
        for (int k = 0; k < 2 && lookup_sector_of(work->lookup, side ^ 1) != NO_INDEX; k++) {
            const char *name =
                map_side_of(work->map, &work->map->lines.items[side / 2], k)->textures[LOWER];
            int height = name ? picture_cache_texture_height(work->pictures, name) : 0;
            least = height > 0 ? MIN(least, height) : least;
        }
    }
    return least < INT_MAX ? least : USUAL_TEXTURE_HEIGHT;
}

static void act_on_sector(rule_builder *work, uint32_t sector, const line_action *action)
{
    part_motion motion = action->motion;
    if (action->kind == BUILDS_STAIRS) {
        build_stairs(work, sector, action);
    } else if (action->kind == LOWERS_DONUT) {
        lower_donut(work, sector, motion);
    } else if (action->kind == RAISES_BY_TEXTURE) {
        motion.amount = motion.direction * shortest_lower_texture(work, sector);
        move_flat(work, sector, MOVES_FLOOR, motion);
    } else if (action->kind >= MOVES_DOOR) {
        move_flat(work, sector, action->kind, motion);
    }
}

size_t rules_act_on_tag(rule_builder *work, const line_action *action)
{
    size_t count = 0;
    FOR_EACH_TAGGED (work->sector_tags, action->tag, at) {
        if (!has_room(work) || (count > 0 && action->kind < MOVES_DOOR)) {
            break;
        }
        act_on_sector(work, at->index, action);
        count++;
    }
    return count;
}

void rules_add_line(rule_builder *work, uint32_t line)
{
    const plan_point *ends = work->lookup->plan->lines.items[line].ends;
    trigger made = {
        .ends = {plan_at(ends[0], -LIMIT_PLAN_NUMBER), plan_at(ends[1], LIMIT_PLAN_NUMBER)},
        .is_line = true,
        .channel = last_rule(work)};
    g_snprintf(made.name, sizeof made.name, "line %u (%s)", line,
               work->rules->all.items[made.channel].name);
    must(ARRAY_PUSH(work->rules->machinery.triggers, made));
}

// Doom's numbering names the landing's sector by its tag. Hexen's may name the landing itself.
static const landing *landing_of(const rule_builder *work, const line_action *action,
                                 bool of_any_skill)
{
    const doom_map *map = work->map;
    for (size_t i = 0; i < work->landings.count; i++) {
        const landing *at = &work->landings.items[i];
        if (!of_any_skill && !map_has_thing(map, &map->things.items[at->thing])) {
            continue;
        }
        if (action->landing_id != 0
                ? map->things.items[at->thing].id == action->landing_id
                : action->tag != 0 && map->sectors.items[at->sector].id == action->tag) {
            return at;
        }
    }
    return NULL;
}

static void aim_teleporter(const rule_builder *work, const landing *at, trigger *made)
{
    const map_thing *thing = &work->map->things.items[at->thing];
    plan_point spot = {thing->x, thing->y};
    made->effect = CLV_EFFECT_TELEPORT;
    made->vector =
        plan_at(spot, plan_height(work->lookup->plan->sectors.items[at->sector].flats, spot));
    made->heading = vec3_rotate(vec3_axis(0), vec3_axis(2), radians(thing->degrees));
}

static const char *name_of(const line_action *action)
{
    return action->kind == EXITS            ? "exit"
           : action->kind == EXITS_SECRETLY ? "secret exit"
           : action->kind == TELEPORTS      ? "teleporter"
           : action->kind == DOES_UNKNOWN   ? "a special that is not modelled"
           : action->is_by_hand             ? (action->kind == MOVES_DOOR ? "door" : "wall")
           : action->cause == CAUSE_TOUCH   ? "trigger"
                                            : "switch";
}

// Whether the line borders all the sectors that the last rule moves.
static bool is_beside_its_parts(const rule_builder *work, const linedef *line)
{
    const game_rule *last = &work->rules->all.items[last_rule(work)];
    for (size_t i = 0; i < last->effect_count; i++) {
        uint32_t part = rule_effect_at(work->rules, last, i)->target;
        uint32_t sector = work->rules->machinery.machines.items[part].index;
        if (sector != line->sides[0].sector && sector != line->sides[1].sector) {
            return false;
        }
    }
    return true;
}

// The body comes out by the middle of the first such linedef.
static bool aim_at_line(const rule_builder *work, const linedef *own, const line_action *action)
{
    const linedef *lines = work->lookup->plan->lines.items;
    for (uint32_t i = 0; action->tag != 0 && i < work->map->lines.count; i++) {
        if (&lines[i] != own && work->map->lines.items[i].id == action->tag &&
            lines[i].sides[0].sector != NO_INDEX && lines[i].sides[1].sector != NO_INDEX) {
            const machine_set *set = &work->rules->machinery;
            trigger *made = &set->triggers.items[set->triggers.count - 1];
            uint32_t side = 2 * i + action->lands_behind;
            made->effect = CLV_EFFECT_TELEPORT;
            made->heading = lookup_side_normal(work->lookup, side);
            made->vector = vec3_add_scaled(lookup_side_point(work->lookup, side), made->heading,
                                           LANDING_OFFSET);
            made->vector.z =
                lookup_height(work->lookup, lookup_sector_of(work->lookup, side), FLOOR);
            return true;
        }
    }
    return false;
}

// Adds the action's effects. Returns what it lacks, or NULL.
static const char *add_effects(rule_builder *work, const linedef *line, const line_action *action)
{
    if (action->lands_at_line) {
        return aim_at_line(work, line, action) ? NULL : "no other two-sided linedef has its tag";
    }
    if (action->kind == TELEPORTS || action->kind == TELEPORTS_MONSTERS) {
        // A tour takes a landing of any skill, and one that is only for others is meant so.
        const landing *at = landing_of(work, action, !work->problems);
        if (at && action->kind == TELEPORTS) {
            const machine_set *set = &work->rules->machinery;
            aim_teleporter(work, at, &set->triggers.items[set->triggers.count - 1]);
        }
        return at || landing_of(work, action, true)
                   ? NULL
                   : "no teleport landing is in a sector of its tag";
    }
    if (action->kind < OPENS_NO_WAY || action->kind >= EXITS) {
        return NULL;
    }
    if (action->is_by_hand && line->sides[1].sector == NO_INDEX) {
        return "it has no sector behind it to move";
    }
    if (action->is_by_hand) {
        act_on_sector(work, line->sides[1].sector, action);
        return NULL;
    }
    // Original Doom would move every sector that has no tag, and the ports none.
    return action->tag == 0                      ? "it has no tag"
           : rules_act_on_tag(work, action) == 0 ? "no sector has its tag"
                                                 : NULL;
}

static void add_line_rule(rule_builder *work, uint32_t index)
{
    const linedef *line = &work->lookup->plan->lines.items[index];
    const map_linedef *given = &work->map->lines.items[index];
    line_action action = line_action_of(work->map, given);
    if (action.kind == DOES_NOTHING || line->sides[0].sector == NO_INDEX) {
        return;
    }
    bool is_unknown = action.kind == DOES_UNKNOWN;
    game_rule made = {name_of(&action),
                      linedef_object(index),
                      lookup_side_point(work->lookup, 2 * index),
                      is_unknown && action.cause == CAUSE_NONE ? CAUSE_START : action.cause,
                      is_unknown                      ? ROLE_DOUBT
                      : action.kind == EXITS          ? ROLE_EXIT
                      : action.kind == EXITS_SECRETLY ? ROLE_SECRET_EXIT
                                                      : ROLE_PLAIN,
                      .is_once = action.is_once};
    memcpy(made.lock, action.lock, sizeof made.lock);
    must(rules_add(work->rules, made));
    if (action.kind != OPENS_NO_WAY && action.kind != TELEPORTS_MONSTERS &&
        made.cause != CAUSE_START) {
        rules_add_line(work, index);
    }
    const char *lack = add_effects(work, line, &action);
    if ((action.kind == MOVES_DOOR || action.kind == MOVES_LIFT) && !made.lock[0] &&
        made.cause != CAUSE_SHOT && is_beside_its_parts(work, line)) {
        work->rules->all.items[last_rule(work)].role = ROLE_AT_HAND;
    }
    if (work->problems && lack) {
        // The game stops when a door with no sector is used.
        problem found = problem_at(PROBLEM_DANGLING_TARGET,
                                   action.is_by_hand || action.kind == TELEPORTS ? SEVERITY_ERROR
                                                                                 : SEVERITY_WARNING,
                                   made.object, made.position);
        found.facing = lookup_side_normal(work->lookup, 2 * index);
        problems_add(work->problems, found, "linedef %u has special %g and tag %g, but %s", index,
                     given->special, action.tag, lack);
    }
}

static int by_sector(const void *a, const void *b)
{
    const landing *first = a, *second = b;
    return first->sector != second->sector ? COMPARE(first->sector, second->sector)
                                           : COMPARE(first->thing, second->thing);
}

static void find_landings(rule_builder *work)
{
    for (uint32_t i = 0; i < work->map->things.count; i++) {
        const map_thing *thing = &work->map->things.items[i];
        if (thing->type == TELEPORT_LANDING) {
            uint32_t sector = lookup_sector_at(work->lookup, (plan_point){thing->x, thing->y});
            must(sector == NO_INDEX || ARRAY_PUSH(work->landings, (landing){i, sector}));
        }
    }
    SORT(landing, work->landings.items, work->landings.count, by_sector);
}

static void add_heights(rule_builder *work, uint32_t sector)
{
    const uint32_t *parts = &work->parts[2 * (size_t)sector];
    must(ARRAY_PUSH(work->rules->sectors,
                    (sector_heights){{lookup_height(work->lookup, sector, FLOOR),
                                      lookup_height(work->lookup, sector, CEILING)},
                                     {parts[FLOOR], parts[CEILING]}}));
}

static void list_neighbours(rule_builder *work)
{
    game_rules *rules = work->rules;
    g_autofree size_t *listed_for = g_new0(size_t, work->map->sectors.count);
    for (size_t i = 0; i < rules->parts.count; i++) {
        uint32_t own = rules->machinery.machines.items[i].index;
        rules->parts.items[i].first_sector = (uint32_t)rules->sectors.count;
        add_heights(work, own);
        listed_for[own] = i + 1;
        FOR_EACH_SIDE (work->lookup, own, side) {
            uint32_t other = lookup_sector_of(work->lookup, side ^ 1);
            if (other != NO_INDEX && listed_for[other] != i + 1) {
                listed_for[other] = i + 1;
                add_heights(work, other);
            }
        }
        rules->parts.items[i].sector_count =
            (uint32_t)rules->sectors.count - rules->parts.items[i].first_sector;
    }
}

static uint32_t *no_indices(size_t count)
{
    return memset(g_new(uint32_t, count + 1), 0xFF, count * sizeof(uint32_t));
}

bool map_add_rules(map_lookup *lookup, material_set *materials, const GArray *sector_tags)
{
    reader *in = materials->pictures.in;
    const doom_map *map = lookup->map;
    game_findings *findings = reader_findings(in);
    game_rules *rules = &in->source->rules;
    g_autofree uint32_t *parts = no_indices(2 * map->sectors.count);
    g_autofree uint32_t *stair_of = no_indices(map->sectors.count);
    rule_builder work = {map,
                         lookup,
                         &materials->pictures,
                         sector_tags,
                         rules,
                         findings ? &findings->problems : NULL,
                         parts,
                         .stair_of = stair_of};
    *rules = (game_rules){findings ? "Doom" : NULL,
                          map->play,
                          doom_keys,
                          RUNNING_SPEED,
                          STRAFE_RUNNING_SPEED,
                          .reach = USE_RANGE,
                          .steps_in_air = true,
                          .skills = {1, SKILLS}};
    find_landings(&work);
    for (uint32_t i = 0; i < map->lines.count; i++) {
        add_line_rule(&work, i);
    }
    if (findings) {
        rules_add_things(&work);
    }
    if (!has_room(&work)) {
        source_warn(in->source, WARNING_UNKNOWN_NAME,
                    "left out the doors and lifts past the first %u that linedefs start",
                    LIMIT_RULE_EFFECTS);
        must(rules_add(rules, (game_rule){"more doors and lifts than the limit",
                                          .cause = CAUSE_START, .role = ROLE_DOUBT}));
    }
    list_neighbours(&work);
    ARRAY_FREE(work.landings);
    return rules_finish(rules) || FAIL_MEMORY(in->error);
}
