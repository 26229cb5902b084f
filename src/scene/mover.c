#include "scene/scene.h"

void mover_free(const clv_allocator *heap, mover *thing)
{
    clv_scene_destroy(thing->body);
    heap_free(heap, thing->blob);
    ARRAY_FREE(thing->materials);
}

// Takes the mover, even when it fails.
static bool add_mover(clv_scene *scene, mover *made, bool is_whole, clv_error *error)
{
    if (is_whole && (ARRAY_PUSH(scene->movers, *made) || FAIL_MEMORY(error))) {
        return true;
    }
    mover_free(scene->heap, made);
    return false;
}

static mover mover_in(const clv_scene *scene, course path)
{
    return (mover){.materials.heap = scene->heap,
                   .inner = transform_identity(),
                   .outer = transform_identity(),
                   .path = path,
                   .polygons_before = (uint32_t)scene->polygons.count};
}

// Turns one of the level's materials into one of the body's, which has none of the images.
static bool lend_material(const clv_scene *scene, mover *made, uint32_t *index, clv_error *error)
{
    uint32_t wanted = *index;
    for (*index = 0; *index < made->materials.count; ++*index) {
        if (made->materials.items[*index] == wanted) {
            return true;
        }
    }
    material look = material_plain();
    look.blend = scene->materials.items[wanted].blend;
    return (ARRAY_PUSH(made->materials, wanted) || FAIL_MEMORY(error)) &&
           scene_add_material(made->body, look, error);
}

static bool start_body(mover *made, clv_error *error)
{
    made->body = clv_scene_create_with(made->materials.heap);
    return (made->body && ARRAY_PUSH(made->materials, DEFAULT_MATERIAL)) || FAIL_MEMORY(error);
}

// Copies the polygons and vertices from these on. Their materials stay as they are.
static bool copy_tail(clv_scene *body, const clv_scene *from, size_t first_polygon,
                      size_t first_vertex, clv_error *error)
{
    bool done = first_vertex == from->vertices.count ||
                scene_add_vertices(body, from->vertices.items + first_vertex,
                                   from->vertices.count - first_vertex, error);
    for (size_t i = first_polygon; done && i < from->polygons.count; i++) {
        polygon face = from->polygons.items[i];
        done = scene_add_indexed_face(body, face, from->corners.items + face.first_corner, error);
    }
    for (size_t i = 0; i < body->corners.count; i++) {
        body->corners.items[i] -= (uint32_t)first_vertex;
    }
    return done;
}

bool scene_detach_mover(clv_scene *scene, size_t first_polygon, size_t first_vertex, course path,
                        clv_error *error)
{
    if (first_polygon == scene->polygons.count) {
        return true;
    }
    mover made = mover_in(scene, path);
    made.polygons_before = (uint32_t)first_polygon;
    bool done =
        start_body(&made, error) && copy_tail(made.body, scene, first_polygon, first_vertex, error);
    for (size_t i = 0; done && i < made.body->polygons.count; i++) {
        done = lend_material(scene, &made, &made.body->polygons.items[i].material, error);
    }
    done = done && clv_scene_finish(made.body, error);
    for (size_t i = 0; done && i < made.body->warnings.count; i++) {
        const warning *fault = &made.body->warnings.items[i];
        scene_warn_of_fault(scene, fault->line, fault->position, "moving object %zu: %s",
                            scene->movers.count + 1, fault->message);
    }
    scene->corners.count = scene->polygons.items[first_polygon].first_corner;
    scene->polygons.count = first_polygon;
    scene->vertices.count = first_vertex;
    return add_mover(scene, &made, done, error);
}

static bool copy_blob(mover *made, const metaballs *blob, uint32_t material_index, clv_error *error)
{
    made->blob = heap_take(made->materials.heap, sizeof *blob);
    return (made->blob && memcpy(made->blob, blob, sizeof *blob) &&
            ARRAY_PUSH(made->materials, material_index)) ||
           FAIL_MEMORY(error);
}

bool scene_add_metaballs(clv_scene *scene, const metaballs *blob, const transform *place,
                         course path, uint32_t material_index, clv_error *error)
{
    mover made = mover_in(scene, path);
    made.inner = *place;
    return add_mover(scene, &made, copy_blob(&made, blob, material_index, error), error);
}

typedef struct merging {
    clv_scene *scene;
    const transform *place;
    uint32_t first_material, material_index;
} merging;

static uint32_t merged_material(const merging *job, uint32_t index)
{
    return job->material_index == NO_INDEX ? job->first_material + index : job->material_index;
}

static bool copy_body(const merging *job, mover *made, const mover *source, clv_error *error)
{
    bool done = start_body(made, error) && copy_tail(made->body, source->body, 0, 0, error);
    for (size_t i = 0; done && i < made->body->polygons.count; i++) {
        uint32_t *index = &made->body->polygons.items[i].material;
        *index = merged_material(job, source->materials.items[*index]);
        done = lend_material(job->scene, made, index, error);
    }
    return done && clv_scene_finish(made->body, error);
}

static bool merge_mover(const merging *job, const mover *source, clv_error *error)
{
    mover made = mover_in(job->scene, source->path);
    made.inner = source->inner;
    made.outer = transform_compose(*job->place, source->outer);
    made.polygons_before += source->polygons_before;
    bool done = source->body ? copy_body(job, &made, source, error)
                             : copy_blob(&made, source->blob,
                                         merged_material(job, source->materials.items[0]), error);
    return add_mover(job->scene, &made, done, error);
}

static bool merge_sprites(const merging *job, const clv_scene *other, clv_error *error)
{
    uint32_t first_view = (uint32_t)job->scene->sprite_views.count;
    float scale = (float)transform_mean_scale(job->place);
    bool done = true;
    for (size_t i = 0; done && i < other->sprite_views.count; i++) {
        sprite_view view = other->sprite_views.items[i];
        view = (sprite_view){merged_material(job, view.material),
                             scale * view.left,
                             scale * view.bottom,
                             scale * view.width,
                             scale * view.height,
                             view.mirrored};
        done = scene_add_sprite_views(job->scene, &view, 1, error);
    }
    for (size_t i = 0; done && i < other->sprites.count; i++) {
        sprite moved = other->sprites.items[i];
        clv_vec3 heading = transform_direction(
            job->place, vec3_rotate(vec3_axis(0), vec3_axis(2), radians(moved.heading)));
        moved.heading = (float)(atan2(heading.y, heading.x) / radians(1));
        moved.position = transform_point(job->place, moved.position);
        moved.move.by = transform_direction(job->place, moved.move.by);
        moved.first_view += first_view;
        done = scene_add_sprite(job->scene, moved, error);
    }
    return done;
}

bool scene_merge_moving(clv_scene *scene, const clv_scene *other, const transform *place,
                        uint32_t first_material, uint32_t material_index, clv_error *error)
{
    merging job = {scene, place, first_material, material_index};
    bool done = merge_sprites(&job, other, error) &&
                scene_merge_lights(scene, other, place,
                                   material_index == NO_INDEX ? first_material : NO_INDEX, error);
    for (size_t i = 0; done && i < other->movers.count; i++) {
        done = merge_mover(&job, &other->movers.items[i], error);
    }
    return done;
}

static transform about_pivot(const course *path, transform change)
{
    change.origin = vec3_sub(path->pivot, transform_direction(&change, path->pivot));
    return change;
}

static transform growth(const course *path, clv_vec3 added)
{
    return about_pivot(path, transform_scaling(vec3_add((clv_vec3){1, 1, 1}, added)));
}

transform mover_place(const mover *thing, double time)
{
    const course *path = &thing->path;
    transform place = transform_compose(growth(path, slide_offset(path->grow, time)), thing->inner);
    if (path->turn_seconds != 0) {
        double angle = 2 * PI * remainder(time / path->turn_seconds, 1);
        place = transform_compose(about_pivot(path, transform_rotation(path->axis, angle)), place);
    }
    place.origin = vec3_add(place.origin, slide_offset(path->move, time));
    return transform_compose(thing->outer, place);
}

clv_box box_moved(clv_box box, transform by)
{
    clv_box moved = box_empty();
    for (unsigned corner = 0; corner < 8; corner++) {
        moved = box_with_point(moved, transform_point(&by, box_corner(box, corner)));
    }
    return moved;
}

// Holds the circles that the box's corners go round.
static clv_box box_turned(clv_box box, const course *path)
{
    clv_vec3 axis = path->axis;
    clv_vec3 spread = {hypot(axis.y, axis.z), hypot(axis.z, axis.x), hypot(axis.x, axis.y)};
    clv_box swept = box_empty();
    for (unsigned i = 0; i < 8; i++) {
        clv_vec3 corner = box_corner(box, i);
        clv_vec3 hub =
            vec3_add_scaled(path->pivot, axis, vec3_dot(axis, vec3_sub(corner, path->pivot)));
        clv_vec3 reach = vec3_scale(spread, vec3_distance(corner, hub));
        swept = box_union(swept, (clv_box){vec3_sub(hub, reach), vec3_add(hub, reach)});
    }
    return swept;
}

static clv_box box_slid(clv_box box, slide way)
{
    return box_union(box, (clv_box){vec3_add(box.min, way.by), vec3_add(box.max, way.by)});
}

static clv_box bounds_at_rest(const mover *thing)
{
    if (thing->body) {
        return thing->body->bounds;
    }
    const sample_grid *grid = &thing->blob->grid;
    clv_vec3 steps = {grid->counts[0] - 1, grid->counts[1] - 1, grid->counts[2] - 1};
    return (clv_box){grid->origin, vec3_add_scaled(grid->origin, steps, grid->step)};
}

clv_box scene_mover_bounds(const clv_scene *scene)
{
    clv_box all = box_empty();
    for (size_t i = 0; i < scene->movers.count; i++) {
        const mover *thing = &scene->movers.items[i];
        const course *path = &thing->path;
        if (!box_is_empty(bounds_at_rest(thing))) {
            clv_box box = box_moved(bounds_at_rest(thing), thing->inner);
            box = box_union(box, box_moved(box, growth(path, path->grow.by)));
            box = path->turn_seconds != 0 ? box_turned(box, path) : box;
            all = box_union(all, box_moved(box_slid(box, path->move), thing->outer));
        }
    }
    return all;
}

clv_box scene_sprite_bounds(const clv_scene *scene)
{
    clv_box all = box_empty();
    for (size_t i = 0; i < scene->sprites.count; i++) {
        const sprite *thing = &scene->sprites.items[i];
        for (uint32_t k = 0; k < thing->view_count; k++) {
            const sprite_view *view = &scene->sprite_views.items[thing->first_view + k];
            double reach =
                hypotf(fabsf(view->left) + view->width, fabsf(view->bottom) + view->height);
            all = box_union(all,
                            box_slid(box_grown((clv_box){thing->position, thing->position}, reach),
                                     thing->move));
        }
    }
    return all;
}

uint32_t scene_number_of_source(const clv_scene *scene, uint32_t source)
{
    uint32_t number = source;
    for (size_t i = 0; source != NO_INDEX && i < scene->movers.count; i++) {
        const mover *thing = &scene->movers.items[i];
        number += thing->body && thing->polygons_before <= source
                      ? (uint32_t)thing->body->polygons.count
                      : 0;
    }
    return number;
}

bool scene_is_animated(const clv_scene *scene)
{
    bool changes = false;
    for (size_t i = 0; i < scene->movers.count; i++) {
        const mover *thing = &scene->movers.items[i];
        changes |= thing->blob || course_runs(&thing->path);
        for (size_t k = 0; k < thing->materials.count; k++) {
            changes |= material_is_animated(&scene->materials.items[thing->materials.items[k]]);
        }
    }
    for (size_t i = 0; i < scene->polygons.count; i++) {
        changes |= material_is_animated(scene_material_of(scene, i));
    }
    for (size_t i = 0; i < scene->sprite_views.count; i++) {
        changes |=
            material_is_animated(&scene->materials.items[scene->sprite_views.items[i].material]);
    }
    for (size_t i = 0; i < scene->sprites.count; i++) {
        changes |= scene->sprites.items[i].move.seconds > 0;
    }
    for (size_t i = 0; scene->lit_patches.count > 0 && i < scene->lights.count; i++) {
        changes |= scene->lights.items[i].move.seconds > 0;
    }
    return changes;
}
