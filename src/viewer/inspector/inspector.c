#include "viewer/inspector/inspector.h"

#include "viewer/inspector/tools.h"

#define CLICK_SLACK_PIXELS 4.0
#define PROGRESS_SECONDS 0.1

// The panels shrink in a window that has room for fewer lines.
#define FEWEST_LINES 36
#define SMALLEST_LINE_HEIGHT 11

// In the order of their panels.
static const tool *const all_tools[] = {
    &split_tool,     &scrubber_tool, &section_tool, &colors_tool, &frozen_tool, &minimap_tool,
    &sight_tool,     &trials_tool,   &way_tool,     &leak_tool,   &cells_tool,  &pvs_tool,
    &colliders_tool, &diagram_tool,  &surface_tool, &report_tool, &flight_tool,
};

inspector *inspector_create(void)
{
    inspector *tools = g_new0(inspector, 1);
    tools->grabbed.area = box_empty();
    tools->split.divider = 0.5;
    tools->report.chosen = SIZE_MAX;
    return tools;
}

void inspector_forget_level(inspector *tools)
{
    for (size_t i = 0; i < COUNT_OF(all_tools); i++) {
        if (all_tools[i]->forget) {
            all_tools[i]->forget(tools);
        }
    }
    tools->controls.count = 0;
}

void inspector_destroy(inspector *tools)
{
    inspector_forget_level(tools);
    if (tools->sheet.program) {
        canvas_free(&tools->sheet);
    }
    ARRAY_FREE(tools->sheet.vertices);
    ARRAY_FREE(tools->controls);
    ARRAY_FREE(tools->trials.wall_corners);
    arena_free(&tools->part_rules);
    g_free(tools);
}

void inspector_forget_pick(viewer *view)
{
    surface_tool.forget(view->tools);
}

void inspector_arrive(viewer *view)
{
    inspector *tools = view->tools;
    view->frame.inspection.is_frozen = false;
    minimap_arrive(view);
    tools->trials.wall_corners.count = tools->trials.count = 0;
    tools->trials.is_on = false;
    tools->way.click_count = 0;
    tools->report.chosen = SIZE_MAX;
}

void inspector_update(viewer *view)
{
    for (size_t i = 0; i < COUNT_OF(all_tools); i++) {
        if (all_tools[i]->update) {
            all_tools[i]->update(view);
        }
    }
}

double inspector_seconds_left(const viewer *view)
{
    const inspector *tools = view->tools;
    return tools->scrubber.is_playing || tools->flight.is_flying ? 0
           : tools->cells.builder.thread                         ? PROGRESS_SECONDS
                                                                 : HUGE_VAL;
}

image frame_as_image(const uint8_t *colors, const frame_settings *settings, int first_column,
                     clv_error *error)
{
    image made = {.width = settings->width - first_column, .height = settings->height};
    made.pixels = colors ? ALLOCATE(uint8_t, 4 * (size_t)made.width * (size_t)made.height) : NULL;
    if (colors && !made.pixels) {
        (void)FAIL_MEMORY(error);
    }
    uint8_t *to = made.pixels;
    for (int y = 0; to && y < made.height; y++) {
        const uint8_t *from =
            colors + 3 * ((size_t)y * (size_t)settings->width + (size_t)first_column);
        for (int x = 0; x < made.width; x++, from += 3, to += 4) {
            memcpy(to, from, 3);
            to[3] = UINT8_MAX;
        }
    }
    return made;
}

static void size_canvas(viewer *view)
{
    float scale;
    libglfw.glfwGetWindowContentScale(view->window, NULL, &scale);
    view->tools->sheet.width = view->frame.width;
    view->tools->sheet.height = view->frame.height;
    view->tools->sheet.scale = scale;
}

bool inspector_draw(viewer *view, clv_error *error)
{
    size_canvas(view);
    view->frame.inspection.leaves_depths = false;
    bool done = true;
    for (size_t i = 0; done && i < COUNT_OF(all_tools); i++) {
        done = !all_tools[i]->prepare || all_tools[i]->prepare(view, error);
    }
    // A part of the order has no depths to hide anything by.
    view->frame.inspection.leaves_depths &= view->frame.inspection.scrub == SCRUB_OFF;
    if (!done || !(view->tools->split.is_on
                       ? split_draw(view, error)
                       : renderer_draw(view->renderer, &view->frame, &view->stats, error) &&
                             colors_measure_overdraw(view, error))) {
        return false;
    }
    marker marks = marker_start(&view->tools->sheet, &view->frame.camera, view->stats.depths);
    for (size_t i = 0; i < COUNT_OF(all_tools); i++) {
        marks.sheet->is_out_of_memory |= all_tools[i]->mark && !all_tools[i]->mark(view, &marks);
    }
    renderer_resume(view->renderer);
    return marker_finish(&marks, error) && lines_paint(view, error) && report_annotate(view, error);
}

bool inspector_show(viewer *view, int line_height, int top, clv_error *error)
{
    size_canvas(view);
    inspector *tools = view->tools;
    int fitting =
        MAX(view->frame.height / FEWEST_LINES, (int)(SMALLEST_LINE_HEIGHT * tools->sheet.scale));
    page layout = {view,
                   &tools->sheet,
                   &tools->controls,
                   MIN(line_height, fitting),
                   {[AT_LEFT] = top},
                   .error = error};
    tools->controls.count = 0;
    for (size_t i = 0; i < COUNT_OF(all_tools); i++) {
        if (all_tools[i]->show) {
            all_tools[i]->show(view, &layout);
        }
    }
    page_flush(&layout, NULL);
    return !layout.has_failed;
}

// The pointer moves in the window's units, which on a dense screen are not pixels.
static clv_vec3 pointed_pixel(const viewer *view)
{
    int height;
    libglfw.glfwGetWindowSize(view->window, NULL, &height);
    return vec3_scale((clv_vec3){view->cursor[0] + 0.5, view->cursor[1] + 0.5, 0},
                      (double)view->frame.height / MAX(height, 1));
}

static const control *pointed_control(const viewer *view)
{
    const control_array *controls = &view->tools->controls;
    for (size_t i = controls->count; i-- > 0;) {
        if (box_distance(controls->items[i].area, pointed_pixel(view)) == 0) {
            return &controls->items[i];
        }
    }
    return NULL;
}

static void send_to_grabbed(viewer *view, pointer_act act)
{
    const control *held = &view->tools->grabbed;
    if (held->point) {
        clv_vec3 offset = vec3_sub(pointed_pixel(view), held->area.min),
                 size = vec3_sub(held->area.max, held->area.min);
        held->point(view, act, (clv_vec3){offset.x / size.x, offset.y / size.y, 0}, held->argument);
        view->needs_frame = true;
    }
}

void inspector_press(viewer *view, bool is_down)
{
    inspector *tools = view->tools;
    if (is_down) {
        const control *under = pointed_control(view);
        tools->grabbed = under ? *under : (control){.area = box_empty()};
        tools->pressed_at = pointed_pixel(view);
        tools->is_click = true;
        send_to_grabbed(view, POINTER_PRESSED);
        return;
    }
    if (box_is_empty(tools->grabbed.area) && tools->is_click) {
        (tools->way.kind == WAY_OFF ? surface_click : way_click)(view, tools->pressed_at);
    }
    send_to_grabbed(view, POINTER_RELEASED);
    tools->grabbed = (control){.area = box_empty()};
    tools->is_click = false;
}

bool inspector_drag(viewer *view)
{
    inspector *tools = view->tools;
    tools->is_click &= vec3_distance(pointed_pixel(view), tools->pressed_at) <=
                       CLICK_SLACK_PIXELS * tools->sheet.scale;
    send_to_grabbed(view, POINTER_DRAGGED);
    return !box_is_empty(tools->grabbed.area);
}

bool inspector_wheel(viewer *view, double steps)
{
    const control *under = pointed_control(view);
    if (under && under->turn) {
        under->turn(view, steps);
        view->needs_frame = true;
    }
    return under && under->turn;
}

static void move_slider(viewer *view, int way, bool to_end)
{
    const frame_inspection *shown = &view->frame.inspection;
    if (shown->has_section && (view->tools->slides_section || shown->scrub == SCRUB_OFF)) {
        section_move(view, way, to_end);
    } else if (shown->scrub != SCRUB_OFF) {
        scrubber_move(view, way, to_end);
    } else {
        viewer_notify(view, "nothing to move: R starts the scrubber, and K a section");
    }
}

void slider_step(viewer *view, int way)
{
    move_slider(view, way, false);
}

void slider_jump(viewer *view, int way)
{
    move_slider(view, way, true);
}
