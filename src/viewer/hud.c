#include "viewer/hud.h"

#include "viewer/help.h"
#include "viewer/inspector/inspector.h"
#include "viewer/loading.h"
#include "viewer/walking.h"

#include <glib.h>

#define LINE_HEIGHT 17.0F // in pixels, before the screen's scale

void hud_set_title(viewer *view)
{
    g_autofree char *name = g_filename_display_basename(view->shown->path);
    const char *map_name = view->shown->level.scene->source->map_name;
    g_autofree char *map = g_utf8_make_valid(map_name ? map_name : "", -1);
    loading_status status = loading_status_of(view);
    const char *state = status.doing        ? "loading - "
                        : status.problem    ? "error - "
                        : view->walk.walker ? "walking - "
                                            : "";
    g_autofree char *title = g_strdup_printf("%s%s%s - %s - %sCleave", name, *map ? ": " : "", map,
                                             draw_mode_names[view->frame.mode], state);
    if (g_strcmp0(title, view->title) != 0) {
        libglfw.glfwSetWindowTitle(view->window, title);
        SWAP(char *, title, view->title);
    }
}

// Consumes the panel.
static bool draw_panel(viewer *view, image panel, int x, int y, clv_error *error)
{
    bool done = (panel.pixels || FAIL_MEMORY(error)) &&
                overlay_draw_image(&view->panels, &panel, x, y, error);
    free(panel.pixels);
    return done;
}

// Draws the help in the room below `top`.
static bool draw_help(viewer *view, const char *help, int line_height, int top, clv_error *error)
{
    help_layout fitted =
        help_lay_out(&view->font, help, line_height, view->frame.width - line_height,
                     top - line_height / 2, view->help_page);
    view->help_page_count = fitted.page_count;
    image panel = text_panel(&view->font, fitted.text, fitted.line_height, INT_MAX);
    g_free(fitted.text);
    int y = MIN((view->frame.height - panel.height) / 2, top - panel.height);
    return draw_panel(view, panel, MAX(0, (view->frame.width - panel.width) / 2), y, error);
}

// What the frame's count is of. The inspector's panels count the whole tree, or the steps in view.
static const char *drawn_noun(const viewer *view)
{
    bool is_one = view->stats.fragments_drawn == 1;
    if (!mode_uses_tree(view->frame.mode)) {
        return is_one ? "polygon" : "polygons";
    }
    if (frame_draws_opaque_first(&view->frame)) {
        return is_one ? "polygon or fragment" : "polygons and fragments";
    }
    return is_one ? "fragment" : "fragments";
}

static char *status_text(const viewer *view)
{
    static const char *const meanings[MODE_COUNT] = {
        [MODE_HYBRID] = "tree and depth buffer",      [MODE_BSP] = "painter's algorithm alone",
        [MODE_ZBUFFER] = "depth buffer alone",        [MODE_NONE] = "no tree, no depth buffer",
        [MODE_PEEL] = "depth peeling, the reference",
    };
    const frame_settings *frame = &view->frame;
    bool by_tree = mode_uses_tree(frame->mode);
    g_autofree char *walk = walking_status(view);
    // To about a thousandth of the level's size.
    double step = pow(10, floor(log10(viewer_scene_radius(view))) - 3);
    clv_vec3 eye = vec3_scale(frame->camera.eye, 1 / step);
    eye = vec3_scale((clv_vec3){round(eye.x) + 0.0, round(eye.y) + 0.0, round(eye.z) + 0.0}, step);
    return g_strdup_printf(
        "%s: %s\ndrawn now: %zu %s%s%s\nat %.6g, %.6g, %.6g\n"
        "%sCPU %.1f ms, OpenGL %.1f ms; H for help",
        draw_mode_names[frame->mode], meanings[frame->mode], view->stats.fragments_drawn,
        drawn_noun(view), by_tree && frame->no_cull ? ", culling off" : "",
        frame->xray ? ", X-ray" : "", eye.x, eye.y, eye.z, walk,
        1000 * view->timer.processor_seconds, 1000 * view->timer.graphics_seconds);
}

static image progress_panel(viewer *view, const loading_status *status, int line_height, int width)
{
    g_autofree char *name = g_filename_display_basename(status->path);
    g_autofree char *text = status->share_done > 0 ? g_strdup_printf("%s %s %3.0f%%", status->doing,
                                                                     name, 100 * status->share_done)
                                                   : g_strdup_printf("%s %s", status->doing, name);
    image panel = text_panel(&view->font, text, line_height, width);
    text_panel_add_bar(&panel, line_height / 4, status->share_done);
    return panel;
}

// Stacks the notice, the error and the progress bar upwards at the left, from above the sliders and
// the other panels at the bottom.
static bool draw_messages(viewer *view, int line_height, int gap, clv_error *error)
{
    loading_status status = loading_status_of(view);
    int width = view->frame.width - 2 * gap;
    image panels[3];
    size_t count = 0;
    if (view->notice[0]) {
        panels[count++] = text_panel(&view->font, view->notice, line_height, width);
    }
    if (status.problem) {
        g_autofree char *text =
            g_strdup_printf("%s\nThis is the last version that could be read.", status.problem);
        panels[count] = text_panel(&view->font, text, line_height, width);
        text_panel_mark_as_error(&panels[count++]);
    }
    if (status.doing) {
        panels[count++] = progress_panel(view, &status, line_height, width);
    }
    bool done = true;
    int y = view->bottom_panels_height + gap;
    for (size_t i = 0; i < count; y += panels[i++].height + gap) {
        done &= draw_panel(view, panels[i], gap, y, error);
    }
    return done;
}

bool hud_draw(viewer *view, const char *help, clv_error *error)
{
    float scale;
    libglfw.glfwGetWindowContentScale(view->window, NULL, &scale);
    int line_height = (int)lroundf(LINE_HEIGHT * scale), gap = line_height / 2;
    // The overview has its title there.
    g_autofree char *text = view->options->shows_overview ? NULL : status_text(view);
    image status =
        text ? text_panel(&view->font, text, line_height, view->frame.width - 2 * gap) : (image){0};
    int status_bottom = view->frame.height - gap - status.height;
    view->bottom_panels_height = 0;
    return (!text || draw_panel(view, status, gap, status_bottom, error)) &&
           inspector_show(view, line_height, view->frame.height - status_bottom, error) &&
           (!view->shows_help || draw_help(view, help, line_height, status_bottom - gap, error)) &&
           draw_messages(view, line_height, gap, error);
}
