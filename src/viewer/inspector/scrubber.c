// Drawing the frame a step at a time, in the tree's order.
#include "viewer/inspector/tools.h"
#include "viewer/settings.h"

#define PLAY_SECONDS 8.0
#define LONG_STEPS 50 // from end to end

static void stop(viewer *view)
{
    view->frame.inspection.scrub = SCRUB_OFF;
    view->tools->scrubber.is_playing = false;
}

// Only the bsp mode has every surface in one order.
void scrubber_cycle(viewer *view, G_GNUC_UNUSED int unused)
{
    inspector *tools = view->tools;
    frame_inspection *shown = &view->frame.inspection;
    if (shown->scrub == SCRUB_FRONT_TO_BACK) {
        stop(view);
        viewer_set_mode(view, tools->scrubber.mode_before);
        return;
    }
    if (!view->shown->level.tree) {
        viewer_notify(view, "the scrubber needs the tree");
        return;
    }
    if (shown->scrub == SCRUB_OFF) {
        tools->scrubber.mode_before = view->wanted_mode;
        viewer_set_mode(view, MODE_BSP);
    }
    shown->scrub++;
    shown->scrub_steps = 0;
    tools->scrubber.is_playing = true;
    tools->scrubber.started = libglfw.glfwGetTime();
    tools->slides_section = false;
}

static void go_to(viewer *view, double steps)
{
    view->frame.inspection.scrub_steps =
        (size_t)clamp(round(steps), 0, (double)view->stats.scrub_step_count);
}

void scrubber_move(viewer *view, int way, bool to_end)
{
    double total = (double)view->stats.scrub_step_count;
    double from = lesser((double)view->frame.inspection.scrub_steps, total);
    view->tools->scrubber.is_playing = false;
    if (to_end) {
        // The end stays the end as the view changes.
        view->frame.inspection.scrub_steps = way > 0 ? SIZE_MAX : 0;
    } else {
        go_to(view, from + way * (viewer_has_shift_down(view) ? ceil(total / LONG_STEPS) : 1));
    }
}

static void update(viewer *view)
{
    if (view->frame.inspection.scrub != SCRUB_OFF && view->wanted_mode != MODE_BSP) {
        stop(view);
    }
    if (view->tools->scrubber.is_playing) {
        double share = (libglfw.glfwGetTime() - view->tools->scrubber.started) / PLAY_SECONDS;
        size_t before = view->frame.inspection.scrub_steps;
        go_to(view, share * (double)view->stats.scrub_step_count);
        if (share >= 1) {
            scrubber_move(view, 1, true);
        }
        view->needs_frame |= view->frame.inspection.scrub_steps != before;
    }
}

static bool mark(viewer *view, marker *marks)
{
    const clv_tree *tree = view->shown->level.tree;
    uint32_t last = view->stats.scrubbed_fragment;
    if (last != NO_INDEX && view->stats.fragments_drawn < view->stats.scrub_step_count) {
        mark_polygon(marks, tree_fragment_winding(tree, &tree->fragments.items[last]),
                     (pen){PLANE_COLOR, 1, 2.5, 1}, 0.35);
    }
    return true;
}

static void drag(viewer *view, G_GNUC_UNUSED pointer_act act, clv_vec3 place,
                 G_GNUC_UNUSED uint32_t unused)
{
    view->tools->scrubber.is_playing = view->tools->slides_section = false;
    go_to(view, place.x * (double)view->stats.scrub_step_count);
}

static void show(viewer *view, page *layout)
{
    scrub_direction way = view->frame.inspection.scrub;
    if (way == SCRUB_OFF || view->frame.mode != MODE_BSP) {
        return;
    }
    size_t steps = view->stats.fragments_drawn, total = view->stats.scrub_step_count;
    g_autofree char *caption = g_strdup_printf(
        "%s: %zu of %zu in view; [ and ] step",
        way == SCRUB_BACK_TO_FRONT ? "back to front" : "front to back", steps, total);
    page_add_slider(layout, caption, (double)steps / greater((double)total, 1), PLANE_COLOR,
                    (control){.point = drag});
}

const tool scrubber_tool = {.update = update, .mark = mark, .show = show};
