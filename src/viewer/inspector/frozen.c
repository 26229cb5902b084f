// The frozen frustum: culling keeps to an earlier camera, and what it culls is drawn in wireframe.
#include "viewer/inspector/tools.h"

enum {
    FRUSTUM_COLOR = 0x5ce1ff,
    CULLED_COLOR = 0xff6b6b,
    MOST_OUTLINES = 12000, // of more, an even share is drawn
};

// In radii of the box round the level and the eye: how far past it the frustum is drawn, and the
// rounding that is allowed for where the four sides meet at the eye.
#define FRUSTUM_MARGIN 0.01
#define FRUSTUM_TOLERANCE 1e-9

static void forget(inspector *tools)
{
    ARRAY_FREE(tools->frozen.culled);
    tools->frozen.is_listed = false;
}

void frozen_toggle(viewer *view, G_GNUC_UNUSED int unused)
{
    frame_inspection *shown = &view->frame.inspection;
    shown->is_frozen = !shown->is_frozen;
    camera_frustum(&view->frame.camera, view->frame.width, view->frame.height, shown->frozen_sides);
    view->tools->frozen.eye = view->frame.camera.eye;
    forget(view->tools);
}

static bool list_culled(const clv_tree *tree, const clv_plane sides[4], index_array *culled)
{
    clv_order *order = clv_order_create(tree);
    bool *is_kept = ALLOCATE(bool, tree->fragments.count);
    bool done = order && is_kept;
    clv_indices kept = done ? clv_order_back_to_front(
                                  order, &(clv_view){.frustum = sides, .frustum_plane_count = 4})
                            : (clv_indices){0};
    for (size_t i = 0; i < kept.count; i++) {
        is_kept[kept.items[i]] = true;
    }
    for (uint32_t i = 0; done && i < tree->fragments.count; i++) {
        done = is_kept[i] || ARRAY_PUSH(*culled, i);
    }
    clv_order_destroy(order);
    free(is_kept);
    return done;
}

static bool prepare(viewer *view, clv_error *error)
{
    frame_inspection *shown = &view->frame.inspection;
    shown->leaves_depths |= shown->is_frozen;
    if (!shown->is_frozen || !view->shown->level.tree || view->tools->frozen.is_listed) {
        return true;
    }
    view->tools->frozen.is_listed = true;
    return list_culled(view->shown->level.tree, shown->frozen_sides, &view->tools->frozen.culled) ||
           FAIL_MEMORY(error);
}

static bool is_culling(const viewer *view)
{
    return mode_uses_tree(view->frame.mode) && !view->frame.no_cull;
}

// Draws the frustum's sides, clipped to the level's bounds.
static bool mark_frustum(const viewer *view, marker *marks)
{
    clv_vec3 eye = view->tools->frozen.eye;
    clv_box reach = box_with_point(inspected_bounds(view), eye);
    polyhedron shape = {0}, spare = {0};
    bool done =
        polyhedron_from_box(&shape, box_grown(reach, FRUSTUM_MARGIN * box_radius(reach)), 0);
    for (size_t i = 0; done && i < 4; i++) {
        done = polyhedron_trim(&shape, plane_flipped(view->frame.inspection.frozen_sides[i]), 1,
                               FRUSTUM_TOLERANCE * box_radius(reach), &spare);
    }
    for (size_t i = 0; done && i < shape.faces.count; i++) {
        if (shape.faces.items[i].label) {
            mark_polygon(marks, polyhedron_winding(&shape, i), (pen){FRUSTUM_COLOR, 0.9, 1.5, 0.35},
                         0.08);
        }
    }
    if (!vec3_equal(eye, view->frame.camera.eye)) {
        mark_line(marks, eye, eye, (pen){FRUSTUM_COLOR, 1, 10, 1});
    }
    polyhedron_free(&shape);
    polyhedron_free(&spare);
    return done;
}

static bool mark(viewer *view, marker *marks)
{
    if (!view->frame.inspection.is_frozen) {
        return true;
    }
    const index_array *culled = &view->tools->frozen.culled;
    const clv_tree *tree = view->shown->level.tree;
    // The more there are, the fainter, so that they do not hide what is drawn.
    double opacity = clamp(16 / sqrt((double)culled->count + 1), 0.22, 0.9);
    for (size_t i = 0; is_culling(view) && i < culled->count;
         i += 1 + culled->count / MOST_OUTLINES) {
        mark_outline(marks, tree_fragment_winding(tree, &tree->fragments.items[culled->items[i]]),
                     (pen){CULLED_COLOR, opacity, 1, 0});
    }
    return mark_frustum(view, marks);
}

static void show(viewer *view, page *layout)
{
    if (view->frame.inspection.is_frozen && is_culling(view)) {
        page_add_text(layout, AT_BOTTOM,
                      "frozen frustum: it culls %zu of the whole tree's %zu fragments, in red",
                      view->tools->frozen.culled.count, view->shown->level.tree->fragments.count);
    } else if (view->frame.inspection.is_frozen) {
        page_add_text(layout, AT_BOTTOM,
                      "frozen frustum: the tree culls in modes 1 and 2, unless C is off");
    }
}

const tool frozen_tool = {.prepare = prepare, .mark = mark, .show = show, .forget = forget};
