#include "cli/answers.h"

#include "collide/collide.h"
#include "formats/clv/world_query.h"
#include "source/terrain_survey.h"

#include <cleave/cleave.h>

static clv_vec3 point_at(const query_context *context, size_t first)
{
    return (clv_vec3){context->numbers[first], context->numbers[first + 1],
                      context->numbers[first + 2]};
}

static json_t *refuse(const query_context *context, const char *why)
{
    error_set(context->error, CLV_ERROR_FORMAT, "%s", why);
    return NULL;
}

static json_t *index_or_null(uint32_t index)
{
    return index == NO_INDEX ? json_null() : json_integer(index);
}

static json_t *json_plane(clv_plane plane)
{
    return json_pack("{so sf}", "normal", json_point(plane.normal), "offset", plane.offset + 0.0);
}

static json_t *answer_locate(const query_context *context)
{
    clv_location found = clv_cells_locate(context->level->cells, point_at(context, 0));
    if (context->whole &&
        !world_locate(context->whole, point_at(context, 0), &found, context->error)) {
        return NULL;
    }
    json_t *answer = json_pack("{so ss}", "cell", index_or_null(found.cell), "contents",
                               clv_contents_name(found.contents));
    if (context->level->scene->layouts.count > 0 || found.sector != NO_INDEX) {
        json_object_set_new(answer, "sector", index_or_null(found.sector));
    }
    return answer;
}

static json_t *describe_hit(clv_hit found)
{
    if (!found.hit) {
        return json_pack("{sb}", "hit", false);
    }
    return json_pack("{sb sf so so so}", "hit", true, "fraction", found.fraction, "point",
                     json_point(found.point), "normal", json_point(found.normal), "polygon",
                     index_or_null(found.polygon));
}

static bool trace(const query_context *context, clv_hit *found)
{
    clv_vec3 start = point_at(context, 0), end = point_at(context, 3);
    return context->whole
               ? world_trace(context->whole, context->time, start, end, found, context->error)
               : clv_level_trace(context->level, context->movers, start, end, found,
                                 context->error);
}

static json_t *answer_trace(const query_context *context)
{
    clv_hit found;
    return trace(context, &found) ? describe_hit(found) : NULL;
}

// In one level any surface will do, which is quicker than finding the first.
static json_t *answer_sight(const query_context *context)
{
    clv_vec3 start = point_at(context, 0), end = point_at(context, 3);
    clv_hit found;
    collider with;
    if (context->whole) {
        return trace(context, &found) ? json_pack("{sb}", "visible", !found.hit) : NULL;
    }
    return collider_of_level(&with, context->level, context->movers, context->error)
               ? json_pack("{sb}", "visible", collide_sees(&with, start, end))
               : NULL;
}

// The start and the end are the numbers from `first` on.
static json_t *sweep(const query_context *context, clv_shape shape, size_t first)
{
    clv_vec3 start = point_at(context, first), end = point_at(context, first + 3);
    clv_hit found;
    moving_box box;
    if (!(context->whole
              ? shape_moving(shape, start, end, &box, context->error) &&
                    world_sweep(context->whole, context->time, &box, &found, context->error)
              : clv_level_sweep(context->level, context->movers, shape, start, end, &found,
                                context->error))) {
        return NULL;
    }
    json_t *answer = describe_hit(found);
    json_object_set_new(answer, "stuck", json_boolean(found.stuck));
    return answer;
}

static json_t *answer_sweep(const query_context *context)
{
    return sweep(context, (clv_shape){.half_size = point_at(context, 0)}, 3);
}

static json_t *answer_sphere(const query_context *context)
{
    return sweep(context, (clv_shape){.radius = context->numbers[0]}, 1);
}

static json_t *answer_capsule(const query_context *context)
{
    return sweep(context,
                 (clv_shape){.radius = context->numbers[0], .half_axis = point_at(context, 1)}, 4);
}

// The identity placement, for a level that is in no world.
static const placed_chunk UNPLACED = {.placed.place = {.x.x = 1, .y.y = 1, .z.z = 1},
                                      .inverse = {.x.x = 1, .y.y = 1, .z.z = 1},
                                      .scale = 1};

static json_t *describe_fragment(const clv_tree *tree, size_t index, const placed_chunk *at)
{
    clv_fragment part = clv_tree_fragment(tree, index);
    clv_vec3 centre = polygon_centre((winding){part.corners, part.corner_count});
    uint32_t number =
        scene_number_of_input(tree->scene, scene_input_at(tree->scene, part.polygon, centre));
    return json_pack("{sI so}", "polygon", (json_int_t)at->first_polygon + number, "centre",
                     json_point(transform_point(&at->placed.place, centre)));
}

static bool append_order(const query_context *context, const clv_tree *tree, const placed_chunk *at,
                         bool is_near_first, json_t *fragments)
{
    clv_order *order = clv_order_create(tree);
    clv_view view = {.eye = transform_point(&at->inverse, point_at(context, 0))};
    clv_indices drawn =
        order && !is_near_first ? clv_order_back_to_front(order, &view) : (clv_indices){0};
    bool done = (order || FAIL_MEMORY(context->error)) &&
                (!is_near_first || clv_order_front_to_back(order, &view, &drawn, context->error));
    for (size_t i = 0; i < drawn.count; i++) {
        json_array_append_new(fragments, describe_fragment(tree, drawn.items[i], at));
    }
    clv_order_destroy(order);
    return done;
}

static json_t *list_if(bool done, const char *key, json_t *list)
{
    json_t *answer = done ? json_pack("{sO}", key, list) : NULL;
    json_decref(list);
    return answer;
}

static json_t *list_order(const query_context *context, bool is_near_first)
{
    json_t *fragments = json_array();
    bool done = append_order(context, context->level->tree, &UNPLACED, is_near_first, fragments);
    clv_indices placements =
        context->whole ? world_order(context->whole, &(clv_view){.eye = point_at(context, 0)})
                       : (clv_indices){0};
    for (size_t i = 0; done && i < placements.count; i++) {
        const placed_chunk *at = world_placement(
            context->whole, placements.items[is_near_first ? placements.count - 1 - i : i]);
        const chunk *part = world_load(context->whole, at->placed.chunk, NEED_TREE, context->error);
        done = part && append_order(context, part->level.tree, at, is_near_first, fragments);
    }
    return list_if(done, "fragments", fragments);
}

static json_t *answer_order(const query_context *context)
{
    return list_order(context, false);
}

static json_t *answer_front_to_back(const query_context *context)
{
    return list_order(context, true);
}

static void append_cell(void *list, uint32_t index)
{
    json_array_append_new(list, json_integer(index));
}

static json_t *cells_within(const query_context *context, const clv_plane *sides, size_t count)
{
    json_t *list = json_array();
    return list_if(context->whole ? world_visit_cells(context->whole, sides, count, append_cell,
                                                      list, context->error)
                                  : clv_cells_visit_frustum(context->level->cells, sides, count,
                                                            append_cell, list, context->error),
                   "cells", list);
}

static json_t *answer_box(const query_context *context)
{
    clv_box box = {vec3_min(point_at(context, 0), point_at(context, 3)),
                   vec3_max(point_at(context, 0), point_at(context, 3))};
    clv_plane sides[6];
    for (unsigned side = 0; side < COUNT_OF(sides); side++) {
        sides[side] = plane_flipped(box_side_plane(box, side));
    }
    return cells_within(context, sides, COUNT_OF(sides));
}

static json_t *answer_frustum(const query_context *context)
{
    clv_camera camera = {.eye = point_at(context, 0),
                         .target = point_at(context, 3),
                         .up = vec3_axis(context->level->scene->source->up_axis),
                         .fov = context->numbers[6]};
    double aspect = context->numbers[7];
    if (vec3_equal(camera.eye, camera.target) || camera.fov <= 0 || camera.fov >= 180 ||
        aspect <= 0) {
        return refuse(context,
                      "a frustum needs an eye apart from its target, a field of view between "
                      "0 and 180, and a positive aspect");
    }
    clv_plane sides[4];
    camera_sides(&camera, aspect, 0, sides);
    return cells_within(context, sides, COUNT_OF(sides));
}

typedef struct cell_answer {
    const clv_cells *cells;
    size_t index;
    const placed_chunk *at;
    json_t *faces, *portals, *polygons;
} cell_answer;

static json_t *placed_corners(const cell_answer *answer, const clv_vec3 *corners, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list,
                              json_point(transform_point(&answer->at->placed.place, corners[i])));
    }
    return list;
}

static void append_face(void *context, const clv_vec3 *corners, size_t count)
{
    const cell_answer *answer = context;
    json_array_append_new(answer->faces, placed_corners(answer, corners, count));
}

static void append_portal(void *context, uint32_t index, const clv_vec3 *corners, size_t count)
{
    const cell_answer *answer = context;
    clv_portal portal = clv_cells_portal(answer->cells, index);
    uint32_t other = portal.front_cell == answer->index ? portal.back_cell : portal.front_cell;
    json_array_append_new(answer->portals,
                          json_pack("{sI sf sb so}", "cell",
                                    (json_int_t)answer->at->first_cell + other, "area",
                                    portal.area * pow(answer->at->scale, 2), "closed",
                                    clv_cells_portal_is_closed(answer->cells, index), "corners",
                                    placed_corners(answer, corners, count)));
}

static void append_polygon(void *context, uint32_t input)
{
    const cell_answer *answer = context;
    json_array_append_new(answer->polygons,
                          json_integer((json_int_t)answer->at->first_polygon +
                                       scene_number_of_input(answer->cells->scene, input)));
}

static json_t *describe_cell(const clv_level *compiled, size_t index, const placed_chunk *at,
                             clv_error *error)
{
    const clv_cells *cells = compiled->cells;
    const transform *place = &at->placed.place;
    cell_answer lists = {cells, index, at, json_array(), json_array(), json_array()};
    json_t *planes = json_array();
    clv_cell found = clv_cells_cell(cells, index);
    for (size_t i = 0; i < found.plane_count; i++) {
        json_array_append_new(planes,
                              json_plane(placed_plane(place, clv_cells_plane(cells, index, i))));
    }
    json_t *answer =
        json_pack("{ss sf so so so so so}", "contents", clv_contents_name(found.contents), "volume",
                  found.volume * pow(at->scale, 3), "centre",
                  json_point(transform_point(place, found.centre)), "planes", planes, "faces",
                  lists.faces, "portals", lists.portals, "polygons", lists.polygons);
    if (!answer || !clv_cells_visit_faces(cells, index, append_face, &lists, error) ||
        !clv_cells_visit_portals(cells, index, append_portal, &lists, error) ||
        !clv_cells_visit_polygons(cells, compiled->tree, index, append_polygon, &lists, error)) {
        json_decref(answer);
        return NULL;
    }
    return answer;
}

static json_t *answer_cell(const query_context *context)
{
    double number = context->numbers[0];
    size_t count =
        context->whole ? context->whole->cell_count : clv_cells_count(context->level->cells);
    if (number < 0 || number >= (double)count || number != floor(number)) {
        return refuse(context, "there is no such cell");
    }
    if (!context->whole) {
        return describe_cell(context->level, (size_t)number, &UNPLACED, context->error);
    }
    const placed_chunk *at = world_placement_of_cell(context->whole, (uint32_t)number);
    const chunk *part =
        world_load(context->whole, at->placed.chunk, NEED_TREE | NEED_CELLS, context->error);
    return part ? describe_cell(&part->level, (size_t)number - at->first_cell, at, context->error)
                : NULL;
}

static bool is_one_level(const query_context *context)
{
    return !context->whole || refuse(context, "this is a world; ask one of its levels");
}

static json_t *answer_node(const query_context *context)
{
    static const char *const kinds[] = {"plane", "convex", "hollow"};
    const clv_tree *tree = context->level->tree;
    double number = context->numbers[0];
    clv_node found;
    if (!is_one_level(context)) {
        return NULL;
    }
    if (number < 0 || number >= (double)clv_tree_node_count(tree) || number != floor(number) ||
        !clv_tree_node(tree, (size_t)number, &found, NULL)) {
        return refuse(context, "there is no such node");
    }
    json_t *fragments = json_array();
    for (uint32_t i = 0; i < found.fragment_count; i++) {
        json_array_append_new(fragments,
                              describe_fragment(tree, found.first_fragment + i, &UNPLACED));
    }
    return json_pack("{ss so so so s{so so} so}", "kind", kinds[found.kind], "plane",
                     found.kind == CLV_NODE_PLANE ? json_plane(found.plane) : json_null(), "front",
                     index_or_null(found.front), "back", index_or_null(found.back), "bounds", "min",
                     json_point(found.bounds.min), "max", json_point(found.bounds.max), "fragments",
                     fragments);
}

static json_t *answer_visible(const query_context *context)
{
    const clv_cells *cells = context->level->cells;
    if (context->whole || !clv_cells_has_visibility(cells)) {
        return refuse(context, "the level has no PVS; add --vis full");
    }
    uint32_t own = clv_cells_locate(cells, point_at(context, 0)).cell;
    json_t *list = json_array();
    for (uint32_t i = 0; i < clv_cells_count(cells); i++) {
        if (clv_cells_may_see(cells, own, i)) {
            append_cell(list, i);
        }
    }
    return list_if(true, "cells", list);
}

static json_t *describe_way(clv_way way, bool has_moves, bool is_local)
{
    json_t *points = json_array(), *moves = json_array();
    for (size_t i = 0; i < way.point_count; i++) {
        json_array_append_new(points, json_point(way.points[i]));
        json_array_append_new(moves, json_string(move_names[way.moves[i]]));
    }
    json_t *answer = json_pack("{sb so sO* sb}", "found", way.found, "points", points, "moves",
                               has_moves ? moves : NULL, "local", is_local);
    json_decref(moves);
    return answer;
}

static json_t *answer_path(const query_context *context)
{
    clv_way way;
    return is_one_level(context) &&
                   guide_find_path(context->guide, point_at(context, 0), point_at(context, 3),
                                   point_at(context, 6), &way, context->error)
               ? describe_way(way, false, context->guide->paths_are_local)
               : NULL;
}

static json_t *answer_route(const query_context *context)
{
    clv_way way;
    return is_one_level(context) && guide_find_route(context->guide, point_at(context, 0),
                                                     point_at(context, 3), &way, context->error)
               ? describe_way(way, true, context->guide->routes_are_local)
               : NULL;
}

static json_t *convert_point(const query_context *context,
                             bool (*convert)(const clv_source *, clv_vec3, clv_vec3 *))
{
    clv_vec3 point;
    return convert(context->level->scene->source, point_at(context, 0), &point)
               ? json_pack("{so}", "point", json_point(point))
               : refuse(context, NO_SURVEY);
}

static json_t *answer_to_survey(const query_context *context)
{
    return convert_point(context, source_to_survey);
}

static json_t *answer_from_survey(const query_context *context)
{
    return convert_point(context, source_from_survey);
}

const query queries[] = {
    {"locate", answer_locate, "X Y Z", 3, true},
    {"trace", answer_trace, "X Y Z X Y Z", 6, false},
    {"sight", answer_sight, "X Y Z X Y Z", 6, false},
    {"sweep", answer_sweep, "HX HY HZ X Y Z X Y Z", 9, true},
    {"sphere", answer_sphere, "R X Y Z X Y Z", 7, true},
    {"capsule", answer_capsule, "R AX AY AZ X Y Z X Y Z", 10, true},
    {"path", answer_path, "HX HY HZ X Y Z X Y Z", 9, true},
    {"route", answer_route, "X Y Z X Y Z", 6, true},
    {"order", answer_order, "X Y Z", 3, false},
    {"front-to-back", answer_front_to_back, "X Y Z", 3, false},
    {"node", answer_node, "N", 1, false},
    {"box", answer_box, "X Y Z X Y Z", 6, true},
    {"frustum", answer_frustum, "X Y Z X Y Z FOV ASPECT", 8, true},
    {"visible", answer_visible, "X Y Z", 3, true},
    {"cell", answer_cell, "N", 1, true},
    {"to-survey", answer_to_survey, "X Y Z", 3, false},
    {"from-survey", answer_from_survey, "EAST NORTH HEIGHT", 3, false},
    {0},
};
