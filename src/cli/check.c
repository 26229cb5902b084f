// `cleave check`: validates the tree and the cells, and reports leaks, faults and problems.
#include "cli/commands.h"
#include "cli/report.h"
#include "formats/clv/world.h"
#include "formats/common/output_file.h"
#include "formats/quake/pointfile.h"
#include "level/cells.h"

static void add_fault(json_t *faults, const char *message, uint32_t line, const clv_vec3 *position)
{
    json_array_append_new(faults, json_pack("{so so so}", "message", json_text(message), "line",
                                            json_line(line), "position",
                                            position ? json_point(*position) : json_null()));
}

static void list_faults(json_t *faults, const clv_tree *tree, const clv_cells *cells)
{
    for (size_t i = 0; i < tree->scene->source->warnings.all.count; i++) {
        const warning *found = &tree->scene->source->warnings.all.items[i];
        if (found->is_fault) {
            add_fault(faults, found->message, found->line, &found->position);
        }
    }
    clv_error damage;
    if (!clv_tree_validate(tree, &damage)) {
        add_fault(faults, damage.message, 0, NULL);
    }
    if (!clv_cells_validate(cells, &damage)) {
        add_fault(faults, damage.message, 0, NULL);
    }
}

// Each fault names its level, in whose own coordinates it is. A leak is one more of them.
static void list_world_faults(json_t *faults, world *whole)
{
    for (uint32_t i = 0; i < whole->chunks->len; i++) {
        size_t first = json_array_size(faults);
        clv_error damage;
        world_begin_round(whole);
        const chunk *part = world_load(whole, i, NEED_STORED, &damage);
        if (!part) {
            add_fault(faults, damage.message, 0, NULL);
        } else {
            const flood_seed *exposed = part->level.cells->leak.entity;
            if (exposed) {
                add_fault(faults, "the level leaks", exposed->line, &exposed->position);
            }
            list_faults(faults, part->level.tree, part->level.cells);
        }
        const mapped_file *file = world_held(whole, i)->file;
        for (size_t k = first; k < json_array_size(faults); k++) {
            json_object_set_new(json_array_get(faults, k), "level",
                                file ? json_text(file->path) : json_null());
        }
    }
}

typedef struct validation {
    const document *opened;
    json_t *faults;
} validation;

static void *validate(void *context)
{
    const validation *job = context;
    if (job->opened->world) {
        list_world_faults(job->faults, job->opened->world);
    } else {
        list_faults(job->faults, job->opened->level.tree, job->opened->level.cells);
    }
    return NULL;
}

// Rearranges the result for a person: the leak and each fault get lines of their own.
static json_t *flattened(json_t *result, bool is_tested)
{
    json_t *flat = json_pack("{sO}", "ok", json_object_get(result, "ok")),
           *found = json_object_get(result, "leak"), *fault;
    if (json_is_null(found)) {
        json_object_set_new(flat, "leak", is_tested ? json_null() : json_string("not tested"));
    } else {
        json_object_set(flat, "leak from", json_object_get(found, "entity"));
        json_object_set(flat, "hole", json_object_get(found, "hole"));
        json_object_set(flat, "path", json_object_get(found, "path"));
    }
    size_t index;
    json_t *faults = json_object_get(result, "faults");
    json_object_set_new(flat, "faults", json_integer((json_int_t)json_array_size(faults)));
    json_array_foreach (faults, index, fault) {
        char key[32];
        snprintf(key, sizeof key, "fault %zu", index + 1);
        json_object_set(flat, key, fault);
    }
    json_decref(result);
    return flat;
}

// Consumes the result.
static bool print_all(json_t *result, const level_report *report, const document *opened,
                      const arguments *given, clv_error *error)
{
    const game_rules *rules = &opened->level.scene->source->rules;
    bool with_heat = given->annotations.shows_heat;
    if (given->json) {
        json_add_report(result, report, rules, with_heat);
        return print_result(result, true, error);
    }
    return print_result(flattened(result, report->problems.counts[PROBLEM_LEAK_UNTESTED] == 0),
                        false, error) &&
           print_report(report, rules, with_heat, error);
}

bool command_check(document *opened, const arguments *given, clv_error *error)
{
    if (!document_need_tree(opened, &given->compiling, error) ||
        !need_cells(opened, given, error)) {
        return false;
    }
    const leak *found = &opened->level.cells->leak;
    g_autoptr(GString) points = pointfile_text(winding_of(found->path));
    // An editor would go on showing an old pointfile's leak.
    if (given->output &&
        !(found->entity ? write_file(given->output, points->str, points->len, error)
                        : output_remove(given->output, error))) {
        return false;
    }
    // Both only read the level, and the report's search keeps only one thread busy.
    validation job = {opened, json_array()};
    GThread *beside = given->compiling.threads != 1 && !opened->world && !opened->mapped
                          ? g_thread_new("validate", validate, &job)
                          : validate(&job);
    level_report report;
    bool done = need_report(&report, opened, given, error);
    if (beside) {
        g_thread_join(beside);
    }
    bool ok = !found->entity && json_array_size(job.faults) == 0;
    json_t *result =
        json_pack("{sb so so}", "ok", ok, "leak", json_leak(found), "faults", job.faults);
    if (done) {
        done = print_all(result, &report, opened, given, error);
    } else {
        json_decref(result);
    }
    // The errors come first.
    bool has_error =
        report.problems.all.count > 0 && report.problems.all.items->level == SEVERITY_ERROR;
    report_free(&report);
    return done && ((ok && !(given->strict && has_error)) ||
                    FAIL(error, CLV_ERROR_INVALID, "%s: %s", opened->path,
                         found->entity ? "leaks"
                         : ok          ? "has errors"
                                       : "has faults"));
}
