#include "cli/report.h"

#include "cli/commands.h"
#include "cli/progress.h"

static const char *const severity_names[] = {"error", "warning"};

bool need_report(level_report *made, document *opened, const arguments *given, clv_error *error)
{
    *made = (level_report){.heat.most = 0};
    report_options options = {given->annotations.shows_heat, given->visibility, given->compiling};
    options.running.progress_context = (void *)"checking";
    bool done = document_need_tree(opened, &given->compiling, error) &&
                (opened->level.scene->source->brushwork.brushes.count == 0 ||
                 need_cells(opened, given, error)) &&
                report_make(made, &opened->level, opened->reading.findings, &options, error);
    progress_end();
    return done;
}

static json_t *json_object_of(map_object object)
{
    return object.kind
               ? json_pack("{ss sI}", "kind", object.kind, "index", (json_int_t)object.index)
               : json_null();
}

static json_t *json_problem(const problem *found)
{
    return json_pack("{ss ss so so so so}", "code", problem_code_names[found->code], "severity",
                     severity_names[found->level], "message", json_text(found->message), "position",
                     found->has_position ? json_point(found->position) : json_null(), "object",
                     json_object_of(found->object), "line", json_line(found->object.line));
}

static json_t *json_steps(const verdict *finish, const game_rules *rules)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < finish->steps.count; i++) {
        const game_rule *step = &rules->all.items[finish->steps.items[i].rule];
        g_autofree char *message = describe_step(step);
        json_array_append_new(steps, json_pack("{so so so so}", "message", json_text(message),
                                               "position", json_point(finish->steps.items[i].feet),
                                               "object", json_object_of(step->object), "line",
                                               json_line(step->object.line)));
    }
    return steps;
}

static json_t *json_heat(const heat_map *heat)
{
    json_t *measures = json_object();
    for (size_t k = 0; k < heat->measure_count; k++) {
        const heat_sample *worst[WORST_PLACES];
        json_t *places = json_array();
        for (size_t i = 0, count = heat_worst(heat, k, worst, WORST_PLACES); i < count; i++) {
            json_array_append_new(
                places,
                json_pack("{si so so}", "count", worst[i]->values[k], "position",
                          json_point(worst[i]->feet), "angle",
                          heat->measures[k].limit ? json_real(worst[i]->degrees[k]) : json_null()));
        }
        json_object_set_new(measures, heat->measures[k].name, places);
    }
    return measures;
}

void json_add_report(json_t *result, const level_report *report, const game_rules *rules,
                     bool with_heat)
{
    json_t *problems = json_array();
    for (size_t i = 0; i < report->problems.all.count; i++) {
        json_array_append_new(problems, json_problem(&report->problems.all.items[i]));
    }
    completion outcome = report->finish.outcome;
    json_object_set_new(result, "problems", problems);
    json_object_set_new(
        result, "completable",
        outcome == COMPLETION_UNKNOWN ? json_null() : json_boolean(outcome == COMPLETION_POSSIBLE));
    json_object_set_new(result, "steps", json_steps(&report->finish, rules));
    json_object_set_new(result, "skill",
                        rules->game ? json_integer(rules->play.skill) : json_null());
    json_object_set_new(result, "game_mode",
                        rules->game ? json_string(game_mode_names[rules->play.mode]) : json_null());
    if (with_heat) {
        json_object_set_new(result, "heat", json_heat(&report->heat));
    }
}

static void add_line(GStrvBuilder *lines, const char *label, const clv_vec3 *position,
                     const char *format, ...) PRINTF_LIKE(4);

static void add_line(GStrvBuilder *lines, const char *label, const clv_vec3 *position,
                     const char *format, ...)
{
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%-18s", label);
    va_list values;
    va_start(values, format);
    g_string_append_vprintf(line, format, values);
    va_end(values);
    if (position) {
        g_string_append_printf(line, ", at %.6g,%.6g,%.6g", position->x + 0.0, position->y + 0.0,
                               position->z + 0.0);
    }
    g_strv_builder_add(lines, line->str);
}

bool print_report(const level_report *report, const game_rules *rules, bool with_heat,
                  clv_error *error)
{
    static const char *const outcomes[] = {"cannot tell", "yes", "no"};
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    add_line(lines, "problems", NULL, "%zu", report->problems.all.count);
    for (size_t i = 0; i < report->problems.all.count; i++) {
        const problem *found = &report->problems.all.items[i];
        add_line(lines, severity_names[found->level],
                 found->has_position && !found->is_outlook ? &found->position : NULL, "%s: %s",
                 problem_code_names[found->code], found->message);
    }
    const verdict *finish = &report->finish;
    if (rules->game && finish->outcome == COMPLETION_UNKNOWN && !finish->obstacle.message) {
        add_line(lines, "completable", NULL, "not asked of a level for deathmatch");
    } else if (rules->game) {
        add_line(lines, "completable", NULL, "%s, at skill %d, %s", outcomes[finish->outcome],
                 rules->play.skill, game_mode_names[rules->play.mode]);
    }
    for (size_t i = 0; i < finish->steps.count; i++) {
        g_autofree char *label = g_strdup_printf("step %zu", i + 1),
                        *step = describe_step(&rules->all.items[finish->steps.items[i].rule]);
        add_line(lines, label, &finish->steps.items[i].feet, "%s", step);
    }
    for (size_t k = 0; with_heat && k < report->heat.measure_count; k++) {
        const heat_measure *measure = &report->heat.measures[k];
        const heat_sample *worst[WORST_PLACES];
        for (size_t i = 0, count = heat_worst(&report->heat, k, worst, WORST_PLACES); i < count;
             i++) {
            g_autofree char *view = measure->limit
                                        ? g_strdup_printf(" of %d, facing %g degrees",
                                                          measure->limit, worst[i]->degrees[k])
                                        : g_strdup(" in the PVS");
            add_line(lines, measure->name, &worst[i]->feet, "%d%s", worst[i]->values[k], view);
        }
    }
    g_auto(GStrv) all = g_strv_builder_end(lines);
    return print_names(all, error);
}
