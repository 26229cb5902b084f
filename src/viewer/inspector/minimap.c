// The level from above, with the eye, the walls at its height and the lines that split them.
#include "viewer/inspector/tools.h"

#define SIDE_SHARE 0.42 // of the window's height, or less in a narrow one
#define MARGIN 1.06
#define STARTING_DISTANCES 2.5 // from the eye to its target
#define MOST_ZOOM 14.0
#define BACKDROP_BRIGHTNESS 0.55
#define LEAST_SUBTREE_PIXELS 5.0 // as a radius
#define CONE_SHARE 0.22          // of the map's side
#define SHORTEST_WALL 0.01       // of half the map's width; a shorter drag adds none

enum {
    EYE_COLOR = 0x6dff8f,
    SEEN_COLOR = 0xffe04d,
    TRIAL_COLOR = 0xff8c1a,
};

void minimap_toggle(viewer *view, G_GNUC_UNUSED int unused)
{
    view->tools->minimap.is_on = !view->tools->minimap.is_on;
}

// A landscape would leave the building that the view starts in too small to read.
void minimap_arrive(viewer *view)
{
    const clv_scene *scene = view->shown->level.scene;
    double near = STARTING_DISTANCES * vec3_distance(scene->start.eye, scene->start.target);
    bool zooms = scene_has_terrain(scene) && scene->start.given && near > 0;
    view->tools->minimap.zoom =
        zooms ? clamp(round(log2(viewer_scene_radius(view) / near)), 0, MOST_ZOOM) : 0;
}

void minimap_redraw(inspector *tools)
{
    free(g_steal_pointer(&tools->minimap.backdrop.pixels));
}

static camera_axes map_axes(const viewer *view)
{
    clv_vec3 up = inspected_up(view);
    return camera_axes_of(&(clv_camera){.target = vec3_scale(up, -1), .up = up});
}

static clv_camera map_camera(const viewer *view)
{
    clv_vec3 up = inspected_up(view), centre = view->tools->minimap.centre;
    return (clv_camera){vec3_add_scaled(centre, up, view->tools->minimap.half_width), centre, up,
                        90, .orthographic = true};
}

// Its pixels run from 0 to 1 across the map and down it, and a depth of 0 is the centre's.
static projection map_projection(const viewer *view)
{
    clv_camera above = map_camera(view);
    double half = view->tools->minimap.half_width;
    return projection_of(&above, 1, 1, (depth_range){0, 2 * half}, 1 / half, NULL);
}

// In an orthographic view, the eye stands for no place, but the target does.
static clv_vec3 camera_place(const viewer *view)
{
    return view->frame.camera.orthographic ? view->frame.camera.target : view->frame.camera.eye;
}

// The whole level or, when zoomed, a part that jumps to the eye as that nears its edge.
static void choose_window(viewer *view, int side)
{
    inspector *tools = view->tools;
    clv_box bounds = inspected_bounds(view);
    camera_axes axes = map_axes(view);
    double half = greater(vec3_dot(vec3_abs(axes.right), box_half_size(bounds)),
                          vec3_dot(vec3_abs(axes.up), box_half_size(bounds)));
    half = MARGIN * (half > 0 ? half : box_radius(bounds)) * exp2(-tools->minimap.zoom);
    clv_vec3 here = vec3_min(vec3_max(camera_place(view), bounds.min), bounds.max);
    projection seen = map_projection(view);
    clv_vec3 place = projection_to_pixel(&seen, here);
    if (half != tools->minimap.half_width || side != tools->minimap.backdrop.width ||
        !tools->minimap.backdrop.pixels ||
        (tools->minimap.zoom > 0 && greater(fabs(place.x - 0.5), fabs(place.y - 0.5)) > 0.35)) {
        tools->minimap.centre = tools->minimap.zoom > 0 ? here : box_centre(bounds);
        tools->minimap.half_width = half;
        minimap_redraw(tools);
    }
}

static bool prepare(viewer *view, clv_error *error)
{
    inspector *tools = view->tools;
    if (!tools->minimap.is_on) {
        return true;
    }
    int side = MAX(1, (int)(SIDE_SHARE * MIN(view->frame.height, 0.75 * view->frame.width)));
    choose_window(view, side);
    if (tools->minimap.backdrop.pixels) {
        return true;
    }
    frame_settings above = {.camera = map_camera(view),
                            .mode = view->shown->level.tree ? MODE_HYBRID : MODE_ZBUFFER,
                            .width = side,
                            .height = side,
                            .samples = view->frame.samples,
                            .background = {24, 27, 34},
                            .unlit = scene_has_rooms(view->shown->level.scene),
                            .time = view->frame.time,
                            .inspection.colors = tools->colors.painted};
    frame_stats stats;
    image *made = &tools->minimap.backdrop;
    if (renderer_draw(view->renderer, &above, &stats, error)) {
        uint8_t *colors = renderer_read(view->renderer, error);
        *made = frame_as_image(colors, &above, 0, error);
        free(colors);
    }
    for (int i = 0; made->pixels && i < 4 * side * side; i++) {
        made->pixels[i] = i % 4 == 3 ? UINT8_MAX : (uint8_t)(made->pixels[i] * BACKDROP_BRIGHTNESS);
    }
    return made->pixels != NULL;
}

static pick look_down(const viewer *view, clv_vec3 from, bool sees_backs)
{
    clv_box reach = box_with_point(inspected_bounds(view), from);
    pick_ray line = {from, vec3_add_scaled(from, inspected_up(view), -3 * box_radius(reach)),
                     sees_backs, .from_above = !sees_backs};
    return pick_surface(view->shown->level.tree, NULL, &line);
}

// The floor under the point if that is in a room, and else the highest one there.
static pick floor_at(const viewer *view, clv_vec3 point)
{
    const clv_tree *tree = view->shown->level.tree;
    clv_vec3 up = inspected_up(view);
    pick found = look_down(view, point, true);
    if (found.kind == PICKED_FRAGMENT &&
        vec3_dot(tree->planes.items[found.polygon].normal, up) > 0) {
        return found;
    }
    clv_box bounds = inspected_bounds(view);
    double rise = vec3_dot(up, vec3_sub(box_centre(bounds), point)) + 1.01 * box_radius(bounds);
    return look_down(view, vec3_add_scaled(point, up, rise), false);
}

// Where there is ground, the eye stays as far above it as it was.
static void move_eye(viewer *view, clv_vec3 point)
{
    clv_camera *camera = &view->frame.camera;
    const clv_scene *scene = view->shown->level.scene;
    clv_vec3 up = inspected_up(view), here = camera_place(view), move = vec3_sub(point, here);
    move = vec3_add_scaled(move, up, -vec3_dot(move, up));
    if (view->shown->level.tree && (scene_has_rooms(scene) || scene_has_terrain(scene))) {
        pick from = floor_at(view, here), to = floor_at(view, vec3_add(here, move));
        move = from.kind != PICKED_NOTHING && to.kind != PICKED_NOTHING
                   ? vec3_sub(to.point, from.point)
                   : move;
    }
    camera->eye = vec3_add(camera->eye, move);
    camera->target = vec3_add(camera->target, move);
}

static void point_at(viewer *view, pointer_act act, clv_vec3 place, G_GNUC_UNUSED uint32_t unused)
{
    inspector *tools = view->tools;
    clv_vec3 *drag = tools->minimap.drag;
    projection seen = map_projection(view);
    drag[act != POINTER_PRESSED] =
        projection_from_pixel(&seen, (clv_vec3){clamp(place.x, 0, 1), clamp(place.y, 0, 1), 0});
    tools->minimap.is_dragging = act == POINTER_DRAGGED && !tools->is_click;
    if (act == POINTER_RELEASED && tools->is_click) {
        move_eye(view, drag[0]);
    } else if (act == POINTER_RELEASED &&
               vec3_distance(drag[0], drag[1]) > SHORTEST_WALL * tools->minimap.half_width) {
        trials_add_wall(view, drag[0], drag[1]);
    }
}

static void zoom(viewer *view, double steps)
{
    view->tools->minimap.zoom = clamp(view->tools->minimap.zoom + steps / 2, 0, MOST_ZOOM);
}

typedef struct map_drawing {
    projection seen;
    const viewer *view;
    canvas *sheet;
    clv_box area;
    clv_plane slice; // that the lines lie in
} map_drawing;

static clv_vec3 pixel_of(const map_drawing *map, clv_vec3 point)
{
    clv_vec3 place = projection_to_pixel(&map->seen, point);
    return area_point(map->area, place.x, place.y);
}

static void draw_line(const map_drawing *map, const clv_vec3 ends[2], pen ink)
{
    canvas_line(map->sheet, pixel_of(map, ends[0]), pixel_of(map, ends[1]), ink);
}

// The eye's height if there is anything to cut there, else the middle.
static clv_plane choose_slice(const viewer *view, const clv_tree *tree)
{
    clv_plane at_eye = plane_through(camera_place(view), inspected_up(view));
    return side_of_box(at_eye, tree->boxes.items[0], 0) == SIDE_BOTH
               ? at_eye
               : plane_through(box_centre(tree->boxes.items[0]), at_eye.normal);
}

// Draws the splitting planes where they cross the slice. Those nearer the root are bolder.
static bool draw_splitters(const map_drawing *map, const clv_tree *tree)
{
    const inspector *tools = map->view->tools;
    clv_vec3 centre = tools->minimap.centre,
             height = vec3_scale(vec3_abs(map->slice.normal), 4 * viewer_scene_radius(map->view));
    clv_box window = box_grown((clv_box){vec3_sub(centre, height), vec3_add(centre, height)},
                               tools->minimap.half_width);
    double pixel =
        2 * tools->minimap.half_width / (map->area.max.x - map->area.min.x) * map->sheet->scale;
    slice_lines lines = {0};
    bool done = slice_splitters(tree, map->slice, window, LEAST_SUBTREE_PIXELS * pixel, &lines);
    for (size_t i = lines.count; i-- > 0;) {
        const slice_line *line = &lines.items[i];
        double weight = exp2(-greater(line->depth - 1 - 2 * tools->minimap.zoom, 0) / 3);
        bool is_chosen = tools->diagram.is_on && line->node == tools->diagram.node;
        draw_line(map, line->ends,
                  is_chosen ? (pen){PLANE_COLOR, 1, .width = 3}
                            : (pen){0x5ce1ff, 0.22 + 0.7 * weight, .width = 0.8 + weight});
    }
    ARRAY_FREE(lines);
    return done;
}

// Tints the eye's sector, and those that can be seen from anywhere in it.
static bool draw_sight(const map_drawing *map)
{
    const inspector *tools = map->view->tools;
    const plan_layout *layout = tools->sight.layout;
    uint32_t own = sight_sector_at(tools, map->view->frame.camera.eye);
    point_array corners = {0};
    bool done = true;
    for (size_t i = 0; done && own != NO_INDEX && i < layout->leaves.count; i++) {
        const subsector *leaf = &layout->leaves.items[i];
        if (leaf->sector == NO_INDEX || !sight_table_sees(&tools->sight.table, own, leaf->sector)) {
            continue;
        }
        corners.count = 0;
        FOR_EACH_EDGE (layout, leaf->edge, at) {
            done =
                done && ARRAY_PUSH(corners, pixel_of(map, plan_at(plan_edge_start(layout, at), 0)));
        }
        canvas_polygon(map->sheet, winding_of(corners),
                       (pen){leaf->sector == own ? EYE_COLOR : SEEN_COLOR, .opacity = 0.45});
    }
    ARRAY_FREE(corners);
    return done;
}

// A floor plan is its own map, at any height.
static void draw_plan(const map_drawing *map, const floor_plan *plan)
{
    for (size_t i = 0; i < plan->lines.count; i++) {
        const linedef *line = &plan->lines.items[i];
        bool is_wall = line->sides[0].sector == NO_INDEX || line->sides[1].sector == NO_INDEX;
        draw_line(map,
                  (clv_vec3[]){plan_placed_point(plan, plan_at(line->ends[0], 0)),
                               plan_placed_point(plan, plan_at(line->ends[1], 0))},
                  (pen){WHITE, is_wall ? 0.9 : 0.2, .width = 1});
    }
}

static bool draw_walls(const map_drawing *map, const clv_tree *tree)
{
    for (size_t i = 0; i < tree->scene->source->plans.count; i++) {
        draw_plan(map, &tree->scene->source->plans.items[i]);
    }
    slice_lines lines = {0};
    bool done = slice_fragments(tree, map->slice, &lines);
    for (size_t i = 0; i < lines.count; i++) {
        draw_line(map, lines.items[i].ends, (pen){WHITE, 0.9, .width = 1.1});
    }
    ARRAY_FREE(lines);
    return done;
}

// Draws the eye and its field of view. An eye that is off the map is shown at its edge.
static void draw_eye(const map_drawing *map)
{
    const frame_settings *frame = &map->view->frame;
    clv_box inside = box_grown(map->area, -5 * map->sheet->scale);
    clv_vec3 eye = pixel_of(map, camera_place(map->view));
    eye = (clv_vec3){clamp(eye.x, inside.min.x, inside.max.x),
                     clamp(eye.y, inside.min.y, inside.max.y), 0};
    if (!frame->camera.orthographic) {
        camera_axes axes = map_axes(map->view);
        clv_vec3 right = camera_axes_of(&frame->camera).right;
        double heading = atan2(-vec3_dot(right, axes.right), -vec3_dot(right, axes.up));
        double spread = atan(camera_half_height(&frame->camera) * camera_stretch(&frame->camera) *
                             frame->width / frame->height);
        clv_vec3 cone[10] = {eye};
        for (size_t i = 1; i < COUNT_OF(cone); i++) {
            double angle = heading + spread * ((double)i - 5) / 4;
            cone[i] = vec3_add_scaled(eye, (clv_vec3){cos(angle), sin(angle), 0},
                                      CONE_SHARE * (map->area.max.x - map->area.min.x));
        }
        canvas_polygon(map->sheet, (winding){cone, COUNT_OF(cone)},
                       (pen){EYE_COLOR, .opacity = 0.25});
        canvas_line(map->sheet, eye, cone[1], (pen){EYE_COLOR, 0.9, .width = 1.2});
        canvas_line(map->sheet, eye, cone[COUNT_OF(cone) - 1], (pen){EYE_COLOR, 0.9, .width = 1.2});
    }
    canvas_line(map->sheet, eye, eye, (pen){BLACK, 0.8, .width = 11});
    canvas_line(map->sheet, eye, eye, (pen){EYE_COLOR, 1, .width = 8});
}

static void show(viewer *view, page *layout)
{
    const inspector *tools = view->tools;
    const image *backdrop = &tools->minimap.backdrop;
    if (!tools->minimap.is_on || !backdrop->pixels) {
        return;
    }
    map_drawing map = {map_projection(view), view, layout->sheet,
                       .area = page_add_panel(layout, AT_RIGHT, backdrop->width, backdrop->height)};
    page_add_control(layout, (control){map.area, point_at, .turn = zoom});
    canvas_rectangle(layout->sheet, box_grown(map.area, 1), (pen){MUTED, .opacity = 0.6});
    page_image(layout, backdrop, map.area.min);
    const clv_tree *tree = inspected_tree(view);
    if (tree) {
        map.slice = choose_slice(view, tree);
        layout->sheet->is_out_of_memory |=
            !draw_sight(&map) || !draw_splitters(&map, tree) || !draw_walls(&map, tree);
    }
    pen trial_ink = {TRIAL_COLOR, 1, .width = 3};
    for (size_t i = 0; i < tools->trials.wall_corners.count; i += 4) {
        draw_line(&map, tools->trials.wall_corners.items + i, trial_ink);
    }
    if (tools->minimap.is_dragging) {
        draw_line(&map, tools->minimap.drag, trial_ink);
    }
    draw_eye(&map);
    page_flush(layout, &map.area);
}

const tool minimap_tool = {.prepare = prepare, .show = show, .forget = minimap_redraw};
