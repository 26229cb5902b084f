// The keys that make an object move, and the billboards and lights of a level file.
#include "base/input_limits.h"
#include "formats/level_file/level.h"
#include "source/add_mover.h"

// The range of a factor of growth. It keeps a mover's transform invertible.
#define LEAST_GROWTH 1e-3
#define MOST_GROWTH 1e3

const char *level_motion_key(const field *item)
{
    static const char *const keys[] = {"move", "turn", "grow"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (json_object_get(item->json, keys[i])) {
            return keys[i];
        }
    }
    return NULL;
}

bool level_object_moves(const field *item)
{
    return level_motion_key(item) != NULL;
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
    return (lesser(to.x, lesser(to.y, to.z)) >= LEAST_GROWTH &&
            greater(to.x, greater(to.y, to.z)) <= MOST_GROWTH) ||
           FIELD_FAIL(form, "each factor must be between 0.001 and 1000");
}

bool level_read_course(const field *item, clv_vec3 centre, course *path)
{
    field turn = field_member(item, "turn"), grow = field_member(item, "grow");
    field move = field_member(item, "move");
    member_goes_with(&move, "wait", "on");
    member_goes_with(&move, "habit", "on");
    *path = (course){.pivot = centre};
    return member_point(item, "translate", &path->pivot) &&
           member_point(item, "pivot", &path->pivot) &&
           read_slide(item, "by seconds on wait habit", &path->move) && read_turn(&turn, path) &&
           read_growth(&grow, &path->grow);
}

static size_t count_unmovable(const clv_source *source)
{
    return source->movers.count + source->billboards.count + source->lights.count +
           source->lit_patches.count + source->brushwork.brushes.count + source->terrains.count +
           source->plans.count;
}

bool level_add_moving(const level_object *object, bool (*add)(const level_object *object))
{
    clv_source *source = object->in->source;
    size_t polygons = source->mesh.polygons.count, vertices = source->mesh.vertices.count,
           others = count_unmovable(source);
    if (!add(object)) {
        return false;
    }
    if (count_unmovable(source) != others) {
        return FIELD_FAIL(object->whole, "a file with brushes, a floor plan, terrain, sprites, "
                                         "lights or movers of its own cannot move");
    }
    clv_box bounds = box_empty();
    for (size_t i = vertices; i < source->mesh.vertices.count; i++) {
        bounds = box_with_point(bounds, source->mesh.vertices.items[i].position);
    }
    course path;
    return level_read_course(object->whole, box_centre(bounds), &path) &&
           source_detach_mover(source, polygons, vertices, path, object->in->error);
}

bool level_add_billboard(const level_object *object)
{
    const field *form = &object->form;
    clv_source *source = object->in->source;
    field_check_keys(form, "width height tilts");
    member_leave_out(object->whole, "rotate", "a sprite faces the camera");
    field factors = field_member(object->whole, "scale");
    if (json_is_array(factors.json) || json_number_value(factors.json) < 0) {
        field_warn(&factors, WARNING_ASSUMED,
                   "a sprite is neither stretched nor mirrored, and takes the mean size");
    }
    double width = 1, height = 1, scale = transform_mean_scale(&object->place);
    billboard made = {.position = object->place.origin,
                      .color = {255, 255, 255, 255},
                      .first_view = (uint32_t)source->billboard_views.count,
                      .view_count = 1};
    if (!field_is_object(form) ||
        !member_number(form, "width", 0, LIMIT_COORDINATE / scale, &width) ||
        !member_number(form, "height", 0, LIMIT_COORDINATE / scale, &height) ||
        !member_flag(form, "tilts", &made.tilts) || !level_read_slide(object->whole, &made.move)) {
        return false;
    }
    width *= scale;
    height *= scale;
    billboard_view view = {object->material->index,
                           (float)(-width / 2),
                           made.tilts ? (float)(-height / 2) : 0,
                           (float)width,
                           (float)height,
                           false};
    return source_add_billboard_views(source, &view, 1, form->in->error) &&
           source_add_billboard(source, made, form->in->error);
}
