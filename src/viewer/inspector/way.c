// A way between two clicks, for the walker's body on foot or flying.
#include "viewer/inspector/tools.h"
#include "walk/walker.h"

#define PATIENCE_SECONDS 0.1

// A click is moved off its surface by this many of the body's half-sizes.
#define CLEAR_SIZES 1.1

enum {
    WAY_COLOR = 0x39ff7a,
    OTHER_MOVE_COLOR = 0xff5cf0, // of a drop, a lift, a swim or a teleport
};

static void clear_way(inspector *tools)
{
    task_stop(&tools->way.finder);
    tools->way.found = (clv_way){.found = false};
    tools->way.is_answered = false;
}

void way_cycle(viewer *view, G_GNUC_UNUSED int unused)
{
    inspector *tools = view->tools;
    if (view->shown->world) {
        viewer_notify(view, "no way is found in a world; open one of its levels");
        return;
    }
    clear_way(tools);
    tools->way.kind = tools->way.kind == WAY_FLYING ? WAY_OFF : tools->way.kind + 1;
    tools->way.click_count = tools->way.kind == WAY_OFF ? 0 : tools->way.click_count;
}

// A third click starts another way.
void way_click(viewer *view, clv_vec3 pixel)
{
    inspector *tools = view->tools;
    pick found =
        view->shown->level.tree ? surface_pick(view, pixel) : (pick){.kind = PICKED_NOTHING};
    if (found.kind == PICKED_NOTHING) {
        return;
    }
    clv_vec3 normal = found.kind == PICKED_FRAGMENT
                          ? view->shown->level.tree->planes.items[found.polygon].normal
                          : inspected_up(view);
    clv_view seen = inspected_view(view);
    clear_way(tools);
    tools->way.click_count %= 2;
    tools->way.clicks[tools->way.click_count] = found.point;
    tools->way.normals[tools->way.click_count++] =
        view_faces(&seen, plane_through(found.point, normal)) ? normal : vec3_scale(normal, -1);
    view->needs_frame = true;
}

static void find(void *context)
{
    inspector *tools = context;
    way_guide *guide = &tools->way.guide;
    clv_body body = guide->walk.body;
    tools->way.error.code = CLV_OK;
    if (!body_resolve(&body, guide->level->scene, &tools->way.error)) {
        return;
    }
    clv_vec3 up = guide->walk.up, ends[2];
    clv_vec3 half = vec3_add_scaled(vec3_scale((clv_vec3){1, 1, 1}, body.width / 2), vec3_abs(up),
                                    (body.height - body.width) / 2);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        clv_vec3 normal = tools->way.normals[i];
        ends[i] = vec3_add_scaled(tools->way.clicks[i], normal,
                                  CLEAR_SIZES * vec3_dot(vec3_abs(normal), half));
        ends[i] =
            vec3_add_scaled(ends[i], up, tools->way.kind == WAY_ON_FOOT ? -body.height / 2 : 0);
    }
    clv_error cause;
    if (!(tools->way.kind == WAY_ON_FOOT
              ? guide_find_route(guide, ends[0], ends[1], &tools->way.found, &cause)
              : guide_find_path(guide, half, ends[0], ends[1], &tools->way.found, &cause))) {
        tools->way.error = cause;
    }
}

static char *describe(const inspector *tools)
{
    const char *name = tools->way.kind == WAY_ON_FOOT ? "route on foot" : "flying path";
    const clv_way *way = &tools->way.found;
    if (!tools->way.is_answered) {
        static const char *const needs[] = {"click its start", "click its end", "searching"};
        return g_strdup_printf("%s: %s", name, needs[tools->way.click_count]);
    }
    if (!way->found) {
        return g_strdup_printf("no %s%s%s", name, tools->way.error.code == CLV_OK ? "" : ": ",
                               tools->way.error.code == CLV_OK ? "" : tools->way.error.message);
    }
    double length = 0;
    for (size_t i = 1; i < way->point_count; i++) {
        length += way->moves[i] == CLV_MOVE_TELEPORT
                      ? 0
                      : vec3_distance(way->points[i - 1], way->points[i]);
    }
    return g_strdup_printf("%s: %.4g long, through %zu points", name, length, way->point_count);
}

static void update(viewer *view)
{
    inspector *tools = view->tools;
    task *finder = &tools->way.finder;
    bool starts = tools->way.click_count == 2 && !tools->way.is_answered && !finder->thread &&
                  view->shown->level.cells;
    if (starts) {
        tools->way.guide.level = &view->shown->level;
        tools->way.guide.walk = (clv_walk_options){view->options->body, .up = inspected_up(view)};
        task_start(finder, find, tools);
    }
    if (finder->thread && task_wait(finder, starts ? PATIENCE_SECONDS : 0)) {
        tools->way.is_answered = view->needs_frame = true;
        g_autofree char *news = describe(tools);
        view->options->report(news);
    }
}

static bool prepare(viewer *view, G_GNUC_UNUSED clv_error *error)
{
    view->frame.inspection.leaves_depths |= view->tools->way.click_count > 0;
    return true;
}

static bool mark(viewer *view, marker *marks)
{
    const inspector *tools = view->tools;
    const clv_way *way = &tools->way.found;
    for (size_t i = 1; tools->way.is_answered && i < way->point_count; i++) {
        uint32_t color = way->moves[i] <= CLV_MOVE_WALK ? WAY_COLOR : OTHER_MOVE_COLOR;
        mark_line(marks, way->points[i - 1], way->points[i],
                  (pen){color, 1, way->moves[i] == CLV_MOVE_TELEPORT ? 1.5 : 4, 0.55});
        mark_line(marks, way->points[i], way->points[i], (pen){color, 1, 8, 0.55});
    }
    for (size_t i = 0; i < tools->way.click_count; i++) {
        mark_line(marks, tools->way.clicks[i], tools->way.clicks[i],
                  (pen){i == 0 ? WHITE : PLANE_COLOR, 1, 12, 1});
    }
    return true;
}

static void show(viewer *view, page *layout)
{
    if (view->tools->way.kind != WAY_OFF) {
        g_autofree char *text = describe(view->tools);
        page_add_text(layout, AT_RIGHT, "%s", text);
    }
}

// The clicks are kept, so that the way is found again when the file is saved.
static void forget(inspector *tools)
{
    clear_way(tools);
    guide_free(&tools->way.guide);
}

const tool way_tool = {update, prepare, mark, show, forget};
