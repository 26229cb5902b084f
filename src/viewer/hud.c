#include "viewer/hud.h"

#include <glib.h>
#include <stdio.h>

#define LINE_HEIGHT 17.0F // in pixels, before the screen's scale
#define NOTICE_SECONDS 3.0
#define NOTICE_LETTERS_A_SECOND 20.0

typedef enum anchor {
    AT_TOP_LEFT,
    AT_BOTTOM_LEFT,
    AT_CENTRE,
} anchor;

void hud_notify(viewer *view, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(view->notice, sizeof view->notice, format, arguments);
    va_end(arguments);
    view->notice_ends =
        glfwGetTime() + NOTICE_SECONDS + (double)strlen(view->notice) / NOTICE_LETTERS_A_SECOND;
    view->needs_show = true;
}

void hud_set_title(viewer *view)
{
    g_autofree char *name = g_filename_display_basename(view->shown->path);
    g_autofree char *title =
        g_strdup_printf("%s - %s - Cleave", name, draw_mode_names[view->frame.mode]);
    glfwSetWindowTitle(view->window, title);
}

static bool draw_panel(viewer *view, const char *text, anchor place, clv_error *error)
{
    float scale;
    glfwGetWindowContentScale(view->window, NULL, &scale);
    int line_height = (int)lroundf(LINE_HEIGHT * scale), gap = line_height / 2;
    int width = view->frame.width, height = view->frame.height;
    image panel = text_panel(&view->font, text, line_height, width - 2 * gap);
    if (!panel.pixels) {
        return FAIL_MEMORY(error);
    }
    int top = height - gap - panel.height;
    int x = place == AT_CENTRE ? (width - panel.width) / 2 : gap;
    int y = place == AT_CENTRE     ? MIN((height - panel.height) / 2, top)
            : place == AT_TOP_LEFT ? top
                                   : gap;
    bool done = overlay_draw_image(&view->panels, &panel, x, y, error);
    free(panel.pixels);
    return done;
}

static char *status_text(const viewer *view)
{
    static const char *const meanings[MODE_COUNT] = {
        [MODE_HYBRID] = "tree and depth buffer",      [MODE_BSP] = "tree alone",
        [MODE_ZBUFFER] = "depth buffer alone",        [MODE_NONE] = "no tree, no depth buffer",
        [MODE_PEEL] = "depth peeling, the reference",
    };
    const frame_settings *frame = &view->frame;
    bool by_tree = mode_uses_tree(frame->mode);
    return g_strdup_printf(
        "%s: %s\n%.1f ms, %zu %s drawn%s%s\nH for help", draw_mode_names[frame->mode],
        meanings[frame->mode], 1000 * view->frame_seconds, view->stats.fragments_drawn,
        by_tree ? "fragments" : "polygons", by_tree && frame->no_cull ? ", culling off" : "",
        frame->xray ? ", X-ray" : "");
}

bool hud_draw(viewer *view, const char *help, clv_error *error)
{
    g_autofree char *status = status_text(view);
    return draw_panel(view, status, AT_TOP_LEFT, error) &&
           (!view->notice[0] || draw_panel(view, view->notice, AT_BOTTOM_LEFT, error)) &&
           (!view->shows_help || draw_panel(view, help, AT_CENTRE, error));
}
