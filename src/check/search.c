// The search for the exit.
//
// A first pass lets the player be in every place that was ever reached. If that misses the exit,
// nothing finds it. A second pass keeps the player in one place, so a drop may be a trap. It sets
// off all that it can come back from, since that never does harm, and tries the other places in
// turn.
#include "check/search.h"

enum {
    MOST_FLOODS = 2000
};

static void clear(place_set *set)
{
    while (set->order.count > 0) {
        set->holds[ARRAY_POP(set->order)] = false;
    }
}

static void include(place_set *set, uint32_t index)
{
    if (!set->holds[index]) {
        set->holds[index] = true;
        must(ARRAY_PUSH(set->order, index));
    }
}

// Goes on from the places of `reached` that have not been left yet. The links that are shut wait.
static void spread(searcher *work, size_t *next)
{
    const survey *map = work->map;
    for (; *next < work->reached.order.count; ++*next) {
        const survey_place *at = &map->places.items[work->reached.order.items[*next]];
        for (uint32_t i = at->first_link; i < at->first_link + at->link_count; i++) {
            if (state_holds(&work->state, map->links.items[i].fact)) {
                include(&work->reached, map->links.items[i].to);
            } else {
                must(ARRAY_PUSH(work->waiting, i));
            }
        }
    }
}

static size_t flood(searcher *work, uint32_t start)
{
    size_t next = work->waiting.count = 0;
    work->floods_left--;
    clear(&work->reached);
    include(&work->reached, start);
    spread(work, &next);
    return next;
}

// Those of the reached places from which the start can be reached again.
static void flood_back(searcher *work, uint32_t start)
{
    const survey *map = work->map;
    clear(&work->returning);
    include(&work->returning, start);
    for (size_t next = 0; next < work->returning.order.count; next++) {
        const survey_place *at = &map->places.items[work->returning.order.items[next]];
        for (size_t i = 0; i < at->entry_count; i++) {
            const place_link *link = &map->links.items[map->entries.items[at->first_entry + i]];
            if (work->reached.holds[link->from] && state_holds(&work->state, link->fact)) {
                include(&work->returning, link->from);
            }
        }
    }
}

static uint32_t fact_of(const searcher *work, uint32_t rule_index)
{
    return work->map->logic.of_rules[rule_index].is_set_off;
}

static bool is_fresh(const searcher *work, const rule_touch *touch)
{
    return state_holds(&work->state, touch->fact) &&
           !state_holds(&work->state, fact_of(work, touch->rule));
}

// Sets off all that could be if the player could go back to any place.
static void do_everything(searcher *work, uint32_t start)
{
    const survey *map = work->map;
    size_t next = flood(work, start);
    for (size_t facts = 0, places = 0; facts < work->state.count || places < next;
         spread(work, &next)) {
        facts = work->state.count;
        places = next;
        for (size_t i = 0; i < map->touches.count; i++) {
            const rule_touch *touch = &map->touches.items[i];
            if (work->reached.holds[touch->place] && is_fresh(work, touch)) {
                state_set(&work->state, fact_of(work, touch->rule));
            }
        }
        for (size_t i = work->waiting.count; i-- > 0;) {
            uint32_t index = work->waiting.items[i];
            if (state_holds(&work->state, map->links.items[index].fact)) {
                include(&work->reached, map->links.items[index].to);
                work->waiting.items[i] = ARRAY_POP(work->waiting);
            }
        }
    }
}

// The first rule of this role that has been set off, or NULL.
static const game_rule *first_done(const searcher *work, rule_role role)
{
    for (uint32_t i = 0; i < work->rules->all.count; i++) {
        if (work->rules->all.items[i].role == role && state_holds(&work->state, fact_of(work, i))) {
            return &work->rules->all.items[i];
        }
    }
    return NULL;
}

static bool has_left(const searcher *work)
{
    return first_done(work, ROLE_EXIT) || first_done(work, ROLE_SECRET_EXIT);
}

// Another exit would end the level too soon.
static bool matters(const searcher *work, const rule_touch *touch)
{
    const game_rule *at = &work->rules->all.items[touch->rule];
    return is_fresh(work, touch) &&
           (rule_is_exit(at) ? at->role == work->goal : at->effect_count > 0 || at->keys != 0);
}

// Sets off what matters in the places that the player can come back from, or else the exit.
static bool do_what_is_safe(searcher *work)
{
    size_t before = work->events.count;
    for (int is_exit = 1; is_exit >= 0 && work->events.count == before; is_exit--) {
        for (size_t i = 0; i < work->reached.order.count; i++) {
            uint32_t index = work->reached.order.items[i];
            const survey_place *at = &work->map->places.items[index];
            for (uint32_t k = at->first_touch;
                 (is_exit || work->returning.holds[index]) && k < at->first_touch + at->touch_count;
                 k++) {
                const rule_touch *touch = &work->map->touches.items[k];
                if (rule_is_exit(&work->rules->all.items[touch->rule]) == is_exit &&
                    matters(work, touch)) {
                    must(ARRAY_PUSH(work->events, k));
                    state_set(&work->state, fact_of(work, touch->rule));
                    if (is_exit) {
                        return true;
                    }
                }
            }
        }
    }
    return work->events.count > before;
}

static index_array list_ventures(const searcher *work)
{
    index_array ventures = {0};
    for (size_t i = 0; i < work->reached.order.count; i++) {
        const survey_place *at = &work->map->places.items[work->reached.order.items[i]];
        bool has_use = false;
        for (uint32_t k = at->first_touch; k < at->first_touch + at->touch_count; k++) {
            has_use |= matters(work, &work->map->touches.items[k]);
        }
        must(!has_use || ARRAY_PUSH(ventures, work->reached.order.items[i]));
    }
    return ventures;
}

// Each call sets off another rule and takes a flood, of which there are only MOST_FLOODS.
static bool play_from(searcher *work, uint32_t start) // NOLINT(misc-no-recursion)
{
    do {
        if (first_done(work, work->goal)) {
            return true;
        }
        flood(work, start);
        flood_back(work, start);
    } while (do_what_is_safe(work));
    index_array ventures = list_ventures(work);
    uint32_t fact_count = work->state.count;
    size_t event_count = work->events.count;
    bool is_found = false;
    for (size_t i = 0; !is_found && i < ventures.count && work->floods_left > 0; i++) {
        if (ventures.items[i] == NO_INDEX) {
            continue;
        }
        do_everything(work, ventures.items[i]);
        bool may_lead_out = first_done(work, work->goal);
        state_rewind(&work->state, fact_count);
        is_found = may_lead_out && play_from(work, ventures.items[i]);
        if (!is_found) {
            // Nothing that lies beyond a place that has failed can do better.
            state_rewind(&work->state, fact_count);
            work->events.count = event_count;
            flood(work, ventures.items[i]);
            for (size_t k = i + 1; k < ventures.count; k++) {
                ventures.items[k] =
                    ventures.items[k] == NO_INDEX || work->reached.holds[ventures.items[k]]
                        ? NO_INDEX
                        : ventures.items[k];
            }
        }
    }
    ARRAY_FREE(ventures);
    return is_found;
}

static void cannot_tell(verdict *made, const game_rule *cause, const char *format, ...)
    PRINTF_LIKE(3);

static void cannot_tell(verdict *made, const game_rule *cause, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *reason = g_strdup_vprintf(format, values);
    va_end(values);
    made->obstacle = (problem){
        PROBLEM_CANNOT_TELL, SEVERITY_WARNING,
        .message = g_strconcat("cannot tell whether the level can be finished: ", reason, NULL)};
    if (cause && cause->object.kind) {
        made->obstacle.object = cause->object;
        made->obstacle.position = cause->position;
        made->obstacle.has_position = true;
    }
}

// A monster that is seen from nowhere may come to the player, and a narrow line of sight may have
// been missed. This sets each such target off, and returns the one that first gives a way out.
static const game_rule *shoot_unseen(searcher *work)
{
    const survey *map = work->map;
    g_autofree bool *is_seen = g_new0(bool, work->rules->all.count);
    for (size_t i = 0; i < map->touches.count; i++) {
        is_seen[map->touches.items[i].rule] = true;
    }
    const game_rule *decisive = NULL;
    for (uint32_t before = 0; before < work->state.count;) {
        before = work->state.count;
        for (uint32_t i = 0; i < work->rules->all.count; i++) {
            if (work->rules->all.items[i].cause == CAUSE_SHOT && !is_seen[i] &&
                !state_holds(&work->state, fact_of(work, i)) &&
                state_holds(&work->state, map->logic.of_rules[i].is_allowed)) {
                bool was_shut_in = !has_left(work);
                state_set(&work->state, fact_of(work, i));
                if (was_shut_in && work->floods_left > 0) {
                    do_everything(work, 0);
                }
                decisive = was_shut_in && has_left(work) ? &work->rules->all.items[i] : decisive;
            }
        }
        bool was_shut_in = !has_left(work);
        do_everything(work, 0);
        decisive = was_shut_in && has_left(work) ? first_done(work, ROLE_MONSTER) : decisive;
    }
    return decisive;
}

static void record_reach(const searcher *work, verdict *made)
{
    const game_logic *logic = &work->map->logic;
    made->can_set_off = g_new(bool, work->rules->all.count);
    made->can_move = g_new0(bool, work->rules->parts.count);
    for (uint32_t i = 0; i < work->rules->all.count; i++) {
        made->can_set_off[i] = state_holds(&work->state, fact_of(work, i));
    }
    for (uint32_t i = 0; i < work->rules->parts.count; i++) {
        made->can_move[i] = state_holds(&work->state, logic->parts[i].is_gone);
        for (unsigned stop = 0; stop < logic->parts[i].stop_count; stop++) {
            made->can_move[i] |= stop != logic->parts[i].start &&
                                 state_holds(&work->state, logic_stop(logic, i, stop)->can_be_here);
        }
    }
    for (size_t i = 0; i < work->reached.order.count; i++) {
        const survey_place *at = &work->map->places.items[work->reached.order.items[i]];
        must(!at->is_ground || ARRAY_PUSH(made->ground, *at));
    }
    made->has_doubt = first_done(work, ROLE_DOUBT);
}

static void say_trapped(const searcher *work, verdict *made)
{
    made->outcome = COMPLETION_IMPOSSIBLE;
    index_array ventures = list_ventures(work);
    const survey_place *trap =
        ventures.count > 0 ? &work->map->places.items[ventures.items[0]] : work->map->places.items;
    const game_rule *bait = NULL;
    for (uint32_t k = trap->first_touch; k < trap->first_touch + trap->touch_count; k++) {
        bait = matters(work, &work->map->touches.items[k])
                   ? &work->rules->all.items[work->map->touches.items[k].rule]
                   : bait;
    }
    g_autofree char *name =
        bait ? describe_object(bait->name, bait->object) : g_strdup("last switch");
    made->obstacle =
        problem_at(PROBLEM_UNREACHABLE_EXIT, SEVERITY_ERROR, bait ? bait->object : (map_object){0},
                   bait ? bait->position : trap->feet);
    made->obstacle.message =
        g_strdup_printf("the exit cannot be reached: there is no way back from the %s", name);
    ARRAY_FREE(ventures);
}

// Whether tricks give a way, or the search runs out. The verdict then cannot tell.
static bool try_tricks(searcher *work, verdict *made)
{
    state_set(&work->state, FACT_TRICKS);
    if (play_from(work, 0)) {
        cannot_tell(
            made, NULL,
            "it takes a jump too long for plain running, or an opening as tight as the player");
        search_list_way(work, made);
        made->steps.count = made->way.count = 0;
    } else if (work->floods_left <= 0 || work->rules->play.mode == GAME_MODE_COOP) {
        cannot_tell(made, NULL, "no order was found in which one player gets past its drops");
    }
    return made->obstacle.message != NULL;
}

// The state starts as at the level's start.
static void judge(searcher *work, verdict *made)
{
    uint32_t at_start = work->state.count;
    do_everything(work, 0);
    bool may_leave = has_left(work), has_plain_exit = first_done(work, ROLE_EXIT);
    problem obstacle = may_leave ? (problem){0} : search_name_obstacle(work);
    state_set(&work->state, FACT_TRICKS);
    do_everything(work, 0);
    bool may_leave_by_tricks = has_left(work);
    work->goal = (may_leave ? has_plain_exit : first_done(work, ROLE_EXIT) != NULL)
                     ? ROLE_EXIT
                     : ROLE_SECRET_EXIT;
    const game_rule *unseen = shoot_unseen(work), *doubt = first_done(work, ROLE_DOUBT);
    record_reach(work, made);
    state_rewind(&work->state, at_start);
    work->floods_left = MOST_FLOODS;
    g_autofree char *name = unseen || doubt ? describe_object((unseen ? unseen : doubt)->name,
                                                              (unseen ? unseen : doubt)->object)
                                            : NULL;
    if (may_leave && play_from(work, 0)) {
        made->outcome = COMPLETION_POSSIBLE;
        search_list_way(work, made);
    } else if (unseen) {
        cannot_tell(made, unseen, "the %s must be shot, and no place was found to see it from",
                    name);
    } else if (doubt) {
        cannot_tell(made, doubt, "it may depend on %s", name);
    } else if (!may_leave_by_tricks) {
        made->outcome = COMPLETION_IMPOSSIBLE;
        SWAP(problem, made->obstacle, obstacle);
    } else if (!try_tricks(work, made)) {
        flood(work, 0);
        say_trapped(work, made);
    }
    g_free(obstacle.message);
}

bool verdict_find(verdict *made, const clv_scene *scene, const clv_tree_options *options)
{
    *made = (verdict){COMPLETION_UNKNOWN, .ground.count = 0};
    survey map;
    survey_outcome outcome = survey_create(&map, scene, options);
    if (outcome == SURVEY_TOO_LARGE) {
        cannot_tell(made, NULL, "it is too large to search");
    } else if (outcome == SURVEY_DONE && map.places.items->link_count == 0) {
        cannot_tell(made, NULL, "the player has no room at the start");
    } else if (outcome == SURVEY_DONE) {
        searcher work = {&map, map.logic.rules, state_create(&map.logic.net),
                         .reached.holds = g_new0(bool, map.places.count),
                         .returning.holds = g_new0(bool, map.places.count)};
        work.floods_left = MOST_FLOODS;
        judge(&work, made);
        state_free(&work.state);
        g_free(work.reached.holds);
        g_free(work.returning.holds);
        ARRAY_FREE(work.reached.order);
        ARRAY_FREE(work.returning.order);
        ARRAY_FREE(work.waiting);
        ARRAY_FREE(work.events);
    }
    survey_free(&map);
    return outcome != SURVEY_CANCELLED;
}

void verdict_free(verdict *made)
{
    g_free(made->obstacle.message);
    ARRAY_FREE(made->steps);
    ARRAY_FREE(made->way);
    ARRAY_FREE(made->ground);
    g_free(made->can_set_off);
    g_free(made->can_move);
    *made = (verdict){COMPLETION_UNKNOWN, .ground.count = 0};
}
