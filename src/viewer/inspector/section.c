// A plane across an axis that cuts the level open.
#include "viewer/inspector/tools.h"

// A step is as far as the eye flies in this time, and at most this share of the whole way.
#define STEP_SECONDS 0.05
#define LONGEST_STEP 0.01
#define SHIFT_STEPS 10

// The plane is moved this many tolerances off its place, since a face often lies in the middle of a
// level and would flicker. Its range passes the bounds by twice that, so that each end is clear.
#define OFFSET_TOLERANCES 2
#define MARGIN_TOLERANCES (2 * OFFSET_TOLERANCES)

enum {
    SECTION_COLOR = 0xff5c8a
};

// Goes from the horizontal plane to the two vertical ones, and then off. The side that the eye is
// on is cut away.
void section_cycle(viewer *view, G_GNUC_UNUSED int unused)
{
    inspector *tools = view->tools;
    frame_inspection *shown = &view->frame.inspection;
    int turn = tools->section.turn = (tools->section.turn + 1) % 4;
    clv_vec3 up = inspected_up(view), across = vec3_axis((vec3_main_axis(up) + turn + 2) % 3);
    double facing = vec3_dot(across, vec3_sub(view->frame.camera.eye, view->frame.camera.target));
    shown->has_section = turn != 0;
    shown->section.normal = turn == 1 ? up : vec3_scale(across, facing < 0 ? -1 : 1);
    clv_box bounds = inspected_bounds(view);
    // In a landscape, the middle may be far from all that is seen.
    clv_vec3 through = scene_has_terrain(view->shown->level.scene) ? view->frame.camera.target
                                                                   : box_centre(bounds);
    double reach = vec3_dot(vec3_abs(shown->section.normal), box_half_size(bounds));
    double offset = vec3_dot(shown->section.normal, vec3_sub(through, box_centre(bounds)));
    tools->section.share = reach > 0 ? clamp(0.5 + offset / reach / 2, 0, 1) : 0.5;
    tools->slides_section = true;
}

void section_move(viewer *view, int way, bool to_end)
{
    double length = 2 * vec3_dot(vec3_abs(view->frame.inspection.section.normal),
                                 box_half_size(inspected_bounds(view)));
    double step = lesser(LONGEST_STEP, STEP_SECONDS * view->speed / length);
    step = to_end ? 1 : viewer_has_shift_down(view) ? SHIFT_STEPS * step : step;
    view->tools->section.share = clamp(view->tools->section.share + way * step, 0, 1);
}

static bool prepare(viewer *view, G_GNUC_UNUSED clv_error *error)
{
    frame_inspection *shown = &view->frame.inspection;
    clv_box bounds =
        box_grown(inspected_bounds(view), MARGIN_TOLERANCES * view->shown->level.scene->tolerance);
    double reach = vec3_dot(vec3_abs(shown->section.normal), box_half_size(bounds));
    shown->section.offset = vec3_dot(shown->section.normal, box_centre(bounds)) +
                            (2 * view->tools->section.share - 1) * reach +
                            OFFSET_TOLERANCES * view->shown->level.scene->tolerance;
    // A room is seen through its near walls. A body that is cut open has only its backs to show.
    shown->shows_backs = shown->has_section && !scene_has_rooms(view->shown->level.scene);
    shown->leaves_depths |= shown->has_section;
    return true;
}

static bool mark(viewer *view, marker *marks)
{
    const frame_inspection *shown = &view->frame.inspection;
    if (!shown->has_section) {
        return true;
    }
    clv_vec3 corners[4];
    box_side(inspected_bounds(view), 2 * (unsigned)vec3_main_axis(shown->section.normal), corners);
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        corners[i] = vec3_add_scaled(corners[i], shown->section.normal,
                                     -plane_distance(shown->section, corners[i]));
    }
    mark_outline(marks, (winding){corners, 4}, (pen){SECTION_COLOR, 0.6, 1, 0.3});
    slice_lines lines = {0};
    bool done = !view->shown->level.tree ||
                slice_fragments(view->shown->level.tree, shown->section, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        mark_line(marks, lines.items[i].ends[0], lines.items[i].ends[1],
                  (pen){SECTION_COLOR, 1, 2, 0});
    }
    ARRAY_FREE(lines);
    return done;
}

static void drag(viewer *view, G_GNUC_UNUSED pointer_act act, clv_vec3 place,
                 G_GNUC_UNUSED uint32_t unused)
{
    view->tools->section.share = clamp(place.x, 0, 1);
    view->tools->slides_section = true;
}

static void show(viewer *view, page *layout)
{
    const frame_inspection *shown = &view->frame.inspection;
    if (shown->has_section) {
        int axis = vec3_main_axis(shown->section.normal);
        double place = shown->section.offset * vec3_along(shown->section.normal, axis);
        double zero = (OFFSET_TOLERANCES + 1) * view->shown->level.scene->tolerance;
        g_autofree char *caption = g_strdup_printf("section at %c = %.4g; [ and ] move it",
                                                   "xyz"[axis], fabs(place) < zero ? 0 : place);
        page_add_slider(layout, caption, view->tools->section.share, SECTION_COLOR,
                        (control){.point = drag});
    }
}

const tool section_tool = {.prepare = prepare, .mark = mark, .show = show};
