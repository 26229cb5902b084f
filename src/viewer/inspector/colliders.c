// The level's colliders, each in a colour of its own. They are made on a thread, within the budget
// that the command line gives.
#include "viewer/inspector/tools.h"

// With no budget given, a level of many pieces is shown in this many.
#define SHOWN_PIECES 64

// An edge between two triangles is drawn if they bend by more than this cosine.
#define BEND_COSINE 0.94

void colliders_toggle(viewer *view, G_GNUC_UNUSED int unused)
{
    view->options->shows_colliders = !view->options->shows_colliders;
}

static void find(void *context)
{
    inspector *tools = context;
    clv_level *level = &tools->colliders.level;
    clv_tree_options options = {.progress = task_progress,
                                .progress_context = &tools->colliders.finder};
    clv_cells *own =
        level->cells ? NULL : clv_cells_build(level->scene, &options, &tools->colliders.error);
    level->cells = own ? own : level->cells;
    if (level->cells) {
        colliders_find(&tools->colliders.found, level, tools->colliders.options,
                       &tools->colliders.error);
    }
    clv_cells_destroy(own);
}

static void forget(inspector *tools)
{
    task_stop(&tools->colliders.finder);
    colliders_free(&tools->colliders.found);
    tools->colliders.level.scene = NULL;
}

static void update(viewer *view)
{
    inspector *tools = view->tools;
    if (view->options->shows_colliders && !tools->colliders.level.scene &&
        view->shown->level.tree) {
        clv_collider_options options = view->options->colliders;
        bool is_mesh = view->shown->level.scene->source->brushwork.brushes.count == 0 &&
                       view->shown->level.scene->layouts.count == 0;
        options.pieces =
            is_mesh && options.pieces == 0 && options.error == 0 ? SHOWN_PIECES : options.pieces;
        options.progress = task_progress;
        options.progress_context = &tools->colliders.finder;
        tools->colliders.options = options;
        tools->colliders.level = view->shown->level;
        tools->colliders.error.code = CLV_OK;
        task_start(&tools->colliders.finder, find, tools);
    }
    if (tools->colliders.finder.thread && task_wait(&tools->colliders.finder, 0)) {
        view->needs_frame = true;
    }
}

static bool is_shown(const viewer *view)
{
    return view->options->shows_colliders && view->tools->colliders.level.scene &&
           !view->tools->colliders.finder.thread;
}

static bool prepare(viewer *view, G_GNUC_UNUSED clv_error *error)
{
    view->frame.inspection.leaves_depths |= is_shown(view);
    return true;
}

// The face across an edge is the one that runs it the other way.
static bool is_outline(const convex_hull *shape, size_t corner, const clv_view *eye,
                       clv_vec3 normal)
{
    const uint32_t *all = shape->triangles.items;
    uint32_t from = all[corner], to = all[corner - corner % 3 + (corner + 1) % 3];
    for (size_t i = 0; i < shape->triangles.count; i++) {
        if (all[i] == to && all[i - i % 3 + (i + 1) % 3] == from) {
            clv_vec3 corners[3];
            hull_triangle(shape, i / 3, corners);
            clv_plane beyond = polygon_plane((winding){corners, 3});
            return !view_faces(eye, beyond) ||
                   (from < to && vec3_dot(beyond.normal, normal) < BEND_COSINE);
        }
    }
    return false;
}

static bool mark(viewer *view, marker *marks)
{
    const collider_array *all = &view->tools->colliders.found.all;
    clv_view eye = inspected_view(view);
    for (size_t i = 0; is_shown(view) && i < all->count; i++) {
        const convex_hull *shape = &all->items[i].hull;
        uint32_t color = color_of_number((uint32_t)i);
        for (size_t k = 0; k < shape->triangles.count; k += 3) {
            clv_vec3 corners[3];
            hull_triangle(shape, k / 3, corners);
            clv_plane plane = polygon_plane((winding){corners, 3});
            if (!view_faces(&eye, plane)) {
                continue;
            }
            mark_fill(marks, (winding){corners, 3}, (pen){color, .opacity = 0.45});
            for (size_t j = 0; j < 3; j++) {
                if (is_outline(shape, k + j, &eye, plane.normal)) {
                    mark_line(marks, corners[j], corners[(j + 1) % 3], (pen){color, 1, 1.5, 0});
                }
            }
        }
    }
    return true;
}

static void show(viewer *view, page *layout)
{
    const clv_collider_report *report = &view->tools->colliders.found.report;
    if (!view->options->shows_colliders) {
        return;
    }
    if (!is_shown(view) || view->tools->colliders.error.code) {
        page_add_text(layout, AT_RIGHT, "%s",
                      is_shown(view) ? view->tools->colliders.error.message : "making colliders");
        return;
    }
    page_add_text(layout, AT_RIGHT,
                  "%zu colliders from %zu pieces\nerror %.3g; at most %zu corners", report->pieces,
                  report->exact_pieces, report->error, report->corners);
}

const tool colliders_tool = {update, prepare, mark, show, forget};
