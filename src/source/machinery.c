// The keys of a walker's body, and the transforms of machines and triggers.
#include "source/machinery.h"
#include "base/input_limits.h"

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

trigger trigger_moved(trigger from, const transform *place)
{
    trigger moved = from;
    clv_box box = box_moved((clv_box){from.ends[0], from.ends[1]}, *place);
    for (int end = 0; end < 2; end++) {
        clv_vec3 corner = end ? box.max : box.min,
                 point = transform_point(place, from.ends[end != transform_mirrors(place)]);
        moved.ends[end] = from.is_line ? (clv_vec3){point.x, point.y, corner.z} : corner;
    }
    moved.vector = from.effect == CLV_EFFECT_PUSH ? transform_direction(place, from.vector)
                                                  : transform_point(place, from.vector);
    moved.heading = vec3_normalize(transform_direction(place, from.heading));
    return moved;
}

machine machine_moved(machine from, const transform *place)
{
    machine moved = from;
    moved.home = transform_direction(place, from.home);
    moved.far = transform_direction(place, from.far);
    moved.pivot = transform_point(place, from.pivot);
    moved.turn = vec3_scale(vec3_normalize(transform_direction(place, from.turn)),
                            vec3_length(from.turn) * (transform_mirrors(place) ? -1 : 1));
    return moved;
}
