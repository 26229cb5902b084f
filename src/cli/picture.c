// The commands that draw: the window, and `render`.
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "formats/common/png.h"
#include "formats/svg/ink.h"
#include "formats/svg/markup.h"
#include "formats/svg/svg.h"
#include "platform/memory.h"
#include "render/gl.h"
#include "render/headless.h"
#include "viewer/annotations.h"
#include "viewer/viewer.h"
#include "viewer/world_view.h"

#include <glib.h>

static void print_options(const char *line)
{
    print_names((char *const[]){(char *)line, NULL}, NULL);
}

bool command_view(const char *path, const arguments *given, clv_error *error)
{
    // A mistyped name is the likelier fault, so it is found before the lack of a display.
    g_auto(GStrv) maps = read_map_names(path, error);
    viewer_options options = {.frame = given->frame,
                              .camera = given->camera,
                              .body = given->body,
                              .walks = given->walks,
                              .is_strict = given->strict,
                              .annotations = given->annotations,
                              .visibility = given->visibility,
                              .reading = given->reading,
                              .compiling = given->compiling,
                              .light = given->light,
                              .shows_colliders = given->wants_colliders,
                              .colliders = given->colliders,
                              .print = print_options,
                              .report = print_message,
                              .report_warnings = print_warnings};
    bool done = maps && viewer_run(path, &options, error);
    if (options.left_work_running) {
        // Libraries' exit handlers would free what that thread is using.
        if (!done) {
            print_message(error->message);
        }
        _Exit(done ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return done;
}

// One picture, with all that is found before it is drawn.
typedef struct picture_job {
    const document *opened;
    const arguments *given;
    const level_report *found;
    frame_settings frame;
    solid_bodies bodies;
    section_cut cut;
    bool is_flat;       // a line drawing or an overview
    flat_drawing sheet; // of that
} picture_job;

static bool prepare(picture_job *job, clv_error *error)
{
    const clv_level *level = &job->opened->level;
    frame_settings *frame = &job->frame;
    frame->camera =
        camera_resolve(level->scene, &job->given->camera, (double)frame->width / frame->height);
    clv_plane asked = frame->inspection.section;
    bool cuts = frame->inspection.has_section;
    frame_set_section(frame, level->scene, asked);
    if (cuts && !(solid_bodies_find(&job->bodies, level->scene) &&
                  section_find(&job->cut, &job->bodies, asked))) {
        return FAIL_MEMORY(error);
    }
    job->is_flat = job->given->camera.view == VIEW_MAP || frame->lines.is_on;
    if (job->given->camera.view == VIEW_MAP) {
        g_autofree char *title = g_path_get_basename(job->opened->path);
        job->sheet = (flat_drawing){frame->width, .height = frame->height};
        overview_draw(&job->sheet, title, level, job->found, job->given->annotations);
        return true;
    }
    return !frame->lines.is_on ||
           drawing_of_lines(&job->sheet, level->scene, frame, cuts ? &job->bodies : NULL,
                            cuts ? &job->cut : NULL, error);
}

static bool report(const picture_job *job, const frame_stats *stats, const char *renderer_name,
                   clv_error *error)
{
    json_t *result = !job->given->json ? json_object()
                                       : json_pack("{sI sI so}", "fragments_drawn",
                                                   (json_int_t)stats->fragments_drawn, "draw_calls",
                                                   (json_int_t)stats->draw_calls, "renderer",
                                                   json_text(renderer_name));
    if (job->frame.inspection.has_section) {
        json_object_set_new(result, "section_area", json_real(job->cut.area));
    }
    if (job->frame.lines.is_on && job->given->json) {
        json_object_set_new(result, "strokes", json_integer((json_int_t)job->sheet.shapes.count));
    }
    if (job->frame.inspection.has_section && job->cut.caps.count == 0) {
        print_message("the section passes through no solid, so it has no cap");
    }
    if (job->frame.lines.is_on && job->sheet.shapes.count == 0) {
        print_message("warning: the view has no lines, so the drawing is empty");
    }
    return print_result(result, job->given->json, error);
}

static bool draw_to_svg(const picture_job *job, clv_error *error)
{
    frame_stats stats = {0};
    const char *path = job->given->output;
    g_autofree char *title = g_path_get_basename(job->opened->path);
    return (job->is_flat
                ? drawing_write_svg(&job->sheet, path, title, error)
                : write_svg(path, title, job->opened->level.tree, &job->frame,
                            job->frame.inspection.has_section ? &job->cut : NULL, &stats, error)) &&
           report(job, &stats, "svg", error);
}

// Draws over the renderer's last frame.
static bool annotate(const picture_job *job, depth_range depths, clv_error *error)
{
    const frame_settings *frame = &job->frame;
    canvas sheet = {frame->width, frame->height, .scale = 1};
    overlay panels = {0};
    typeface font;
    painter with = {&sheet, &panels, &font};
    bool done = typeface_open(&font, error);
    if (done && job->is_flat) {
        done = paint_drawing(with, &job->sheet, error);
    } else if (done) {
        marker marks = marker_start(&sheet, &frame->camera, depths);
        sheet.is_out_of_memory |= !mark_caps(&marks, job->opened->level.scene, frame, &job->cut);
        annotated_level shown = {&job->opened->level, job->found, job->given->annotations,
                                 job->given->reading.shows_entities, SIZE_MAX};
        done = marker_finish(&marks, error) &&
               paint_annotations(with, &shown, &frame->camera, depths, error);
    }
    canvas_free(&sheet);
    overlay_free(&panels);
    return done;
}

static bool draw_to_png(picture_job *job, clv_error *error)
{
    const document *opened = job->opened;
    frame_settings *frame = &job->frame;
    frame->inspection.leaves_depths = is_annotated(job->given);
    frame_stats stats = {0};
    renderer *drawer =
        renderer_with_world(renderer_create(opened->level.scene, opened->level.tree, error),
                            opened->world, STREAM_COMPLETE);
    // Compiling and loading leave much freed memory behind, which the driver cannot use.
    memory_trim_heap();
    bool is_drawn = drawer && renderer_draw(drawer, frame, &stats, error);
    if (is_drawn && (is_annotated(job->given) || job->is_flat || job->cut.caps.count > 0)) {
        renderer_resume(drawer);
        is_drawn = annotate(job, stats.depths, error);
    }
    uint8_t *pixels = is_drawn ? renderer_read(drawer, error) : NULL;
    renderer_destroy(drawer);
    bool done = pixels && write_png(job->given->output, frame->width, frame->height, pixels, error);
    free(pixels);
    return done && report(job, &stats, gl_renderer_name(), error);
}

static bool draw(picture_job *job, clv_error *error)
{
    progress_begin("drawing");
    if (!prepare(job, error)) {
        return false;
    }
    if (output_ends_in(job->given, ".svg")) {
        return draw_to_svg(job, error);
    }
    headless_context headless;
    if (!headless_open(&headless, error)) {
        return false;
    }
    bool done = draw_to_png(job, error);
    headless_close(&headless);
    return done;
}

bool command_render(document *opened, const arguments *given, clv_error *error)
{
    const frame_settings *frame = &given->frame;
    bool is_svg = output_ends_in(given, ".svg");
    bool needs_tree = is_svg ? given->camera.view != VIEW_MAP && !frame->lines.is_on
                             : mode_uses_tree(frame->mode) || frame->wireframe;
    bool needs_whole =
        is_svg || is_annotated(given) || frame->lines.is_on || frame->inspection.has_section;
    level_report found = {.heat.most = 0};
    picture_job job = {opened, given, &found, .frame = *frame};
    bool done = (!needs_whole || need_one_level(opened, given, error)) &&
                (!is_annotated(given) || need_report(&found, opened, given, error)) &&
                (!needs_tree || document_need_tree(opened, &given->compiling, error)) &&
                draw(&job, error);
    drawing_free(&job.sheet);
    section_free(&job.cut);
    solid_bodies_free(&job.bodies);
    report_free(&found);
    return done;
}
