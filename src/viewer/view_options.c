#include "viewer/view_options.h"

#include "viewer/hud.h"

#include <glib.h>

// Of the distance that the camera looks across: below what a float on the GPU can tell.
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
    const camera *lens = &view->frame.camera;
    double scale = lesser(vec3_distance(lens->eye, lens->target), viewer_scene_radius(view));
    if (view->projection == VIEW_OBLIQUE) {
        g_string_append_printf(text, " --view oblique --lift %.9g --zoom %.9g", lens->lift,
                               view->frame.height /
                                   (2 * camera_half_height(lens) * camera_stretch(lens)));
    } else {
        g_string_append(text, lens->parallel ? " --view parallel" : "");
        add_point(text, "eye", lens->eye, scale);
    }
    add_point(text, "target", lens->target, scale);
    add_point(text, "up", lens->up, 1);
    g_string_append_printf(text, " --fov %.9g", lens->fov);
}

// Only what a key can change: the rest stands on the window's own command line.
static void add_settings(GString *text, const viewer *view)
{
    const frame_settings *frame = &view->frame;
    g_string_append_printf(text, " --size %dx%d --mode %s%s%s", frame->width, frame->height,
                           draw_mode_names[frame->mode], frame->outlines ? " --outlines" : "",
                           frame->no_cull        ? " --no-cull"
                           : frame->no_occlusion ? " --no-occlusion"
                                                 : "");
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
    if (view->shown->scene->map_name) {
        g_autofree char *quoted = g_shell_quote(view->shown->scene->map_name);
        g_string_append_printf(text, " --map %s", quoted);
    }
}

void viewer_print_options(viewer *view, G_GNUC_UNUSED int unused)
{
    g_autoptr(GString) text = g_string_new(NULL);
    add_camera(text, view);
    add_settings(text, view);
    g_autofree char *valid = g_utf8_make_valid(text->str + 1, -1);
    view->options->print(valid);
    glfwSetClipboardString(NULL, valid);
    hud_notify(view, "printed and copied: %s", valid);
}
