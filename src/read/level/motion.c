// The keys that make an object move, and the sprites and lights of a level file.
#include "base/input_limits.h"
#include "read/level/level.h"

bool level_object_moves(const field *item)
{
    return json_object_get(item->json, "move") || json_object_get(item->json, "turn") ||
           json_object_get(item->json, "grow");
}

static bool has_seconds(const field *form, const char *keys, double *seconds)
{
    field_check_keys(form, keys);
    return field_is_object(form) && member_is_given(form, "seconds") &&
           member_number(form, "seconds", LEAST_SECONDS, MOST_SECONDS, seconds);
}

static bool read_slide(const field *object, const char *keys, slide *way)
{
    field form = field_member(object, "move");
    return !form.json || (has_seconds(&form, keys, &way->seconds) && member_is_given(&form, "by") &&
                          member_point(&form, "by", &way->by));
}

bool level_read_slide(const field *object, slide *way)
{
    return read_slide(object, "by seconds", way);
}

static bool read_turn(const field *form, course *path)
{
    path->axis = vec3_axis(2);
    if (form->json && !(has_seconds(form, "axis seconds", &path->turn_seconds) &&
                        member_point(form, "axis", &path->axis))) {
        return false;
    }
    path->axis = vec3_normalize(path->axis);
    return !vec3_is_zero(path->axis) || FIELD_FAIL(form, "the axis must not be zero");
}

static bool read_growth(const field *form, slide *grow)
{
    if (!form->json) {
        return true;
    }
    json_t *given = json_object_get(form->json, "to");
    clv_vec3 to = vec3_scale((clv_vec3){1, 1, 1}, json_number_value(given));
    if (!has_seconds(form, "to seconds", &grow->seconds) || !member_is_given(form, "to") ||
        !(json_is_number(given) || member_point(form, "to", &to))) {
        return false;
    }
    grow->by = vec3_sub(to, (clv_vec3){1, 1, 1});
    return (lesser(to.x, lesser(to.y, to.z)) >= 1e-3 &&
            greater(to.x, greater(to.y, to.z)) <= 1e3) ||
           FIELD_FAIL(form, "each factor must be between 0.001 and 1000");
}

bool level_read_course(const field *item, clv_vec3 centre, course *path)
{
    field turn = field_member(item, "turn"), grow = field_member(item, "grow");
    *path = (course){.pivot = centre};
    return member_point(item, "translate", &path->pivot) &&
           member_point(item, "pivot", &path->pivot) &&
           read_slide(item, "by seconds on wait habit", &path->move) && read_turn(&turn, path) &&
           read_growth(&grow, &path->grow);
}

static size_t count_unmovable(const clv_scene *scene)
{
    return scene->movers.count + scene->sprites.count + scene->lights.count +
           scene->lit_patches.count + scene->brushwork.brushes.count + (scene->ground != NULL);
}

bool level_add_moving(const level_object *object, bool (*add)(const level_object *object))
{
    clv_scene *scene = object->in->scene;
    size_t polygons = scene->polygons.count, vertices = scene->vertices.count,
           others = count_unmovable(scene);
    if (!add(object)) {
        return false;
    }
    if (count_unmovable(scene) != others) {
        return FIELD_FAIL(
            object->whole,
            "a file with brushes, terrain, sprites, lights or movers of its own cannot move");
    }
    clv_box bounds = box_empty();
    for (size_t i = vertices; i < scene->vertices.count; i++) {
        bounds = box_with_point(bounds, scene->vertices.items[i].position);
    }
    course path;
    return level_read_course(object->whole, box_centre(bounds), &path) &&
           scene_detach_mover(scene, polygons, vertices, path, object->in->error);
}

bool level_add_sprite(const level_object *object)
{
    const field *form = &object->form;
    clv_scene *scene = object->in->scene;
    field_check_keys(form, "width height tilts");
    double width = 1, height = 1, scale = transform_mean_scale(&object->place);
    sprite made = {.position = object->place.origin,
                   .color = {255, 255, 255, 255},
                   .first_view = (uint32_t)scene->sprite_views.count,
                   .view_count = 1};
    if (!field_is_object(form) ||
        !member_number(form, "width", 0, LIMIT_COORDINATE / scale, &width) ||
        !member_number(form, "height", 0, LIMIT_COORDINATE / scale, &height) ||
        !member_flag(form, "tilts", &made.tilts) || !level_read_slide(object->whole, &made.move)) {
        return false;
    }
    width *= scale;
    height *= scale;
    sprite_view view = {
        object->look->index, (float)(-width / 2), made.tilts ? (float)(-height / 2) : 0,
        (float)width,        (float)height,       false};
    return scene_add_sprite_views(scene, &view, 1, form->in->error) &&
           scene_add_sprite(scene, made, form->in->error);
}

bool level_add_light(const level_object *object)
{
    const field *form = &object->form;
    field_check_keys(form, "color range");
    point_light made = {.position = object->place.origin, .color = {1, 1, 1}, .range = 5};
    return field_is_object(form) && member_color(form, "color", 100, &made.color) &&
           member_number(form, "range", 0, LIMIT_COORDINATE, &made.range) &&
           level_read_slide(object->whole, &made.move) &&
           (ARRAY_PUSH(object->in->scene->lights, made) || FAIL_MEMORY(form->in->error));
}
