#include "check/report.h"

#include "base/input_limits.h"
#include "formats/doom/check/meter.h"

#define ITEM_GROUP 512.0

const char *const game_mode_names[] = {"single", "coop", "deathmatch", NULL};
const char *const completion_endings[] = {"", ": can be finished", ": cannot be finished"};

// Each key that is lacking is reported at its first lock.
static void add_missing_keys(problem_list *problems, const game_rules *rules)
{
    unsigned given = 0;
    for (size_t i = 0; i < rules->all.count; i++) {
        given |= rules->all.items[i].keys;
    }
    for (size_t i = 0; i < rules->all.count; i++) {
        const game_rule *at = &rules->all.items[i];
        unsigned lacking = rule_lacks_keys(at, given);
        if (lacking) {
            g_autofree char *name = describe_object(at->name, at->object);
            problems_add(problems,
                         problem_at(PROBLEM_MISSING_KEY, SEVERITY_ERROR, at->object, at->position),
                         "the %s needs the %s, which is not in the level at this skill", name,
                         rules_key_of(rules, lacking)->name);
            given |= lacking;
        }
    }
}

static void add_unreachable(problem_list *problems, problem_code code, const game_rule *at,
                            size_t others)
{
    g_autofree char *name = describe_object(at->name, at->object);
    g_autofree char *rest =
        others > 0 ? g_strdup_printf(", nor can %zu more near it", others) : g_strdup("");
    problems_add(problems, problem_at(code, SEVERITY_WARNING, at->object, at->position),
                 "the %s cannot be reached%s", name, rest);
}

static void add_unreachable_secrets(problem_list *problems, const game_rules *rules,
                                    const verdict *finish)
{
    const game_rule *exit = NULL;
    bool may_leave_secretly = false;
    for (size_t i = 0; i < rules->all.count; i++) {
        const game_rule *at = &rules->all.items[i];
        exit = at->role == ROLE_SECRET_EXIT ? at : exit;
        may_leave_secretly |= at->role == ROLE_SECRET_EXIT && finish->can_set_off[i];
        if (at->role == ROLE_SECRET && !finish->can_set_off[i]) {
            add_unreachable(problems, PROBLEM_UNREACHABLE_SECRET, at, 0);
        }
    }
    if (exit && !may_leave_secretly) {
        add_unreachable(problems, PROBLEM_UNREACHABLE_SECRET, exit, 0);
    }
}

// Items that lie together are one problem.
static void add_unreachable_items(problem_list *problems, const game_rules *rules,
                                  const verdict *finish)
{
    g_autofree bool *is_done = g_memdup2(finish->can_set_off, rules->all.count * sizeof *is_done);
    for (size_t i = 0; i < rules->all.count &&
                       problems->counts[PROBLEM_UNREACHABLE_ITEM] <= LIMIT_PROBLEMS_OF_CODE;
         i++) {
        const game_rule *at = &rules->all.items[i];
        if (at->role != ROLE_ITEM || is_done[i]) {
            continue;
        }
        size_t others = 0;
        for (size_t k = i + 1; !at->keys && k < rules->all.count; k++) {
            const game_rule *other = &rules->all.items[k];
            bool is_near = other->role == ROLE_ITEM && !is_done[k] && !other->keys &&
                           vec3_distance(at->position, other->position) < ITEM_GROUP;
            is_done[k] |= is_near;
            others += is_near;
        }
        add_unreachable(problems, PROBLEM_UNREACHABLE_ITEM, at, others);
    }
}

static void add_frame_limits(problem_list *problems, const heat_map *heat)
{
    for (size_t k = 0; k < heat->measure_count; k++) {
        const heat_measure *measure = &heat->measures[k];
        const heat_sample *worst[WORST_PLACES];
        size_t count = measure->limit > 0 ? heat_worst(heat, k, worst, WORST_PLACES) : 0;
        for (size_t i = 0; i < count && worst[i]->values[k] > measure->limit; i++) {
            bool only_glitches = measure->limit == MOST_DRAWSEGS;
            problem found =
                problem_at(PROBLEM_ENGINE_LIMIT, only_glitches ? SEVERITY_WARNING : SEVERITY_ERROR,
                           (map_object){0}, worst[i]->feet);
            found.facing =
                vec3_rotate((clv_vec3){-1, 0, 0}, vec3_axis(2), radians(worst[i]->degrees[k]));
            found.is_outlook = true;
            problems_add(
                problems, found,
                "the view from %g, %g at %g degrees needs %d %s, and past %d original Doom %s",
                worst[i]->feet.x, worst[i]->feet.y, worst[i]->degrees[k], worst[i]->values[k],
                measure->name, measure->limit, only_glitches ? "leaves walls out" : "stops");
        }
    }
}

// Deathmatch needs no exit, and a map that is only for it needs no other start.
static bool judge(level_report *made, const clv_level *level, const report_options *options)
{
    const game_rules *rules = &level->scene->source->rules;
    bool is_arena =
             rules->play.mode == GAME_MODE_DEATHMATCH || (rules->is_arena && !rules->play.has_mode),
         has_exit = false, has_doubt = false;
    for (size_t i = 0; i < rules->all.count; i++) {
        has_exit |= rule_is_exit(&rules->all.items[i]);
        has_doubt |=
            rules->all.items[i].role == ROLE_DOUBT && rules->all.items[i].cause == CAUSE_START;
    }
    is_arena &= !has_exit || rules->play.mode == GAME_MODE_DEATHMATCH;
    add_missing_keys(&made->problems, rules);
    if (rules->starts.count == 0 && (!is_arena || rules->play.has_mode)) {
        problems_add(&made->problems, (problem){PROBLEM_NO_START, .level = SEVERITY_ERROR},
                     "the level has no start for %s",
                     rules->play.mode == GAME_MODE_DEATHMATCH ? "deathmatch" : "the player");
    }
    if (rules->starts.count > 0 && !verdict_find(&made->finish, level->scene, &options->running)) {
        return false;
    }
    verdict *finish = &made->finish;
    if (is_arena) {
        finish->outcome = COMPLETION_UNKNOWN;
        finish->steps.count = finish->way.count = 0;
        g_free(g_steal_pointer(&finish->obstacle.message));
        return true;
    }
    if (finish->obstacle.message) {
        problems_add(&made->problems, finish->obstacle, "%s", finish->obstacle.message);
    }
    if (!has_exit && made->problems.counts[PROBLEM_NO_EXIT] == 0) {
        problems_add(
            &made->problems,
            (problem){PROBLEM_NO_EXIT,
                      .level = has_doubt || finish->has_doubt ? SEVERITY_WARNING : SEVERITY_ERROR},
            "the level has no exit%s", has_doubt || finish->has_doubt ? " that is modelled" : "");
    }
    finish->outcome = rules->starts.count == 0 ? COMPLETION_IMPOSSIBLE : finish->outcome;
    // Behind an obstacle or a doubt lies too much to list.
    if (finish->outcome == COMPLETION_POSSIBLE && !finish->has_doubt) {
        add_unreachable_secrets(&made->problems, rules, finish);
        add_unreachable_items(&made->problems, rules, finish);
    }
    return true;
}

bool report_make(level_report *made, const clv_level *level, const game_findings *findings,
                 const report_options *options, clv_error *error)
{
    *made = (level_report){.heat.most = 0};
    const game_rules *rules = &level->scene->source->rules;
    for (size_t i = 0; i < findings->problems.all.count; i++) {
        const problem *found = &findings->problems.all.items[i];
        problems_add(&made->problems, *found, "%s", found->message);
    }
    memcpy(made->problems.counts, findings->problems.counts, sizeof made->problems.counts);
    report_level_problems(&made->problems, level);
    const clv_source *source = level->scene->source;
    if (!rules->game && source->entities.count > 0 &&
        source->brushwork.brushes.count + source->plans.count > 0) {
        problems_add(&made->problems, (problem){PROBLEM_CANNOT_TELL, .level = SEVERITY_WARNING},
                     "a game's rules are checked only in its own file, and not in a .clv or a "
                     "level file that is made from it");
    }
    bool done = !rules->game || judge(made, level, options) ||
                FAIL(error, CLV_ERROR_CANCELLED, "the check was cancelled");
    const ground_array *ground = &made->finish.ground;
    if (done && findings->meter && (options->with_heat || findings->is_for_original)) {
        made->heat =
            heat_of_frames(findings->meter, rules, ground, options->with_heat, &options->running);
        if (findings->is_for_original) {
            add_frame_limits(&made->problems, &made->heat);
        }
    } else if (done && options->with_heat && ground->count > 0 &&
               level->scene->layouts.count == 0) {
        done = heat_of_faces(&made->heat, level, ground,
                             options->visibility == CLV_VISIBILITY_NONE ? CLV_VISIBILITY_FULL
                                                                        : options->visibility,
                             &options->running, error);
    }
    problems_finish(&made->problems);
    return done;
}

void report_free(level_report *made)
{
    problems_free(&made->problems);
    verdict_free(&made->finish);
    ARRAY_FREE(made->heat.samples);
    made->heat = (heat_map){0};
}

bool *report_locked_machines(const verdict *finish, const clv_source *source)
{
    const machine_set *tour = &source->machinery, *parts = &source->rules.machinery;
    bool *is_locked = finish->can_move ? g_new(bool, tour->machines.count) : NULL;
    for (size_t i = 0; is_locked && i < tour->machines.count; i++) {
        const machine *own = &tour->machines.items[i];
        is_locked[i] = true;
        for (size_t k = 0; k < parts->machines.count; k++) {
            const machine *part = &parts->machines.items[k];
            if (part->kind == own->kind && part->index == own->index &&
                part->first_vertex == own->first_vertex) {
                is_locked[i] = !finish->can_move[k];
            }
        }
    }
    return is_locked;
}
