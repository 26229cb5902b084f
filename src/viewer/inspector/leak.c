// The way out of a level that leaks, and the flight to its hole.
#include "level/cells.h"
#include "viewer/inspector/tools.h"
#include "viewer/loading.h"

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

void leak_visit(viewer *view, G_GNUC_UNUSED int unused)
{
    const leak *found = leak_of(view);
    if (!found || !view->shown->level.tree) {
        viewer_notify(view, "%s",
                      loading_status_of(view).is_compiling
                          ? "a leak shows once the level is compiled"
                          : "the level does not leak");
        return;
    }
    double radius = viewer_scene_radius(view);
    if (found->hole_area == 0) {
        flight_visit(view, found->entity->position, (clv_vec3){0, 0, 0}, FURTHEST_SHARE * radius);
        return;
    }
    flight_visit(view, found->hole_centre,
                 leak_facing(found, found->hole_centre, found->hole_bounds),
                 clamp(HOLE_RADII * box_radius(found->hole_bounds), NEAREST_SHARE * radius,
                       FURTHEST_SHARE * radius));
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

const tool leak_tool = {.prepare = prepare, .mark = mark, .show = show};
