// Where the rules send a part, and how far they can ever send it.
#include "source/rules.h"

// A floor's goal depends on where its neighbours are, so the effects are applied in rounds. Each
// counts in the first few, and one that can be repeated counts in all.
enum {
    ROUNDS_OF_ANY = 2,
    ROUNDS = 32,
};

void rules_free(game_rules *rules)
{
    ARRAY_FREE(rules->starts);
    ARRAY_FREE(rules->machinery.machines);
    ARRAY_FREE(rules->machinery.triggers);
    ARRAY_FREE(rules->parts);
    ARRAY_FREE(rules->tracks);
    ARRAY_FREE(rules->sectors);
    ARRAY_FREE(rules->all);
    ARRAY_FREE(rules->effects);
    ARRAY_FREE(rules->figures);
    ARRAY_FREE(rules->arrows);
}

bool rules_add(game_rules *rules, game_rule added)
{
    added.first_effect = (uint32_t)rules->effects.count;
    added.effect_count = 0;
    return ARRAY_PUSH(rules->all, added);
}

bool rules_add_effect(game_rules *rules, rule_effect added)
{
    added.down_to = HUGE_VAL;
    added.up_to = -HUGE_VAL;
    bool done = ARRAY_PUSH(rules->effects, added);
    rules->all.items[rules->all.count - 1].effect_count += done;
    return done;
}

static double height_of(const sector_heights *sector, int flat, const double *positions)
{
    uint32_t part = sector->parts[flat];
    return sector->heights[flat] + (positions && part != NO_INDEX ? positions[part] : 0);
}

// The height that the motion picks among the sectors beside the first, or else `height`.
static double height_beside(const sector_heights *sectors, size_t count, part_motion motion,
                            double height, const double *positions)
{
    // The least height wins once all are multiplied by this.
    double sign = motion.goal == GOAL_NEXT ? motion.direction : motion.goal == GOAL_LOWEST ? 1 : -1;
    double best = HUGE_VAL;
    for (size_t i = 1; i < count; i++) {
        double other = sign * height_of(&sectors[i], motion.flat, positions);
        best = motion.goal != GOAL_NEXT || other > sign * height ? lesser(best, other) : best;
    }
    return best < HUGE_VAL ? sign * best + motion.amount : height;
}

double rules_goal(const game_rules *rules, uint32_t part, part_motion motion, double from,
                  const double *positions)
{
    const moving_part *moved = &rules->parts.items[part];
    double goal = motion.goal == GOAL_FURTHER ? from + motion.amount : motion.amount;
    if (moved->sector_count == 0) {
        return motion.goal == GOAL_OTHER_END && from > 0 ? 0 : goal;
    }
    const sector_heights *own = &rules->sectors.items[moved->first_sector];
    int flat = own->parts[FLOOR] == part ? FLOOR : CEILING;
    double rest = own->heights[flat];
    if (motion.goal == GOAL_OWN) {
        goal = height_of(own, motion.flat, positions) + motion.amount - rest;
    } else if (motion.goal > GOAL_OWN) {
        goal = height_beside(own, moved->sector_count, motion, rest + from, positions) - rest;
    }
    double limit = height_of(own, !flat, positions) - rest;
    goal = flat == FLOOR ? lesser(goal, greater(limit, from)) : greater(goal, lesser(limit, from));
    return motion.direction * (goal - from) < 0 ? from : goal;
}

double rules_turning_point(const game_rules *rules, uint32_t part, double from,
                           const double *positions)
{
    return rules_goal(rules, part, (part_motion){GOAL_HIGHEST, FLOOR, .direction = 1}, from,
                      positions);
}

clv_vec3 rules_offset_at(const game_rules *rules, uint32_t part, double position)
{
    const track_point *at = rules_track(rules, part);
    const track_point *last = at + rules->parts.items[part].point_count - 1;
    while (at < last && at[1].position <= position) {
        at++;
    }
    return at == last ? at->offset
                      : vec3_lerp(at->offset, at[1].offset,
                                  (position - at->position) / (at[1].position - at->position));
}

// Each part's lowest position so far, and its highest.
typedef struct part_ranges {
    double *ends[2];
    const rule_effect **set_by[2];
} part_ranges;

static bool widen(rule_effect *move, part_ranges *ranges, double from, double to)
{
    int end = to > from;
    double *own = end ? &move->up_to : &move->down_to, *whole = &ranges->ends[end][move->target];
    if (to == from || (end ? to <= *own : to >= *own)) {
        return false;
    }
    *own = to;
    if (end ? to > *whole : to < *whole) {
        *whole = to;
        ranges->set_by[end][move->target] = move;
    }
    return true;
}

// Tries the effect from the start and from each end of its part's range, with the other parts all
// at the start or all at one end. Returns whether it got further than before.
static bool try_effect(const game_rules *rules, rule_effect *move, bool is_once,
                       part_ranges *ranges)
{
    uint32_t part = move->target;
    double starts[] = {0, 0, 0};
    for (int end = 0; end < 2; end++) {
        starts[end] = is_once && ranges->set_by[end][part] == move ? 0 : ranges->ends[end][part];
    }
    bool has_grown = false;
    for (int i = 0; i < 9; i++) {
        const double *others = i % 3 < 2 ? ranges->ends[i % 3] : NULL;
        double from = starts[i / 3], to = rules_goal(rules, part, move->motion, from, others);
        has_grown |= widen(move, ranges, from, to);
        if (move->motion.habit == HABIT_FOREVER && rules->parts.items[part].sector_count > 0) {
            has_grown |= widen(move, ranges, to, rules_turning_point(rules, part, from, others));
        } else if (move->motion.habit == HABIT_FOREVER ? rules->parts.items[part].loops
                                                       : move->motion.habit != HABIT_ONCE) {
            has_grown |= widen(move, ranges, to, from);
        }
    }
    return has_grown;
}

static void find_ranges(game_rules *rules, part_ranges *ranges)
{
    bool has_grown = true;
    for (int round = 0; has_grown && round < ROUNDS; round++) {
        has_grown = false;
        for (size_t i = 0; i < rules->all.count; i++) {
            const game_rule *owner = &rules->all.items[i];
            for (size_t k = 0;
                 (round < ROUNDS_OF_ANY || !owner->is_once) && k < owner->effect_count; k++) {
                rule_effect *move = &rules->effects.items[owner->first_effect + k];
                has_grown |=
                    move->kind == EFFECT_MOVE && try_effect(rules, move, owner->is_once, ranges);
            }
        }
    }
}

bool rules_finish(game_rules *rules)
{
    size_t count = rules->parts.count;
    part_ranges ranges = {
        {HEAP_NEW(NULL, double, count), HEAP_NEW(NULL, double, count)},
        {HEAP_NEW(NULL, const rule_effect *, count), HEAP_NEW(NULL, const rule_effect *, count)}};
    bool done = ranges.ends[0] && ranges.ends[1] && ranges.set_by[0] && ranges.set_by[1];
    if (done) {
        find_ranges(rules, &ranges);
    }
    for (size_t i = 0; done && i < count; i++) {
        moving_part *part = &rules->parts.items[i];
        machine *shape = &rules->machinery.machines.items[i];
        if (part->sector_count > 0) {
            shape->home.z = ranges.ends[0][i];
            shape->far.z = ranges.ends[1][i];
            part->first_point = (uint32_t)rules->tracks.count;
            part->point_count = 2;
            done = ARRAY_PUSH(rules->tracks, (track_point){shape->home.z, .offset = shape->home}) &&
                   ARRAY_PUSH(rules->tracks, (track_point){shape->far.z, .offset = shape->far});
        }
    }
    for (int end = 0; end < 2; end++) {
        heap_free(NULL, ranges.ends[end]);
        heap_free(NULL, ranges.set_by[end]);
    }
    return done;
}
