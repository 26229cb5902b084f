// Compiles rigid movers once, and poses movers, metaballs and billboards for each moment.
#include "motion/poses.h"

#include "level/interpolate.h"

typedef struct body_builder {
    pose_set *set;
    const mover *thing;
    rigid_body *made;
    uint32_t *latest_copy; // for each of the body's vertices, its index in `at_rest` plus one
    ARRAY(index_range) polygons;
    index_array corners;
    fragment_mesh interpolated;
} body_builder;

static bool add_vertex(body_builder *build, vertex at, uint32_t polygon_index)
{
    if (vec3_is_zero(vec3_from_floats(at.normal))) {
        vec3_to_floats(build->made->tree->planes.items[polygon_index].normal, at.normal);
    }
    uint32_t own_material = build->thing->body->mesh.polygons.items[polygon_index].material;
    return ARRAY_PUSH(build->made->at_rest,
                      (posed_vertex){at, build->thing->materials.items[own_material]});
}

static bool add_triangle(body_builder *build, uint32_t first, const uint32_t corners[3],
                         uint32_t polygon_index)
{
    first += build->made->first_vertex;
    return ARRAY_PUSH(
        build->set->triangles,
        (posed_triangle){{first + corners[0], first + corners[1], first + corners[2]},
                         polygon_index,
                         build->thing->body->mesh.polygons.items[polygon_index].collision});
}

// Adds a polygon's corner. A vertex is shared by polygons of one material if it has a normal of its
// own. Otherwise each polygon gets a copy, with the polygon's normal.
static bool add_corner(body_builder *build, uint32_t polygon_index, uint32_t corner)
{
    const clv_scene *body = build->made->scene;
    const polygon *face = &body->mesh.polygons.items[polygon_index];
    const vertex *original = scene_corner(body, face, corner);
    uint32_t *copy = &build->latest_copy[original - body->mesh.vertices.items];
    if (*copy == 0 || vec3_is_zero(vec3_from_floats(original->normal)) ||
        build->made->at_rest.items[*copy - 1].material !=
            build->thing->materials.items[face->material]) {
        if (!add_vertex(build, *original, polygon_index)) {
            return false;
        }
        *copy = (uint32_t)build->made->at_rest.count;
    }
    return ARRAY_PUSH(build->corners, *copy - 1);
}

static bool add_polygon(body_builder *build, uint32_t index)
{
    uint32_t count = build->thing->body->mesh.polygons.items[index].corner_count;
    bool done = ARRAY_PUSH(build->polygons,
                           (index_range){(uint32_t)build->set->triangles.count, count - 2});
    build->corners.count = 0;
    for (uint32_t k = 0; done && k < count; k++) {
        done = add_corner(build, index, k);
        const uint32_t *corners = build->corners.items;
        done = done &&
               (k < 2 || add_triangle(build, 0,
                                      (uint32_t[]){corners[0], corners[k - 1], corners[k]}, index));
    }
    return done;
}

// Records a fragment's triangles. An uncut fragment reuses those of its polygon.
static bool add_fragment(body_builder *build, const fragment *part)
{
    rigid_body *made = build->made;
    if (tree_fragment_is_whole(made->tree, part)) {
        return ARRAY_PUSH(made->fragments, build->polygons.items[part->polygon]);
    }
    const clv_scene *body = build->made->scene;
    const fragment_mesh *interpolated = &build->interpolated;
    uint32_t first = (uint32_t)made->at_rest.count;
    bool done =
        scene_interpolate_fragment(body, &body->mesh.polygons.items[part->polygon],
                                   tree_fragment_winding(made->tree, part), &build->interpolated) &&
        ARRAY_PUSH(made->fragments, (index_range){(uint32_t)build->set->triangles.count,
                                                  (uint32_t)interpolated->triangles.count / 3});
    for (size_t i = 0; done && i < interpolated->vertices.count; i++) {
        done = add_vertex(build, interpolated->vertices.items[i], part->polygon);
    }
    for (size_t i = 0; done && i < interpolated->triangles.count; i += 3) {
        done = add_triangle(build, first, interpolated->triangles.items + i, part->polygon);
    }
    return done;
}

static bool compile_body(pose_set *set, size_t index, clv_error *error)
{
    const mover *thing = &set->scene->source->movers.items[index];
    rigid_body *made = &set->bodies[index];
    const clv_allocator *heap = set->scene->heap;
    made->at_rest.heap = made->fragments.heap = heap;
    made->scene = scene_of_source(thing->body);
    if (!made->scene) {
        return FAIL_MEMORY(error);
    }
    made->tree = clv_tree_build(made->scene, NULL, error);
    if (!made->tree) {
        return false;
    }
    made->order = clv_order_create(made->tree);
    made->first_vertex = (uint32_t)set->rigid_vertex_count;
    body_builder build = {.set = set,
                          .thing = thing,
                          .made = made,
                          .latest_copy = HEAP_NEW(heap, uint32_t, thing->body->mesh.vertices.count),
                          .polygons.heap = heap,
                          .corners.heap = heap,
                          .interpolated = fragment_mesh_empty(heap)};
    uint32_t first = (uint32_t)set->triangles.count;
    bool done = made->order && build.latest_copy &&
                ARRAY_RESERVE(build.polygons, thing->body->mesh.polygons.count);
    for (uint32_t i = 0; done && i < thing->body->mesh.polygons.count; i++) {
        done = add_polygon(&build, i);
    }
    set->poses.items[index].triangles =
        (index_range){first, (uint32_t)set->triangles.count - first};
    set->poses.items[index].body = made;
    for (size_t i = 0; done && i < made->tree->fragments.count; i++) {
        done = add_fragment(&build, &made->tree->fragments.items[i]);
        made->fragment_triangle_count += done ? made->fragments.items[i].count : 0;
    }
    done = done && ARRAY_APPEND(set->vertices, made->at_rest.items, made->at_rest.count);
    set->rigid_vertex_count = set->vertices.count;
    set->rigid_triangle_count = set->triangles.count;
    heap_free(heap, build.latest_copy);
    ARRAY_FREE(build.polygons);
    ARRAY_FREE(build.corners);
    fragment_mesh_free(&build.interpolated);
    return done || FAIL_MEMORY(error);
}

bool pose_set_create(pose_set *set, const clv_scene *scene, clv_error *error)
{
    const clv_allocator *heap = scene->heap;
    *set = (pose_set){.scene = scene,
                      .poses.heap = heap,
                      .vertices.heap = heap,
                      .triangles.heap = heap,
                      .bodies = HEAP_NEW(heap, rigid_body, scene->source->movers.count),
                      .field.values.heap = heap,
                      .mesher = cube_mesher_empty(heap)};
    bool done = (set->bodies && ARRAY_RESERVE(set->poses, scene->source->movers.count +
                                                              scene->billboards.count)) ||
                FAIL_MEMORY(error);
    for (size_t i = 0, moving_before = 0; done && i < scene->source->movers.count; i++) {
        const mover *thing = &scene->source->movers.items[i];
        set->poses.items[i] = (pose){.first_number = NO_INDEX};
        if (thing->body) {
            set->poses.items[i].first_number = thing->polygons_before + (uint32_t)moving_before;
            moving_before += thing->body->mesh.polygons.count;
            done = compile_body(set, i, error);
        }
    }
    return done;
}

void pose_set_free(pose_set *set)
{
    for (size_t i = 0; set->bodies && i < set->scene->source->movers.count; i++) {
        clv_order_destroy(set->bodies[i].order);
        clv_tree_destroy(set->bodies[i].tree);
        clv_scene_destroy(set->bodies[i].scene);
        ARRAY_FREE(set->bodies[i].at_rest);
        ARRAY_FREE(set->bodies[i].fragments);
    }
    heap_free(set->poses.heap, set->bodies);
    ARRAY_FREE(set->poses);
    ARRAY_FREE(set->vertices);
    ARRAY_FREE(set->triangles);
    ARRAY_FREE(set->field.values);
    cube_mesher_free(&set->mesher);
}

// Transforms a vertex, and grows the pose's box. The normal keeps its length, which is less than 1
// if it was interpolated at a cut.
static void place_vertex(pose *posed, const transform *of_normals, const vertex *from, vertex *to)
{
    clv_vec3 rest = vec3_from_floats(from->normal), normal = transform_direction(of_normals, rest);
    vec3_to_floats(vec3_scale(normal, sqrt(vec3_dot(rest, rest) / vec3_dot(normal, normal))),
                   to->normal);
    to->position = transform_point(&posed->place, from->position);
    posed->box = box_with_point(posed->box, to->position);
}

static void start_pose(pose *posed, transform place)
{
    posed->place = place;
    posed->mirrored = transform_mirrors(&place);
    posed->box = box_empty();
}

void pose_set_place_body(pose_set *set, size_t index, transform place)
{
    pose *posed = &set->poses.items[index];
    start_pose(posed, place);
    const rigid_body *body = posed->body;
    if (transform_determinant(&place) == 0) {
        return;
    }
    transform of_normals = transform_for_normals(&posed->place);
    for (size_t i = 0; i < body->at_rest.count; i++) {
        place_vertex(posed, &of_normals, &body->at_rest.items[i].at,
                     &set->vertices.items[body->first_vertex + i].at);
    }
}

static bool pose_metaballs(pose_set *set, const mover *thing, pose *posed, double time)
{
    const cube_mesher *meshed = &set->mesher;
    if (!volume_of_metaballs(&set->field, thing->blob, time) ||
        !cube_mesher_run(&set->mesher, &set->field) ||
        !ARRAY_RESERVE(set->vertices, set->vertices.count + meshed->vertices.count) ||
        !ARRAY_RESERVE(set->triangles, set->triangles.count + meshed->triangles.count / 3)) {
        return false;
    }
    uint32_t first = (uint32_t)set->vertices.count;
    posed->triangles =
        (index_range){(uint32_t)set->triangles.count, (uint32_t)meshed->triangles.count / 3};
    transform of_normals = transform_for_normals(&posed->place);
    for (size_t i = 0; i < meshed->vertices.count; i++) {
        posed_vertex *made = &set->vertices.items[set->vertices.count++];
        *made = (posed_vertex){meshed->vertices.items[i], thing->materials.items[0]};
        place_vertex(posed, &of_normals, &meshed->vertices.items[i], &made->at);
    }
    for (size_t i = 0; i < meshed->triangles.count; i += 3) {
        const uint32_t *own = meshed->triangles.items + i;
        set->triangles.items[set->triangles.count++] = (posed_triangle){
            {first + own[0], first + own[1], first + own[2]}, 0, thing->blob->collision};
    }
    return true;
}

// Picks the billboard's image that was drawn from the direction nearest to the eye's.
static const billboard_view *view_shown(const clv_scene *scene, const billboard *thing,
                                        clv_vec3 to_eye)
{
    double count = thing->view_count;
    double turns = count > 1 ? (atan2(to_eye.y, to_eye.x) - radians(thing->heading)) / (2 * PI) : 0;
    uint32_t shown = (uint32_t)((turns - floor(turns)) * count + 0.5) % thing->view_count;
    return &scene->source->billboard_views.items[thing->first_view + shown];
}

// Within this sine of straight up or down, an upright billboard would be seen edge on, so it
// tilts to face the camera instead.
#define STEEPEST_SINE 1e-3

static bool pose_billboard(pose_set *set, const billboard *thing, double time,
                           const billboard_facing *facing)
{
    clv_vec3 foot = vec3_add(thing->position, slide_offset(thing->move, time));
    clv_vec3 eye = facing->view.eye, right = facing->right, up = facing->up;
    const billboard_view *view =
        view_shown(set->scene, thing, facing->view.parallel ? eye : vec3_sub(eye, foot));
    double bottom = view->bottom;
    if (!thing->tilts) {
        clv_vec3 sky = vec3_axis(set->scene->source->up_axis),
                 horizontal = vec3_cross(sky, vec3_cross(right, up));
        if (vec3_length(horizontal) > STEEPEST_SINE) {
            right = vec3_normalize(horizontal);
            up = sky;
        } else {
            foot = vec3_add_scaled(foot, sky, bottom + view->height / 2);
            bottom = -view->height / 2;
        }
    }
    uint32_t first = (uint32_t)set->vertices.count;
    pose made = {.box = box_empty(),
                 .triangles = {(uint32_t)set->triangles.count, 2},
                 .is_billboard = true,
                 .first_number = NO_INDEX};
    posed_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        bool is_right = i == 1 || i == 2, is_top = i >= 2;
        clv_vec3 below = vec3_add_scaled(foot, right, view->left + (is_right ? view->width : 0));
        vertex at = {.position = vec3_add_scaled(below, up, bottom + (is_top ? view->height : 0)),
                     .uv = {is_right != view->mirrored, !is_top}};
        vec3_to_floats(vec3_cross(right, up), at.normal);
        memcpy(at.color, thing->color, sizeof at.color);
        corners[i] = (posed_vertex){at, view->material};
        made.box = box_with_point(made.box, at.position);
    }
    posed_triangle halves[] = {{.corners = {first, first + 1, first + 2}},
                               {.corners = {first, first + 2, first + 3}}};
    return ARRAY_APPEND(set->vertices, corners, COUNT_OF(corners)) &&
           ARRAY_APPEND(set->triangles, halves, COUNT_OF(halves)) && ARRAY_PUSH(set->poses, made);
}

bool pose_set_update(pose_set *set, double time, const billboard_facing *facing)
{
    const clv_scene *scene = set->scene;
    set->poses.count = scene->source->movers.count;
    set->vertices.count = set->rigid_vertex_count;
    set->triangles.count = set->rigid_triangle_count;
    bool done = true;
    for (size_t i = 0; done && i < scene->source->movers.count; i++) {
        pose *posed = &set->poses.items[i];
        transform place = mover_place(&scene->source->movers.items[i], time);
        if (posed->body) {
            pose_set_place_body(set, i, place);
        } else {
            start_pose(posed, place);
            done = pose_metaballs(set, &scene->source->movers.items[i], posed, time);
        }
    }
    for (size_t i = 0; done && facing && i < scene->billboards.count; i++) {
        done = scene->billboards.items[i].view_count == 0 ||
               pose_billboard(set, &scene->billboards.items[i], time, facing);
    }
    return done;
}

clv_indices pose_order(const pose *posed, const clv_view *view)
{
    // An affine map preserves visibility order, so the eye is moved into the body's coordinates.
    transform back = transform_inverse(&posed->place);
    clv_view own = {.eye = view->parallel ? transform_direction(&back, view->eye)
                                          : transform_point(&back, view->eye),
                    .parallel = view->parallel};
    return clv_order_back_to_front(posed->body->order, &own);
}
