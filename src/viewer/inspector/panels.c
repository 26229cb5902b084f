#include "viewer/inspector/panels.h"

#include <glib.h>

#define PANEL_OPACITY 0.73
#define WIDEST_TEXT_LINES 25
#define BAR_WIDTH_LINES 28

void page_flush(page *layout, const clv_box *area)
{
    layout->has_failed = layout->has_failed || !canvas_draw(layout->sheet, area, layout->error);
}

void page_image(page *layout, const image *picture, clv_vec3 top_left)
{
    page_flush(layout, NULL);
    int bottom = layout->sheet->height - (int)lround(top_left.y) - picture->height;
    layout->has_failed = layout->has_failed || !(picture->pixels || FAIL_MEMORY(layout->error)) ||
                         !overlay_draw_image(&layout->view->panels, picture,
                                             (int)lround(top_left.x), bottom, layout->error);
}

void page_add_control(page *layout, control added)
{
    layout->has_failed |= !(ARRAY_PUSH(*layout->controls, added) || FAIL_MEMORY(layout->error));
}

// A click on a panel is not one on the level behind it.
static clv_box take_room(page *layout, panel_side side, double width, double height)
{
    double gap = floor(layout->line / 2.0), spare = layout->sheet->width - width;
    double left = side == AT_LEFT ? gap : side == AT_RIGHT ? spare - gap : floor(spare / 2);
    double top = layout->used[side] + gap;
    layout->used[side] = top + height;
    layout->view->bottom_panels_height = (int)ceil(layout->used[AT_BOTTOM]);
    top = side == AT_BOTTOM ? layout->sheet->height - top - height : top;
    clv_box area = {{left, top, 0}, {left + width, top + height, 0}};
    page_add_control(layout, (control){.area = area});
    return area;
}

clv_box page_add_panel(page *layout, panel_side side, double width, double height)
{
    clv_box area = take_room(layout, side, round(width), round(height));
    canvas_rectangle(layout->sheet, area, (pen){BLACK, .opacity = PANEL_OPACITY});
    return area;
}

void page_add_text(page *layout, panel_side side, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    int widest = (side == AT_BOTTOM ? 2 : 1) * WIDEST_TEXT_LINES * layout->line;
    image panel = text_panel(&layout->view->font, text, layout->line,
                             MIN(widest, layout->sheet->width - layout->line));
    page_image(layout, &panel, take_room(layout, side, panel.width, panel.height).min);
    free(panel.pixels);
}

void page_label(page *layout, clv_vec3 centre, uint32_t color, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    image label = text_panel(&layout->view->font, text, layout->line, INT_MAX);
    text_panel_keep_letters(&label, color);
    page_image(layout, &label,
               (clv_vec3){centre.x - label.width / 2.0, centre.y - label.height / 2.0, 0});
    free(label.pixels);
}

clv_box page_add_bar(page *layout, const char *caption)
{
    double line = layout->line;
    clv_box area = page_add_panel(
        layout, AT_BOTTOM, lesser(BAR_WIDTH_LINES * line, layout->sheet->width - line), 3 * line);
    page_label(layout, area_point(area, 0.5, 0.3), WHITE, "%s", caption);
    return (clv_box){{area.min.x + line, area.max.y - round(1.4 * line), 0},
                     {area.max.x - line, area.max.y - round(0.4 * line), 0}};
}

void page_add_slider(page *layout, const char *caption, double share, uint32_t color,
                     control handle)
{
    handle.area = page_add_bar(layout, caption);
    clv_vec3 start = area_point(handle.area, 0, 0.5), knob = area_point(handle.area, share, 0.5);
    canvas_line(layout->sheet, start, area_point(handle.area, 1, 0.5),
                (pen){WHITE, 0.3, .width = 4});
    canvas_line(layout->sheet, start, knob, (pen){color, 1, .width = 4});
    canvas_line(layout->sheet, knob, knob, (pen){WHITE, 1, .width = 13});
    page_add_control(layout, handle);
}
