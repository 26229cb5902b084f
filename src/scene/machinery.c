#include "base/input_limits.h"
#include "scene/scene.h"

const body_key body_keys[] = {{"height", offsetof(clv_body, height), LIMIT_COORDINATE, true},
                              {"width", offsetof(clv_body, width), LIMIT_COORDINATE, true},
                              {"eye", offsetof(clv_body, eye), LIMIT_COORDINATE, true},
                              {"step", offsetof(clv_body, step), LIMIT_COORDINATE, true},
                              {"slope", offsetof(clv_body, slope), 89, false},
                              {"speed", offsetof(clv_body, speed), LIMIT_COORDINATE, true},
                              {"jump", offsetof(clv_body, jump), LIMIT_COORDINATE, true},
                              {"gravity", offsetof(clv_body, gravity), LIMIT_COORDINATE, true},
                              {0}};

transform machine_place(const machine *driver, double progress)
{
    transform place = transform_identity();
    if (!vec3_is_zero(driver->turn)) {
        place =
            transform_rotation(vec3_normalize(driver->turn), progress * vec3_length(driver->turn));
        place.origin = vec3_sub(driver->pivot, transform_direction(&place, driver->pivot));
    }
    place.origin = vec3_add(place.origin, vec3_lerp(driver->home, driver->far, progress));
    return place;
}

bool scene_add_machine(clv_scene *scene, machine added, clv_error *error)
{
    return ARRAY_PUSH(scene->machinery.machines, added) || FAIL_MEMORY(error);
}

bool scene_add_trigger(clv_scene *scene, trigger added, clv_error *error)
{
    return ARRAY_PUSH(scene->machinery.triggers, added) || FAIL_MEMORY(error);
}

trigger trigger_moved(trigger from, const transform *place)
{
    trigger moved = from;
    clv_box box = box_moved((clv_box){from.ends[0], from.ends[1]}, *place);
    for (int end = 0; end < 2; end++) {
        clv_vec3 corner = end ? box.max : box.min, point = transform_point(place, from.ends[end]);
        moved.ends[end] = from.is_line ? (clv_vec3){point.x, point.y, corner.z} : corner;
    }
    moved.vector = from.effect == EFFECT_PUSH ? transform_direction(place, from.vector)
                                              : transform_point(place, from.vector);
    moved.heading = vec3_normalize(transform_direction(place, from.heading));
    return moved;
}

bool scene_merge_machinery(clv_scene *scene, const machine_set *other, const transform *place,
                           clv_error *error)
{
    uint32_t first = (uint32_t)scene->machinery.machines.count;
    bool done = true;
    for (size_t i = 0; done && i < other->machines.count; i++) {
        machine moved = other->machines.items[i];
        moved.index += (uint32_t)(moved.kind == MACHINE_MOVER ? scene->movers.count
                                                              : scene->brushwork.brushes.count);
        moved.first_vertex += (uint32_t)scene->vertices.count;
        moved.channel += first;
        moved.home = transform_direction(place, moved.home);
        moved.far = transform_direction(place, moved.far);
        moved.pivot = transform_point(place, moved.pivot);
        moved.turn = vec3_scale(vec3_normalize(transform_direction(place, moved.turn)),
                                vec3_length(moved.turn) * (transform_mirrors(place) ? -1 : 1));
        done = scene_add_machine(scene, moved, error);
    }
    for (size_t i = 0; done && i < other->triggers.count; i++) {
        trigger moved = trigger_moved(other->triggers.items[i], place);
        moved.channel += moved.channel == NO_INDEX ? 0 : first;
        done = scene_add_trigger(scene, moved, error);
    }
    return done;
}
