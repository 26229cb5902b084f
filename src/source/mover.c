// A mover's transform at a given time, and the bounds of its whole course.
#include "source/mover.h"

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

clv_box mover_reach(const mover *thing, clv_box at_rest)
{
    const course *path = &thing->path;
    clv_box box = box_moved(at_rest, thing->inner);
    box = box_union(box, box_moved(box, growth(path, path->grow.by)));
    box = path->turn_seconds != 0 ? box_turned(box, path) : box;
    return box_moved(box_slid(box, path->move), thing->outer);
}
