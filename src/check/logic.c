#include "check/logic.h"

#include "base/sort.h"

enum {
    // A floor's travel is divided into no more steps than this, since it may be a whole hall's.
    MOST_FLOOR_STEPS = 16,
    // How often a rule can be set off is followed back through so many relays.
    RELAY_ROUNDS = 8,
    // A counter of more is taken to count to this.
    MANY_TIMES = 1000,
};

typedef ARRAY(double) position_array;

// A ceiling is never stood on, so only the ends of its moves matter.
static void choose_positions(const game_rules *rules, uint32_t part, double spacing,
                             position_array *positions)
{
    const moving_part *own = &rules->parts.items[part];
    const machine *shape = &rules->machinery.machines.items[part];
    double least = rules_track(rules, part)->position,
           length = rules_track_end(rules, part) - least;
    must(ARRAY_PUSH(*positions, 0));
    for (size_t i = 0; i < own->point_count; i++) {
        must(ARRAY_PUSH(*positions, rules_track(rules, part)[i].position));
    }
    int steps = (int)lesser(ceil(length / spacing),
                            own->sector_count > 0 ? MOST_FLOOR_STEPS : MOST_STOPS / 2);
    for (int i = 1; shape->kind != MACHINE_CEILING && vec3_is_zero(shape->turn) && i < steps; i++) {
        must(ARRAY_PUSH(*positions, least + length * i / steps));
    }
    SORT(double, positions->items, positions->count, by_leading_double);
    size_t count = 1;
    for (size_t i = 1; i < positions->count; i++) {
        if (positions->items[i] > positions->items[count - 1]) {
            positions->items[count++] = positions->items[i];
        }
    }
    // If they are too many, an even choice of them keeps the start and the two ends.
    positions->count = 0;
    for (size_t i = 0, stride = count <= MOST_STOPS ? 1 : count / (MOST_STOPS - 3) + 1; i < count;
         i++) {
        if (i % stride == 0 || i + 1 == count || positions->items[i] == 0) {
            positions->items[positions->count++] = positions->items[i];
        }
    }
}

static uint32_t add_part_fact(game_logic *logic, uint32_t part)
{
    uint32_t made = facts_add(&logic->net, 1);
    logic->net.facts.items[made].part = part;
    return made;
}

// A part that can go as far as a stop can pass those before it.
static void add_stops(game_logic *logic, uint32_t part, const position_array *positions)
{
    fact_network *net = &logic->net;
    part_logic *made = &logic->parts[part];
    *made = (part_logic){(uint32_t)logic->stops.count, .start = STOP_GONE,
                         .is_gone = add_part_fact(logic, part)};
    if (logic->rules->machinery.machines.items[part].habit == HABIT_ABSENT) {
        made->possible = (stop_set)1 << STOP_GONE;
        return;
    }
    made->stop_count = (uint8_t)positions->count;
    made->possible = ((stop_set)1 << made->stop_count) - 1;
    for (size_t i = 0; i < positions->count; i++) {
        made->start = positions->items[i] == 0 ? (uint8_t)i : made->start;
        part_stop stop = {rules_offset_at(logic->rules, part, positions->items[i]),
                          .can_be_here = add_part_fact(logic, part)};
        clv_vec3 aside = vec3_sub(
            stop.offset, rules_offset_at(logic->rules, part, positions->items[i - (i > 0)]));
        stop.is_jumped_from = i == 0 || i + 1 == positions->count || positions->items[i] == 0 ||
                              hypot(aside.x, aside.y) > fabs(aside.z);
        stop.can_go[0] = add_part_fact(logic, part);
        stop.can_go[1] = add_part_fact(logic, part);
        must(ARRAY_PUSH(logic->stops, stop));
    }
    const part_stop *stops = logic_stop(logic, part, 0);
    facts_link(net, FACT_ALWAYS, stops[made->start].can_be_here, 1);
    for (size_t i = 1; i < positions->count; i++) {
        facts_link(net, stops[i].can_go[1], stops[i - 1].can_go[1], 1);
        facts_link(net, stops[i - 1].can_go[0], stops[i].can_go[0], 1);
        facts_link(net, facts_both(net, stops[i - 1].can_be_here, stops[i - 1].can_go[1]),
                   stops[i].can_be_here, 1);
        facts_link(net, facts_both(net, stops[i].can_be_here, stops[i].can_go[0]),
                   stops[i - 1].can_be_here, 1);
    }
}

static void link_move(game_logic *logic, uint32_t cause, const rule_effect *move,
                      const position_array *positions)
{
    size_t count = logic->parts[move->target].stop_count, up = count, down = 1;
    while (down < count && positions->items[down] <= move->down_to) {
        down++;
    }
    while (up > 1 && positions->items[up - 2] >= move->up_to) {
        up--;
    }
    part_stop *stops = &logic->stops.items[logic->parts[move->target].first_stop];
    if (down < count) {
        stops[down - 1].is_jumped_from = true;
        facts_link(&logic->net, cause, stops[down].can_go[0], 1);
    }
    if (up > 1) {
        stops[up - 1].is_jumped_from = true;
        facts_link(&logic->net, cause, stops[up - 2].can_go[1], 1);
    }
}

// How often each rule can be set off, which is its weight at a counter.
static uint32_t *count_times(const game_rules *rules)
{
    uint32_t *times = g_new0(uint32_t, rules->all.count);
    g_autofree uint32_t *told = g_new0(uint32_t, rules->all.count);
    for (int round = 0; round < RELAY_ROUNDS; round++) {
        for (size_t i = 0; i < rules->all.count; i++) {
            const game_rule *at = &rules->all.items[i];
            times[i] = at->is_once               ? 1
                       : at->cause != CAUSE_NONE ? MANY_TIMES
                                                 : CLAMP(told[i], 1, MANY_TIMES);
            told[i] = 0;
        }
        for (size_t i = 0; i < rules->all.count; i++) {
            for (size_t k = 0; k < rules->all.items[i].effect_count; k++) {
                const rule_effect *effect = rule_effect_at(rules, &rules->all.items[i], k);
                if (effect->kind == EFFECT_TELL) {
                    told[effect->target] += times[i];
                }
            }
        }
    }
    return times;
}

static uint32_t lock_fact(game_logic *logic, const game_rule *locked)
{
    uint32_t opens = FACT_ALWAYS;
    for (size_t i = 0; i < MOST_KEYS && locked->lock[i] != 0; i++) {
        uint32_t has_any = facts_add(&logic->net, 1);
        for (int key = 0; key < MOST_KEYS; key++) {
            if (locked->lock[i] >> key & 1) {
                facts_link(&logic->net, logic->has_key[key], has_any, 1);
            }
        }
        opens = facts_both(&logic->net, opens, has_any);
    }
    return opens;
}

// Returns the fact that it has been told often enough.
static uint32_t add_rule(game_logic *logic, uint32_t index)
{
    fact_network *net = &logic->net;
    const game_rule *given = &logic->rules->all.items[index];
    uint32_t is_told = facts_add(net, CLAMP(given->count, 1, MANY_TIMES)),
             is_set_off = facts_add(net, 1);
    net->facts.items[is_set_off].rule = index;
    logic->of_rules[index] =
        (rule_logic){is_set_off, facts_both(net, lock_fact(logic, given),
                                            given->needs_arming ? is_told : FACT_ALWAYS)};
    if (given->cause == CAUSE_START || !given->needs_arming) {
        facts_link(net, given->cause == CAUSE_START ? FACT_ALWAYS : is_told, is_set_off, 1);
    }
    for (int key = 0; key < MOST_KEYS; key++) {
        if (given->keys >> key & 1) {
            facts_link(net, is_set_off, logic->has_key[key], 1);
        }
    }
    return is_told;
}

static void add_rules(game_logic *logic, const position_array *positions)
{
    const game_rules *rules = logic->rules;
    g_autofree uint32_t *times = count_times(rules), *is_told = g_new(uint32_t, rules->all.count);
    for (uint32_t i = 0; i < rules->all.count; i++) {
        is_told[i] = add_rule(logic, i);
    }
    for (size_t i = 0; i < rules->all.count; i++) {
        uint32_t cause = logic->of_rules[i].is_set_off;
        for (size_t k = 0; k < rules->all.items[i].effect_count; k++) {
            const rule_effect *effect = rule_effect_at(rules, &rules->all.items[i], k);
            if (effect->kind == EFFECT_TELL) {
                facts_link(&logic->net, cause, is_told[effect->target], times[i]);
            } else if (effect->kind == EFFECT_MOVE) {
                link_move(logic, cause, effect, &positions[effect->target]);
            } else if (effect->kind == EFFECT_REMOVE) {
                logic->parts[effect->target].possible |= (stop_set)1 << STOP_GONE;
                facts_link(&logic->net, cause, logic->parts[effect->target].is_gone, 1);
            }
        }
    }
}

game_logic logic_create(const game_rules *rules, double spacing)
{
    game_logic logic = {rules, facts_create(), .parts = g_new(part_logic, rules->parts.count),
                        .of_rules = g_new(rule_logic, rules->all.count)};
    for (int key = 0; key < MOST_KEYS; key++) {
        logic.has_key[key] = facts_add(&logic.net, 1);
    }
    g_autofree position_array *positions = g_new0(position_array, rules->parts.count);
    for (size_t i = 0; i < rules->effects.count; i++) {
        const rule_effect *move = &rules->effects.items[i];
        must(!isfinite(move->down_to) || ARRAY_PUSH(positions[move->target], move->down_to));
        must(!isfinite(move->up_to) || ARRAY_PUSH(positions[move->target], move->up_to));
    }
    for (uint32_t i = 0; i < rules->parts.count; i++) {
        choose_positions(rules, i, spacing, &positions[i]);
        add_stops(&logic, i, &positions[i]);
    }
    add_rules(&logic, positions);
    for (size_t i = 0; i < rules->parts.count; i++) {
        ARRAY_FREE(positions[i]);
    }
    return logic;
}

void logic_free(game_logic *logic)
{
    facts_free(&logic->net);
    ARRAY_FREE(logic->stops);
    g_free(logic->parts);
    g_free(logic->of_rules);
}

static uint32_t can_be_at_any(game_logic *logic, uint32_t part, stop_set allowed)
{
    bool is_new;
    uint32_t any = facts_find(&logic->net, part, allowed, 1, &is_new);
    for (unsigned stop = 0; is_new && stop <= STOP_GONE; stop++) {
        if (allowed >> stop & 1) {
            facts_link(&logic->net,
                       stop == STOP_GONE ? logic->parts[part].is_gone
                                         : logic_stop(logic, part, stop)->can_be_here,
                       any, 1);
        }
    }
    return any;
}

uint32_t logic_passage_fact(game_logic *logic, const passage *way, uint32_t stood_on)
{
    uint32_t all = FACT_ALWAYS;
    for (size_t i = 0; i < way->count; i++) {
        const part_logic *part = &logic->parts[way->parts[i]];
        stop_set allowed = way->allowed[i] & part->possible;
        if (allowed == 0) {
            return FACT_NEVER;
        }
        if (way->parts[i] != stood_on && !(allowed >> part->start & 1)) {
            all = facts_both(&logic->net, all, can_be_at_any(logic, way->parts[i], allowed));
        }
    }
    return all;
}
