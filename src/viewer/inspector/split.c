// The current mode beside the Z-buffer mode.
#include "viewer/inspector/tools.h"

// A pixel differs if a channel does by more than this.
#define CHANNEL_SLACK 3

void split_toggle(viewer *view, G_GNUC_UNUSED int unused)
{
    view->tools->split.is_on = !view->tools->split.is_on;
    view->tools->split.is_told = false;
}

static double share_differing(const uint8_t *a, const uint8_t *b, size_t count)
{
    size_t differing = 0;
    for (size_t i = 0; i < 3 * count; i += 3) {
        differing += abs(a[i] - b[i]) > CHANNEL_SLACK || abs(a[i + 1] - b[i + 1]) > CHANNEL_SLACK ||
                     abs(a[i + 2] - b[i + 2]) > CHANNEL_SLACK;
    }
    return (double)differing / (double)count;
}

static char *verdict(const viewer *view)
{
    return g_strdup_printf("%.2f%% of the pixels differ between %s and zbuffer",
                           100 * view->tools->split.share, draw_mode_names[view->frame.mode]);
}

static int divider_column(const viewer *view)
{
    return (int)clamp(round(view->tools->split.divider * view->frame.width), 0,
                      view->frame.width - 1);
}

bool split_draw(viewer *view, clv_error *error)
{
    frame_settings other = view->frame;
    other.mode = MODE_ZBUFFER;
    int column = divider_column(view);
    uint8_t *theirs = renderer_draw(view->drawer, &other, &view->stats, error)
                          ? renderer_read(view->drawer, error)
                          : NULL;
    image right = theirs ? frame_as_image(view, &other, column, error) : (image){0};
    uint8_t *ours = right.pixels &&
                            renderer_draw(view->drawer, &view->frame, &view->stats, error) &&
                            colors_measure_overdraw(view, error)
                        ? renderer_read(view->drawer, error)
                        : NULL;
    renderer_resume(view->drawer);
    bool done = ours && overlay_draw_image(&view->panels, &right, column, 0, error);
    if (done) {
        view->tools->split.share =
            share_differing(ours, theirs, (size_t)other.width * (size_t)other.height);
    }
    if (done && !view->tools->split.is_told) {
        g_autofree char *text = verdict(view);
        view->options->report(text);
        view->tools->split.is_told = true;
    }
    free(theirs);
    free(ours);
    free(right.pixels);
    return done;
}

static void drag_divider(viewer *view, G_GNUC_UNUSED pointer_act act, clv_vec3 place,
                         G_GNUC_UNUSED uint32_t unused)
{
    clv_box handle = view->tools->grabbed.area;
    view->tools->split.divider = clamp(area_point(handle, place.x, 0).x / view->frame.width, 0, 1);
}

static void show(viewer *view, page *layout)
{
    if (!view->tools->split.is_on) {
        return;
    }
    double x = divider_column(view), line = layout->line, height = view->frame.height;
    clv_vec3 top = {x, 0, 0}, bottom = {x, height, 0}, knob = {x, height / 2, 0};
    canvas_line(layout->sheet, top, bottom, (pen){BLACK, 0.5, .width = 4});
    canvas_line(layout->sheet, top, bottom, (pen){WHITE, 1, .width = 2});
    canvas_line(layout->sheet, knob, knob, (pen){BLACK, 0.5, .width = 18});
    canvas_line(layout->sheet, knob, knob, (pen){WHITE, 1, .width = 15});
    page_add_control(layout, (control){{{x - line / 2, 0, 0}, {x + line / 2, height, 0}},
                                       .point = drag_divider});
    for (int side = -1; side <= 1; side += 2) {
        clv_vec3 centre = {x + side * 2.9 * line, 1.3 * line, 0},
                 half = {2.4 * line, 0.8 * line, 0};
        canvas_rectangle(layout->sheet, (clv_box){vec3_sub(centre, half), vec3_add(centre, half)},
                         (pen){BLACK, .opacity = 0.73});
        page_label(layout, centre, WHITE, "%s",
                   draw_mode_names[side < 0 ? view->frame.mode : MODE_ZBUFFER]);
    }
    g_autofree char *text = verdict(view);
    page_add_text(layout, AT_BOTTOM, "%s", text);
}

const tool split_tool = {.show = show};
