// The surface that was clicked: where it came from, and why it was cut.
#include "inspect/describe.h"
#include "inspect/nodes.h"
#include "viewer/inspector/tools.h"
#include "viewer/walking.h"

enum {
    CUT_COLOR = 0xff4fd8,
    FACE_COLOR = 0x6dff8f,
};

static void forget(inspector *tools)
{
    tools->surface.picked.kind = PICKED_NOTHING;
    tools->surface.thing = NULL;
    ARRAY_FREE(tools->surface.cuts);
    g_free(g_steal_pointer(&tools->surface.text));
}

static pick_ray ray_through(const viewer *view, clv_vec3 pixel)
{
    const clv_camera *camera = &view->frame.camera;
    camera_axes axes = camera_axes_of(camera);
    double size = 2 * camera_half_height(camera) / view->frame.height;
    clv_vec3 aside = vec3_add_scaled(
        vec3_scale(axes.right, (pixel.x - view->frame.width / 2.0) * size * camera_stretch(camera)),
        axes.up, (view->frame.height / 2.0 - pixel.y) * size);
    clv_box bounds = inspected_bounds(view);
    double reach = vec3_distance(camera->eye, box_centre(bounds)) + 2 * box_radius(bounds);
    clv_vec3 start = camera->orthographic
                         ? vec3_add_scaled(vec3_add(camera->eye, aside), axes.forward, -reach)
                         : camera->eye;
    clv_vec3 way =
        camera->orthographic ? vec3_scale(axes.forward, 2) : vec3_add(axes.forward, aside);
    return (pick_ray){start, vec3_add_scaled(start, way, reach),
                      view->frame.xray || view->frame.inspection.shows_backs,
                      camera->orthographic && camera->lift == 0,
                      renderer_hidden_polygons(view->renderer)};
}

pick surface_pick(const viewer *view, clv_vec3 pixel)
{
    pick_ray line = ray_through(view, pixel);
    clv_vec3 ends[] = {line.start, line.end};
    if (view->frame.inspection.has_section && !segment_clip(ends, view->frame.inspection.section)) {
        return (pick){.kind = PICKED_NOTHING};
    }
    line.start = ends[0];
    line.end = ends[1];
    pick found = pick_surface(view->shown->level.tree, renderer_poses(view->renderer), &line);
    found.driver = found.kind == PICKED_MOVER ? walking_driver_of(view, found.index) : NULL;
    return found;
}

// The nearest thing on show whose box is in front of the surface, or NULL.
static const map_figure *figure_at(const viewer *view, pick_ray line, const pick *behind)
{
    const game_rules *rules = &view->shown->level.scene->source->rules;
    bool has_sprites = view->shown->level.scene->billboards.count > 0;
    moving_box sight = box_moving((clv_vec3){0, 0, 0}, line.start,
                                  behind->kind == PICKED_NOTHING ? line.end : behind->point);
    const map_figure *nearest = NULL;
    for (size_t i = 0; i < rules->figures.count; i++) {
        const map_figure *thing = &rules->figures.items[i];
        double distance = box_distance(thing->bounds, line.start);
        if ((view->shown->reading.shows_entities || (has_sprites && thing->is_drawn)) &&
            distance > 0 && box_comes_near(&sight, thing->bounds, 0, 1) &&
            (!nearest || distance < box_distance(nearest->bounds, line.start))) {
            nearest = thing;
        }
    }
    return nearest;
}

static void report_text(const viewer *view)
{
    g_auto(GStrv) lines = g_strsplit(view->tools->surface.text, "\n", -1);
    for (char **line = lines; *line; line++) {
        view->options->report(*line);
    }
}

// A second click on a surface lets it go.
void surface_click(viewer *view, clv_vec3 pixel)
{
    inspector *tools = view->tools;
    const clv_tree *tree = view->shown->level.tree;
    if (!tree) {
        viewer_notify(view, "a surface can be inspected once there is a tree");
        return;
    }
    pick before = tools->surface.picked, found = surface_pick(view, pixel);
    const map_figure *thing_before = tools->surface.thing,
                     *thing = figure_at(view, ray_through(view, pixel), &found);
    forget(tools);
    view->needs_frame = true;
    if (walking_shoot(view,
                      found.kind == PICKED_NOTHING ? ray_through(view, pixel).end : found.point) ||
        (thing && thing == thing_before)) {
        return;
    }
    if (thing) {
        tools->surface.thing = thing;
        tools->surface.text = describe_figure(tree->scene->source, thing);
        report_text(view);
        return;
    }
    if (found.kind == PICKED_NOTHING ||
        (found.kind == before.kind && found.index == before.index)) {
        return;
    }
    if (found.kind == PICKED_FRAGMENT) {
        tools->diagram.node = node_of_fragment(tree, found.index);
        if (!fragment_cuts(tree, found.index, &tools->surface.cuts)) {
            viewer_notify(view, "out of memory");
            return;
        }
    }
    tools->surface.picked = found;
    tools->surface.text = describe_pick(tree, &found, &tools->surface.cuts);
    report_text(view);
}

static bool prepare(viewer *view, G_GNUC_UNUSED clv_error *error)
{
    view->frame.inspection.leaves_depths |= view->tools->surface.text != NULL;
    return true;
}

// Draws the edge that a cut made, the face or linedef that its plane came from, and a line between.
static void mark_cut(const clv_tree *tree, const cut *made, marker *marks)
{
    clv_vec3 middle = vec3_lerp(made->ends[0], made->ends[1], 0.5), origin = middle;
    pen face_ink = {FACE_COLOR, 1, 2, 0.5};
    if (made->face != NO_INDEX) {
        mark_polygon(marks, tree_polygon_winding(tree, made->face), face_ink, 0.3);
        origin = polygon_centre(tree_polygon_winding(tree, made->face));
    } else if (made->linedef != NO_INDEX) {
        const plan_point *ends = made->plan->lines.items[made->linedef].ends;
        double height = plan_own_point(made->plan, middle).z;
        clv_vec3 start = plan_placed_point(made->plan, plan_at(ends[0], height)),
                 end = plan_placed_point(made->plan, plan_at(ends[1], height));
        face_ink.width = 4;
        mark_line(marks, start, end, face_ink);
        origin = vec3_lerp(start, end, 0.5);
    }
    mark_line(marks, middle, origin, (pen){FACE_COLOR, 0.7, 1, 0.5});
    mark_line(marks, made->ends[0], made->ends[1], (pen){CUT_COLOR, 1, 3, 0.5});
}

static bool mark(viewer *view, marker *marks)
{
    const pick *picked = &view->tools->surface.picked;
    const cut_array *cuts = &view->tools->surface.cuts;
    const clv_tree *tree = view->shown->level.tree;
    if (view->tools->surface.thing) {
        mark_box(marks, view->tools->surface.thing->bounds, (pen){PLANE_COLOR, 1, 2, 0.4}, 0);
    } else if (picked->kind == PICKED_FRAGMENT) {
        mark_outline(marks, tree_polygon_winding(tree, picked->polygon),
                     (pen){WHITE, 0.9, 1.5, 0.4});
        mark_polygon(marks, tree_fragment_winding(tree, &tree->fragments.items[picked->index]),
                     (pen){PLANE_COLOR, 1, 2, 0.4}, 0.35);
        for (size_t i = cuts->count - MIN(cuts->count, MOST_CUTS_LISTED); i < cuts->count; i++) {
            mark_cut(tree, &cuts->items[i], marks);
        }
    } else if (picked->kind == PICKED_MOVER) {
        mark_box(marks, renderer_poses(view->renderer)->poses.items[picked->index].box,
                 (pen){PLANE_COLOR, 1, 1.5, 0.3}, 0);
    } else if (picked->kind == PICKED_TERRAIN) {
        mark_line(marks, picked->point, picked->point, (pen){PLANE_COLOR, 1, 9, 0.6});
    }
    return true;
}

static void show(viewer *view, page *layout)
{
    const inspector *tools = view->tools;
    if (tools->surface.text) {
        page_add_text(layout, AT_RIGHT, "%s%s", tools->surface.text,
                      tools->surface.cuts.count > 0 ? "\nCuts are pink, and their faces green."
                                                    : "");
    }
}

const tool surface_tool = {.prepare = prepare, .mark = mark, .show = show, .forget = forget};
