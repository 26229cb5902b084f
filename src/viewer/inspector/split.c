// The split view: the current mode left of a divider, and the Z-buffer mode right of it.
#include "viewer/inspector/tools.h"

// A pixel differs if a channel does by more than this.
#define CHANNEL_SLACK 3

void split_toggle(viewer *view, G_GNUC_UNUSED int unused)
{
    view->tools->split.is_on = !view->tools->split.is_on;
    view->tools->split.has_begun = false;
}

// Counts the pixels that differ between two frames. The first time, it also moves the divider to
// their median column. It then crosses what differs, and each side shows about half of that.
static void compare(viewer *view, const uint8_t *a, const uint8_t *b)
{
    size_t width = (size_t)view->frame.width, count = width * (size_t)view->frame.height, total = 0;
    g_autofree size_t *in_column = g_new0(size_t, width);
    for (size_t i = 0; i < count; i++, a += 3, b += 3) {
        if (abs(a[0] - b[0]) > CHANNEL_SLACK || abs(a[1] - b[1]) > CHANNEL_SLACK ||
            abs(a[2] - b[2]) > CHANNEL_SLACK) {
            in_column[i % width]++;
            total++;
        }
    }
    view->tools->split.share = (double)total / (double)count;
    for (size_t x = 0, passed = 0; !view->tools->split.has_begun && 2 * passed < total; x++) {
        passed += in_column[x];
        view->tools->split.divider = (double)x / (double)width;
    }
}

static char *outcome_text(const viewer *view)
{
    return g_strdup_printf("%.2f%% of the pixels differ between %s and zbuffer",
                           100 * view->tools->split.share, draw_mode_names[view->frame.mode]);
}

static int divider_column(const viewer *view)
{
    return (int)clamp(round(view->tools->split.divider * view->frame.width), 0,
                      view->frame.width - 1);
}

static uint8_t *draw_and_read(viewer *view, const frame_settings *settings, clv_error *error)
{
    return renderer_draw(view->renderer, settings, &view->stats, error)
               ? renderer_read(view->renderer, error)
               : NULL;
}

bool split_draw(viewer *view, clv_error *error)
{
    frame_settings other = view->frame;
    other.mode = MODE_ZBUFFER;
    uint8_t *theirs = draw_and_read(view, &other, error);
    uint8_t *ours = theirs ? draw_and_read(view, &view->frame, error) : NULL;
    image right = {0};
    if (ours && colors_measure_overdraw(view, error)) {
        compare(view, ours, theirs);
        right = frame_as_image(theirs, &other, divider_column(view), error);
    }
    renderer_resume(view->renderer);
    bool done =
        right.pixels && overlay_draw_image(&view->panels, &right, divider_column(view), 0, error);
    if (done && !view->tools->split.has_begun) {
        g_autofree char *text = outcome_text(view);
        view->options->report(text);
        view->tools->split.has_begun = true;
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
    g_autofree char *text = outcome_text(view);
    page_add_text(layout, AT_BOTTOM, "%s", text);
}

const tool split_tool = {.show = show};
