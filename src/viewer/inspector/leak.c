// The way out of a level that leaks, and the flight to its hole.
#include "level/cells.h"
#include "viewer/inspector/tools.h"
#include "viewer/loading.h"

#include <cleave/trace.h>

#define FLIGHT_SECONDS 0.8

// The hole is seen from so many of its radii away, within these shares of the level's.
#define HOLE_RADII 6.0
#define NEAREST_SHARE 0.04
#define FURTHEST_SHARE 0.6

enum {
    PATH_COLOR = 0xff4040
};

static const leak *leak_of(const viewer *view)
{
    const clv_cells *cells = view->shown->level.cells;
    return cells && cells->leak.entity ? &cells->leak : NULL;
}

// From the entity's side, and off the path if there is room, so that it is not seen end on.
static clv_vec3 viewpoint(const viewer *view, const leak *found, clv_vec3 hole)
{
    const point_array *path = &found->path;
    size_t nearest = 0;
    for (size_t i = 1; i < path->count; i++) {
        nearest = vec3_distance(path->items[i], hole) < vec3_distance(path->items[nearest], hole)
                      ? i
                      : nearest;
    }
    double radius = viewer_scene_radius(view);
    double wanted = found->hole_area > 0 ? clamp(HOLE_RADII * box_radius(found->hole_bounds),
                                                 NEAREST_SHARE * radius, FURTHEST_SHARE * radius)
                                         : FURTHEST_SHARE * radius;
    clv_vec3 back =
        vec3_normalize(nearest > 0 ? vec3_sub(path->items[nearest - 1], hole)
                                   : vec3_sub(hole, box_centre(inspected_bounds(view))));
    back = vec3_is_zero(back) ? vec3_axis(0) : back;
    if (found->hole_area > 0) {
        // The path may run along the wall, but the hole is to be seen from in front.
        clv_vec3 size = box_half_size(found->hole_bounds);
        clv_vec3 through = vec3_axis(
            vec3_main_axis((clv_vec3){size.y * size.z, size.z * size.x, size.x * size.y}));
        back = vec3_normalize(vec3_add_scaled(back, through, copysign(2, vec3_dot(back, through))));
    }
    camera_axes axes = camera_axes_of(&(clv_camera){.target = back, .up = inspected_up(view)});
    static const double turns[][2] = {{0.5, 0.3}, {-0.5, 0.3}, {0.5, -0.3}, {-0.5, -0.3}, {0, 0}};
    clv_vec3 best = back;
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        clv_vec3 way = vec3_normalize(
            vec3_add_scaled(vec3_add_scaled(back, axes.right, turns[i][0]), axes.up, turns[i][1]));
        double room = view->shown->level.tree ? clv_tree_trace(view->shown->level.tree, hole,
                                                               vec3_add_scaled(hole, way, wanted))
                                                    .fraction
                                              : 1;
        if (room > most) {
            most = room;
            best = way;
        }
    }
    return vec3_add_scaled(hole, best, 0.9 * (most > 0 ? most : 1) * wanted);
}

void leak_visit(viewer *view, G_GNUC_UNUSED int unused)
{
    const leak *found = leak_of(view);
    if (!found) {
        viewer_notify(view, "%s",
                      loading_status_of(view).is_compiling
                          ? "a leak shows once the level is compiled"
                          : "the level does not leak");
        return;
    }
    inspector *tools = view->tools;
    tools->leak.from = tools->leak.to = view->frame.camera;
    tools->leak.to.target = found->hole_area > 0 ? found->hole_centre : found->entity->position;
    tools->leak.to.eye = viewpoint(view, found, tools->leak.to.target);
    if (view->frame.camera.orthographic) {
        clv_vec3 direction = vec3_scale(camera_axes_of(&view->frame.camera).forward, -1);
        tools->leak.to.eye =
            vec3_add_scaled(tools->leak.to.target, direction,
                            vec3_distance(tools->leak.to.eye, tools->leak.to.target));
    }
    view->walk.is_wanted = false;
    tools->leak.is_flying = true;
    tools->leak.started = libglfw.glfwGetTime();
}

static void update(viewer *view)
{
    inspector *tools = view->tools;
    if (tools->leak.is_flying) {
        double share = lesser((libglfw.glfwGetTime() - tools->leak.started) / FLIGHT_SECONDS, 1);
        double eased = share * share * (3 - 2 * share);
        view->frame.camera.eye = vec3_lerp(tools->leak.from.eye, tools->leak.to.eye, eased);
        view->frame.camera.target =
            vec3_lerp(tools->leak.from.target, tools->leak.to.target, eased);
        tools->leak.is_flying = share < 1;
        view->needs_frame = true;
    }
}

static bool prepare(viewer *view, G_GNUC_UNUSED clv_error *error)
{
    view->frame.inspection.leaves_depths |= leak_of(view) != NULL;
    return true;
}

static bool mark(viewer *view, marker *marks)
{
    const leak *found = leak_of(view);
    if (!found) {
        return true;
    }
    for (size_t i = 1; i < found->path.count; i++) {
        mark_line(marks, found->path.items[i - 1], found->path.items[i],
                  (pen){PATH_COLOR, 1, 3, 0.45});
    }
    if (vec3_distance(found->entity->position, view->frame.camera.eye) > view->stats.depths.near) {
        mark_line(marks, found->entity->position, found->entity->position,
                  (pen){PATH_COLOR, 1, 12, 0.6});
    }
    if (found->hole_area > 0) {
        mark_box(marks, found->hole_bounds, (pen){PLANE_COLOR, 1, 2.5, 0.45}, 0.15);
        mark_line(marks, found->hole_centre, found->hole_centre, (pen){PLANE_COLOR, 1, 9, 1});
    }
    return true;
}

static void show(viewer *view, page *layout)
{
    const leak *found = leak_of(view);
    if (!found) {
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "LEAK from %.40s, line %u\n", found->entity->name, found->entity->line);
    if (found->hole_area > 0) {
        g_string_append_printf(text, "through a hole at %.5g, %.5g, %.5g", found->hole_centre.x,
                               found->hole_centre.y, found->hole_centre.z);
    } else {
        g_string_append(text, "which stands in the void");
    }
    for (size_t i = 0; i < MIN(found->brush_lines.count, 4); i++) {
        g_string_append_printf(text, "%s %u", i == 0 ? "\nbeside the brushes at lines" : ",",
                               found->brush_lines.items[i]);
    }
    page_add_text(layout, AT_RIGHT, "%s%s\nJ flies there", text->str,
                  found->brush_lines.count > 4 ? ", ..." : "");
}

static void forget(inspector *tools)
{
    tools->leak.is_flying = false;
}

const tool leak_tool = {update, prepare, mark, show, forget};
