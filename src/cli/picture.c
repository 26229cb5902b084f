// The commands that draw: the window, and `render`.
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "formats/common/png.h"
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

static frame_settings frame_of(const document *opened, const arguments *given)
{
    frame_settings frame = given->frame;
    frame.camera =
        camera_resolve(opened->level.scene, &given->camera, (double)frame.width / frame.height);
    return frame;
}

static bool report(const arguments *given, const frame_stats *stats, const char *renderer_name,
                   clv_error *error)
{
    return !given->json || print_result(json_pack("{sI sI so}", "fragments_drawn",
                                                  (json_int_t)stats->fragments_drawn, "draw_calls",
                                                  (json_int_t)stats->draw_calls, "renderer",
                                                  json_text(renderer_name)),
                                        true, error);
}

static bool draw_to_svg(const document *opened, const arguments *given, clv_error *error)
{
    frame_settings frame = frame_of(opened, given);
    frame_stats stats;
    g_autofree char *title = g_path_get_basename(opened->path);
    progress_begin("drawing");
    return write_svg(given->output, title, opened->level.tree, &frame, &stats, error) &&
           report(given, &stats, "svg", error);
}

static flat_drawing overview_of(const document *opened, const arguments *given,
                                const level_report *found)
{
    g_autofree char *title = g_path_get_basename(opened->path);
    flat_drawing made = {given->frame.width, .height = given->frame.height};
    overview_draw(&made, title, &opened->level, found, given->annotations);
    return made;
}

static bool overview_to_svg(const document *opened, const arguments *given,
                            const level_report *found, clv_error *error)
{
    g_autofree char *title = g_path_get_basename(opened->path);
    flat_drawing made = overview_of(opened, given, found);
    bool done = drawing_write_svg(&made, given->output, title, error) &&
                report(given, &(frame_stats){0}, "svg", error);
    drawing_free(&made);
    return done;
}

// Draws over the renderer's last frame.
static bool annotate(const document *opened, const arguments *given, const level_report *found,
                     const frame_settings *frame, depth_range depths, clv_error *error)
{
    canvas sheet = {frame->width, frame->height, .scale = 1};
    overlay panels = {0};
    typeface font;
    painter with = {&sheet, &panels, &font};
    bool done = typeface_open(&font, error);
    if (done && given->camera.view == VIEW_MAP) {
        flat_drawing made = overview_of(opened, given, found);
        done = paint_drawing(with, &made, error);
        drawing_free(&made);
    } else if (done) {
        annotated_level shown = {&opened->level, found, given->annotations,
                                 given->reading.shows_entities, SIZE_MAX};
        done = paint_annotations(with, &shown, &frame->camera, depths, error);
    }
    canvas_free(&sheet);
    overlay_free(&panels);
    return done;
}

static bool draw_to_file(const document *opened, const arguments *given, const level_report *found,
                         clv_error *error)
{
    frame_settings frame = frame_of(opened, given);
    frame.inspection.leaves_depths = is_annotated(given);
    frame_stats stats = {0};
    progress_begin("drawing");
    renderer *drawer =
        renderer_with_world(renderer_create(opened->level.scene, opened->level.tree, error),
                            opened->world, STREAM_COMPLETE);
    // Compiling and loading leave much freed memory behind, which the driver cannot use.
    memory_trim_heap();
    bool is_drawn = drawer && renderer_draw(drawer, &frame, &stats, error);
    if (is_drawn && is_annotated(given)) {
        renderer_resume(drawer);
        is_drawn = annotate(opened, given, found, &frame, stats.depths, error);
    }
    uint8_t *pixels = is_drawn ? renderer_read(drawer, error) : NULL;
    renderer_destroy(drawer);
    bool done = pixels && write_png(given->output, frame.width, frame.height, pixels, error);
    free(pixels);
    return done && report(given, &stats, gl_renderer_name(), error);
}

static bool draw(document *opened, const arguments *given, const level_report *found,
                 clv_error *error)
{
    if (output_ends_in(given, ".svg") && given->camera.view == VIEW_MAP) {
        return overview_to_svg(opened, given, found, error);
    }
    if (output_ends_in(given, ".svg")) {
        return need_one_level(opened, given, error) &&
               document_need_tree(opened, &given->compiling, error) &&
               draw_to_svg(opened, given, error);
    }
    bool needs_tree = mode_uses_tree(given->frame.mode) || given->frame.wireframe;
    headless_context headless;
    if ((needs_tree && !document_need_tree(opened, &given->compiling, error)) ||
        !headless_open(&headless, error)) {
        return false;
    }
    bool done = draw_to_file(opened, given, found, error);
    headless_close(&headless);
    return done;
}

bool command_render(document *opened, const arguments *given, clv_error *error)
{
    level_report found = {.heat.most = 0};
    bool done = (!is_annotated(given) || (need_one_level(opened, given, error) &&
                                          need_report(&found, opened, given, error))) &&
                draw(opened, given, &found, error);
    report_free(&found);
    return done;
}
