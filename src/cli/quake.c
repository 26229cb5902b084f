// `cleave compile LEVEL.map -o OUT.bsp`: compiles a level for Quake, or updates its entities.
#include "base/threads.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "formats/common/files.h"
#include "formats/common/output_file.h"
#include "formats/quake/pointfile.h"

typedef struct quake_job {
    const char *path;
    const arguments *given;
    char *pointfile, *portal_file, *color_file;
    map_project project;
    game_level made;
    level_lumps lumps;
    bool is_bsp2;
    GByteArray *bytes;
    json_t *seconds;
    double stage_began;
} quake_job;

static char *path_beside(const char *output, const char *extension)
{
    return g_strdup_printf("%.*s%s", (int)(strlen(output) - strlen(".bsp")), output, extension);
}

static void end_stage(quake_job *job, const char *name)
{
    progress_end();
    double now = wall_seconds();
    json_object_set_new(job->seconds, name, json_real(now - job->stage_began));
    job->stage_began = now;
}

static clv_tree_options options_while(const quake_job *job, const char *doing)
{
    clv_tree_options options = job->given->compiling;
    options.progress = progress_of_compiler;
    options.progress_context = (void *)doing;
    return options;
}

static void warn(quake_job *job, char *message)
{
    warning_list *all = &job->made.level.warnings;
    size_t printed = all->all.count;
    warnings_add(all, (warning){.code = WARNING_ASSUMED}, "%s", message);
    print_warnings(all, printed);
    g_free(message);
}

static char *describe_hole(const leak *found)
{
    if (found->hole_area == 0) {
        return g_strdup("that entity is outside the level");
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, "the hole is at %.0f %.0f %.0f", found->hole_centre.x,
                    found->hole_centre.y, found->hole_centre.z);
    for (size_t i = 0; i < MIN(found->brush_lines.count, 6); i++) {
        g_string_append_printf(text, "%s%u", i == 0 ? ", beside the brushes on lines " : ", ",
                               found->brush_lines.items[i]);
    }
    return g_string_free(text, false);
}

static void warn_if_open(quake_job *job)
{
    const leak *found = &job->made.level.cells->leak;
    if (found->entity) {
        g_autofree char *hole = describe_hole(found);
        warn(job, g_strdup_printf("a level that leaks gets no PVS: %s, and %s shows the way out",
                                  hole, job->pointfile));
    } else if (!game_level_is_sealed(&job->made)) {
        warn(job,
             g_strdup("no entity stands in open space, so the level has no inside and no PVS"));
    }
}

static bool encode(quake_job *job, clv_error *error)
{
    if (!lumps_gather(&job->lumps, &job->made)) {
        return FAIL_MEMORY(error);
    }
    bsp_version wanted = job->given->bsp;
    g_autofree char *limit = wanted == BSP_2 ? NULL : lumps_past_bsp29(&job->lumps);
    if (limit && wanted == BSP_29) {
        return FAIL(error, CLV_ERROR_LIMIT, "%s; leave out --bsp 29 to get BSP2", limit);
    }
    if (limit) {
        warn(job, g_strdup_printf("the level is written as BSP2, since %s", limit));
    }
    job->is_bsp2 = limit || wanted == BSP_2;
    job->bytes = lumps_encode(&job->lumps, job->is_bsp2, error);
    return job->bytes != NULL;
}

// Ends at a leak under --strict, with no bytes.
static bool build(quake_job *job, clv_error *error)
{
    const arguments *given = job->given;
    clv_tree_options options = options_while(job, "geometry");
    bool done = game_level_build(&job->made, &job->project, &options, error);
    end_stage(job, "geometry");
    print_warnings(&job->made.level.warnings, 0);
    if (!done) {
        return false;
    }
    warn_if_open(job);
    if (given->strict && job->made.level.cells->leak.entity) {
        return true;
    }
    options = options_while(job, "visibility");
    done = game_level_find_visibility(
        &job->made, given->has_visibility ? given->visibility : CLV_VISIBILITY_FULL, &options,
        error);
    end_stage(job, "visibility");
    options = options_while(job, "light");
    size_t printed = job->made.level.warnings.all.count;
    done = done && game_level_bake(&job->made, given->light, &options, error);
    end_stage(job, "light");
    print_warnings(&job->made.level.warnings, printed);
    return done && encode(job, error);
}

static bool add_text(output_set *files, const char *path, GString *text, clv_error *error)
{
    bool done = output_set_add(files, path, text->str, text->len, error);
    g_string_free(text, true);
    return done;
}

// An editor would go on showing an old pointfile or old portals, and a game would use old colours.
static bool save(const quake_job *job, clv_error *error)
{
    const leak *found = &job->made.level.cells->leak;
    bool has_portals = job->given->writes_portals && game_level_is_sealed(&job->made);
    g_autoptr(GByteArray) colors = game_level_colors(&job->made);
    output_set files = {0};
    bool done =
        (!job->bytes ||
         output_set_add(&files, job->given->output, job->bytes->data, job->bytes->len, error)) &&
        (!colors || output_set_add(&files, job->color_file, colors->data, colors->len, error)) &&
        (!found->entity ||
         add_text(&files, job->pointfile, pointfile_text(winding_of(found->path)), error)) &&
        (!has_portals ||
         add_text(&files, job->portal_file, game_level_portal_text(&job->made), error));
    return output_set_close(&files, done, error) &&
           (colors || !job->bytes || output_remove(job->color_file, error)) &&
           (found->entity || output_remove(job->pointfile, error)) &&
           (has_portals || !job->given->writes_portals || output_remove(job->portal_file, error));
}

static json_t *describe(const quake_job *job)
{
    const level_lumps *lumps = &job->lumps;
    json_t *warnings = json_array();
    for (size_t i = 0; i < job->made.level.warnings.all.count; i++) {
        json_array_append_new(warnings, json_text(job->made.level.warnings.all.items[i].message));
    }
    return json_pack(
        "{sI ss? sI sI sI sI sI sI sI sI so so sO}", "bytes",
        (json_int_t)(job->bytes ? job->bytes->len : 0), "format",
        !job->bytes    ? NULL
        : job->is_bsp2 ? "bsp2"
                       : "bsp29",
        "models", (json_int_t)lumps->models.count, "faces", (json_int_t)lumps->faces.count, "nodes",
        (json_int_t)lumps->nodes.count, "leaves", (json_int_t)lumps->leaves.count, "clip_nodes",
        (json_int_t)lumps->clip_nodes.count, "clusters",
        (json_int_t)job->made.clusters.graph.region_count, "portals",
        (json_int_t)job->made.clusters.outlines.count, "visibility_bytes",
        (json_int_t)(lumps->visibility ? lumps->visibility->len : 0), "leak",
        json_leak(&job->made.level.cells->leak), "warnings", warnings, "seconds", job->seconds);
}

static bool compile_level(quake_job *job, clv_error *error)
{
    if (!output_check(job->given->output, error)) {
        return false;
    }
    if (!build(job, error)) {
        error_prefix(error, "%s: ", job->path);
        return false;
    }
    return save(job, error) && (!job->given->json || print_result(describe(job), true, error)) &&
           (job->bytes || FAIL(error, CLV_ERROR_INVALID, "%s: leaks, so %s is not written",
                               job->path, job->given->output));
}

static bool update_entities(quake_job *job, clv_error *error)
{
    const char *output = job->given->output;
    print_warnings(&job->project.source->warnings, 0);
    if (!output_check(output, error)) {
        return false;
    }
    output_allow_update(output);
    g_autoptr(GBytes) old = file_read(output, error);
    job->bytes = old ? bsp_with_entities(span_of(old), &job->project, error) : NULL;
    if (!job->bytes) {
        error_prefix(error, "%s: ", output);
        return false;
    }
    return write_file(output, job->bytes->data, job->bytes->len, error) &&
           (!job->given->json ||
            print_result(json_pack("{sI}", "bytes", (json_int_t)job->bytes->len), true, error));
}

bool command_compile_for_quake(const char *path, const arguments *given, clv_error *error)
{
    if (!file_has_extension(path, ".map")) {
        return FAIL(error, CLV_ERROR_FORMAT, "%s: only a .map file can be compiled for Quake",
                    path);
    }
    quake_job job = {path,
                     given,
                     path_beside(given->output, ".pts"),
                     path_beside(given->output, ".prt"),
                     path_beside(given->output, ".lit"),
                     .seconds = json_object(),
                     .stage_began = wall_seconds()};
    progress_begin("reading");
    bool done = project_read(&job.project, path, &given->reading, given->only_entities, error);
    end_stage(&job, "read");
    if (!done) {
        error_prefix(error, "%s: ", path);
    }
    done = done && (given->only_entities ? update_entities : compile_level)(&job, error);
    g_clear_pointer(&job.bytes, g_byte_array_unref);
    lumps_free(&job.lumps);
    game_level_free(&job.made);
    project_free(&job.project);
    json_decref(job.seconds);
    g_free(job.pointfile);
    g_free(job.portal_file);
    g_free(job.color_file);
    return done;
}
