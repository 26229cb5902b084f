#include "walk/obeying.h"

// A rule stays armed this long after it is told.
#define ARMED_SECONDS 0.2

bool game_create(game_state *game, const game_rules *rules, const clv_allocator *heap)
{
    *game = (game_state){rules,
                         HEAP_NEW(heap, rule_state, rules->all.count),
                         HEAP_NEW(heap, part_state, rules->parts.count),
                         HEAP_NEW(heap, double, rules->parts.count),
                         HEAP_NEW(heap, uint32_t, rules->all.count),
                         .is_queued = HEAP_NEW(heap, bool, rules->all.count)};
    return game->of_rules && game->of_parts && game->positions && game->queue && game->is_queued;
}

void game_free(game_state *game, const clv_allocator *heap)
{
    heap_free(heap, game->of_rules);
    heap_free(heap, game->of_parts);
    heap_free(heap, game->positions);
    heap_free(heap, game->queue);
    heap_free(heap, game->is_queued);
}

// A part that is at work takes no new order, but a door is held open.
static void start_part(game_state *game, uint32_t index, const part_motion *motion)
{
    const game_rules *rules = game->rules;
    part_state *part = &game->of_parts[index];
    if (part->motion) {
        if (part->motion->habit == HABIT_DOOR && part->is_returning) {
            SWAP(double, part->goal, part->back);
            part->is_returning = false;
        }
        if (part->motion->habit == HABIT_DOOR && part->position == part->goal) {
            part->wait = part->motion->wait;
        }
        return;
    }
    for (size_t i = 0; i < rules->parts.count; i++) {
        game->positions[i] = game->of_parts[i].position;
    }
    double least = rules_track(rules, index)->position, most = rules_track_end(rules, index);
    double goal = rules_goal(rules, index, *motion, part->position, game->positions);
    bool turns_higher =
        motion->habit == HABIT_FOREVER && rules->parts.items[index].sector_count > 0;
    part->back =
        turns_higher
            ? lesser(rules_turning_point(rules, index, part->position, game->positions), most)
            : part->position;
    part->goal = clamp(goal, least, most);
    part->is_returning = false;
    part->motion = part->goal != part->back ? motion : NULL;
}

// Returns whether the rule is set off by it.
static bool tell(game_state *game, uint32_t index)
{
    const game_rule *told = &game->rules->all.items[index];
    rule_state *state = &game->of_rules[index];
    state->armed_seconds = told->stays_armed ? HUGE_VAL : ARMED_SECONDS;
    return !state->is_spent && !told->needs_arming && ++state->told >= told->count;
}

// In one chain each rule is set off at most once, so a circle of targets ends.
static void run_chain(game_state *game, uint32_t first)
{
    const game_rules *rules = game->rules;
    size_t count = 1;
    game->queue[0] = first;
    game->is_queued[first] = true;
    for (size_t next = 0; next < count; next++) {
        const game_rule *at = &rules->all.items[game->queue[next]];
        game->of_rules[game->queue[next]].is_spent |= at->is_once;
        game->keys |= at->keys;
        for (size_t i = 0; i < at->effect_count; i++) {
            const rule_effect *effect = rule_effect_at(rules, at, i);
            if (effect->kind == EFFECT_MOVE) {
                start_part(game, effect->target, &effect->motion);
            } else if (effect->kind == EFFECT_REMOVE) {
                game->of_parts[effect->target].is_gone = true;
            } else if (effect->kind == EFFECT_DISABLE) {
                game->of_rules[effect->target].is_spent = true;
            } else if (tell(game, effect->target) && !game->is_queued[effect->target]) {
                game->is_queued[effect->target] = true;
                game->queue[count++] = effect->target;
            }
        }
    }
    while (count > 0) {
        game->is_queued[game->queue[--count]] = false;
    }
}

void game_begin(game_state *game)
{
    const game_rules *rules = game->rules;
    memset(game->of_rules, 0, rules->all.count * sizeof *game->of_rules);
    game->keys = 0;
    for (size_t i = 0; i < rules->parts.count; i++) {
        game->of_parts[i] =
            (part_state){.is_gone = rules->machinery.machines.items[i].habit == HABIT_ABSENT};
    }
    for (uint32_t i = 0; i < rules->all.count; i++) {
        if (rules->all.items[i].cause == CAUSE_START) {
            run_chain(game, i);
        }
    }
}

bool game_set_off(game_state *game, uint32_t index)
{
    const game_rule *met = &game->rules->all.items[index];
    const rule_state *state = &game->of_rules[index];
    if (state->is_spent || rule_lacks_keys(met, game->keys) ||
        (met->needs_arming && state->armed_seconds == 0)) {
        return false;
    }
    run_chain(game, index);
    return true;
}

void game_advance(game_state *game)
{
    for (size_t i = 0; i < game->rules->all.count; i++) {
        double *left = &game->of_rules[i].armed_seconds;
        *left = greater(*left - CLV_WALK_STEP_SECONDS, 0);
    }
}

// A train stops at each point of its track, and after the last goes round again or stays.
static void run_train(const game_rules *rules, uint32_t index, part_state *part, double distance)
{
    const moving_part *train = &rules->parts.items[index];
    if (part->position >= rules_track_end(rules, index)) {
        part->position = train->loops ? train->loop_position : part->position;
        part->motion = train->loops ? part->motion : NULL;
        return;
    }
    const track_point *next = rules_track(rules, index);
    while (next->position <= part->position) {
        next++;
    }
    part->position = lesser(part->position + distance, next->position);
    part->wait = part->position == next->position ? next->wait : 0;
}

part_state game_next_state(const game_state *game, uint32_t part)
{
    part_state next = game->of_parts[part];
    const part_motion *motion = next.motion;
    if (!motion || next.wait > 0) {
        next.wait = greater(next.wait - CLV_WALK_STEP_SECONDS, 0);
        return next;
    }
    double distance = motion->speed * CLV_WALK_STEP_SECONDS;
    if (motion->habit == HABIT_FOREVER && game->rules->parts.items[part].sector_count == 0) {
        run_train(game->rules, part, &next, distance);
    } else if (next.position != next.goal) {
        next.position = clamp(next.goal, next.position - distance, next.position + distance);
        next.wait = next.position == next.goal && motion->habit != HABIT_ONCE ? motion->wait : 0;
    } else if (motion->habit == HABIT_ONCE ||
               (next.is_returning && motion->habit != HABIT_FOREVER)) {
        next.motion = NULL;
    } else {
        SWAP(double, next.goal, next.back);
        next.is_returning = !next.is_returning;
    }
    return next;
}

void game_block(game_state *game, uint32_t part)
{
    part_state *state = &game->of_parts[part];
    if (state->motion &&
        (state->motion->habit == HABIT_DOOR || state->motion->habit == HABIT_SHUTTLE)) {
        SWAP(double, state->goal, state->back);
        state->is_returning = !state->is_returning;
    }
}
