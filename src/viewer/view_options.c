#include "viewer/view_options.h"

#include "document/part_rules.h"
#include "viewer/notice.h"

#include <glib.h>

// Points are printed to this share of the distance that the camera looks across, which is finer
// than a float on the GPU resolves.
#define PRECISION 1e-8

static void add_point(GString *text, const char *name, clv_vec3 point, double scale)
{
    double step = pow(10, floor(log10(PRECISION * scale)));
    const double values[] = {point.x, point.y, point.z};
    g_string_append_printf(text, " --%s", name);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        g_string_append_printf(text, "%c%.15g", i ? ',' : ' ',
                               round(values[i] / step) * step + 0.0);
    }
}

static void add_camera(GString *text, const viewer *view)
{
    const clv_camera *camera = &view->frame.camera;
    double scale = lesser(vec3_distance(camera->eye, camera->target), viewer_scene_radius(view));
    if (view->projection == VIEW_OBLIQUE) {
        g_string_append_printf(text, " --view oblique --lift %.9g --zoom %.9g", camera->lift,
                               view->frame.height /
                                   (2 * camera_half_height(camera) * camera_stretch(camera)));
    } else {
        g_string_append(text, camera->orthographic ? " --view orthographic" : "");
        add_point(text, "eye", camera->eye, scale);
    }
    add_point(text, "target", camera->target, scale);
    add_point(text, "up", camera->up, 1);
    g_string_append_printf(text, " --fov %.9g", camera->fov);
    if (camera->pixel_aspect > 0) {
        g_string_append_printf(text, " --pixel-aspect %.9g", camera->pixel_aspect);
    }
}

// The rules are listed newest first, so each goes in before the last.
static void add_solids(GString *text, const viewer *view)
{
    const frame_settings *frame = &view->frame;
    const clv_scene *scene = view->shown->level.scene;
    if (frame->inspection.has_section) {
        clv_plane plane = section_as_asked(&frame->inspection, scene->tolerance);
        add_point(text, "section", plane.normal, 1e-4);
        g_string_append_printf(text, ",%.12g",
                               fabs(plane.offset) < 1e-6 * scene->tolerance ? 0 : plane.offset);
    }
    g_string_append(text, frame->lines.shows_hidden ? " --dashed"
                          : frame->lines.is_on      ? " --lines"
                                                    : "");
    size_t end = text->len;
    for (const part_rule *rule = view->options->reading.part_rules; rule; rule = rule->before) {
        g_autofree char *quoted = g_shell_quote(rule->pattern);
        g_autofree char *option =
            g_strdup_printf(" --%s %s", part_action_names[rule->action], quoted);
        if (part_rule_applies(rule, view->shown->path, scene->source->map_name)) {
            g_string_insert(text, (gssize)end, option);
        }
    }
}

// Only what a key can change: the rest stands on the window's own command line.
static void add_settings(GString *text, const viewer *view)
{
    const frame_settings *frame = &view->frame;
    g_string_append_printf(text, " --size %dx%d --mode %s%s%s", frame->width, frame->height,
                           draw_mode_names[frame->mode], frame->wireframe ? " --wireframe" : "",
                           frame->no_cull        ? " --no-cull"
                           : frame->no_occlusion ? " --no-occlusion"
                                                 : "");
    g_string_append(text, frame->light_alone ? " --light-alone" : "");
    const viewer_options *options = view->options;
    g_string_append(text, options->reading.shows_entities ? " --entities" : "");
    g_string_append(text, options->annotations.shows_problems ? " --problems" : "");
    g_string_append(text, options->annotations.shows_heat ? " --heat" : "");
    g_string_append(text, options->shows_overview ? " --view map" : "");
    if (options->reading.play.has_skill) {
        g_string_append_printf(text, " --skill %d", options->reading.play.skill);
    }
    if (options->reading.play.has_mode) {
        g_string_append_printf(text, " --game-mode %s",
                               game_mode_names[options->reading.play.mode]);
    }
    if (frame->xray) {
        g_string_append_printf(text, " --opacity %.9g", frame->xray_opacity);
    }
    if (frame->terrain_light != LIGHT_BOTH) {
        g_string_append_printf(text, " --terrain-light %s",
                               terrain_light_names[frame->terrain_light]);
    }
    if (frame->time != 0) {
        g_string_append_printf(text, " --time %.12g", frame->time);
    }
    if (view->shown->level.scene->source->map_name) {
        g_autofree char *quoted = g_shell_quote(view->shown->level.scene->source->map_name);
        g_string_append_printf(text, " --map %s", quoted);
    }
}

void viewer_print_options(viewer *view, G_GNUC_UNUSED int unused)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_camera(text, view);
    add_settings(text, view);
    add_solids(text, view);
    g_autofree char *valid = g_utf8_make_valid(text->str + 1, -1);
    view->options->print(valid);
    libglfw.glfwSetClipboardString(NULL, valid);
    viewer_notify(view, "printed and copied: %s", valid);
}
