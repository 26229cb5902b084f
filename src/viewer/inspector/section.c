// A plane that cuts the level open, with caps where it passes through solids.
#include "viewer/inspector/tools.h"

// A step is as far as the eye flies in this time, and at most this share of the whole way.
#define STEP_SECONDS 0.05
#define LONGEST_STEP 0.01
#define SHIFT_STEPS 10

// Its range passes the bounds by this many tolerances, so that each end is clear.
#define MARGIN_TOLERANCES (2 * SECTION_OFFSET_TOLERANCES)

enum {
    SECTION_COLOR = 0xff5c8a
};

// Goes from the horizontal plane to the two vertical ones, and then off. The side that the eye is
// on is cut away.
void section_cycle(viewer *view, G_GNUC_UNUSED int unused)
{
    inspector *tools = view->tools;
    frame_inspection *shown = &view->frame.inspection;
    bool is_given = shown->has_section && tools->section.turn == 0;
    int turn = tools->section.turn = is_given ? 0 : (tools->section.turn + 1) % 4;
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
    tools->slides_section = tools->section.follows_share = true;
}

void section_move(viewer *view, int way, bool to_end)
{
    double length = 2 * vec3_dot(vec3_abs(view->frame.inspection.section.normal),
                                 box_half_size(inspected_bounds(view)));
    double step = lesser(LONGEST_STEP, STEP_SECONDS * view->speed / length);
    step = to_end ? 1 : viewer_has_shift_down(view) ? SHIFT_STEPS * step : step;
    view->tools->section.share = clamp(view->tools->section.share + way * step, 0, 1);
    view->tools->section.follows_share = true;
}

static void forget(inspector *tools)
{
    section_free(&tools->section.cut);
    solid_bodies_free(&tools->section.bodies);
    tools->section.has_bodies = tools->section.has_cut = false;
}

static bool find_caps(inspector *tools, const clv_scene *scene, clv_plane plane)
{
    section_cut *found = &tools->section.cut;
    if (tools->section.has_cut && vec3_equal(found->plane.normal, plane.normal) &&
        found->plane.offset == plane.offset) {
        return true;
    }
    section_free(found);
    tools->section.has_bodies =
        tools->section.has_bodies || solid_bodies_find(&tools->section.bodies, scene);
    return tools->section.has_cut =
               tools->section.has_bodies && section_find(found, &tools->section.bodies, plane);
}

static bool prepare(viewer *view, clv_error *error)
{
    inspector *tools = view->tools;
    const clv_scene *scene = view->shown->level.scene;
    frame_inspection *shown = &view->frame.inspection;
    clv_plane plane = shown->section;
    clv_box bounds = box_grown(inspected_bounds(view), MARGIN_TOLERANCES * scene->tolerance);
    double reach = vec3_dot(vec3_abs(plane.normal), box_half_size(bounds));
    double middle = vec3_dot(plane.normal, box_centre(bounds));
    if (tools->section.follows_share) {
        plane.offset = middle + (2 * tools->section.share - 1) * reach;
    } else if (shown->has_section) {
        plane = view->options->frame.inspection.section;
        tools->section.share = clamp(0.5 + (plane.offset - middle) / reach / 2, 0, 1);
    }
    frame_set_section(&view->frame, scene, plane);
    shown->leaves_depths |= shown->has_section;
    return !shown->has_section || find_caps(tools, scene, plane) || FAIL_MEMORY(error);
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
        int axis = vec3_main_axis(shown->section.normal);
        corners[i] = vec3_add_scaled(corners[i], vec3_axis(axis),
                                     -plane_distance(shown->section, corners[i]) /
                                         vec3_along(shown->section.normal, axis));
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
    return done &&
           mark_caps(marks, view->shown->level.scene, &view->frame, &view->tools->section.cut);
}

static void drag(viewer *view, G_GNUC_UNUSED pointer_act act, clv_vec3 place,
                 G_GNUC_UNUSED uint32_t unused)
{
    view->tools->section.share = clamp(place.x, 0, 1);
    view->tools->slides_section = view->tools->section.follows_share = true;
}

static void show(viewer *view, page *layout)
{
    const frame_inspection *shown = &view->frame.inspection;
    if (shown->has_section) {
        const section_cut *found = &view->tools->section.cut;
        int axis = vec3_main_axis(found->plane.normal);
        double slope = vec3_along(found->plane.normal, axis);
        bool is_across = fabs(slope) == 1;
        double place = found->plane.offset * (is_across ? slope : 1);
        g_autofree char *caption = g_strdup_printf(
            "section at %s = %.4g, area %.4g; [ and ] move it",
            is_across ? (const char *[]){"x", "y", "z"}[axis] : "n . p",
            fabs(place) < view->shown->level.scene->tolerance ? 0 : place, found->area);
        page_add_slider(layout, caption, view->tools->section.share, SECTION_COLOR,
                        (control){.point = drag});
    }
}

const tool section_tool = {.prepare = prepare, .mark = mark, .show = show, .forget = forget};
