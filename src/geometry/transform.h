// Affine transforms in doubles.
#ifndef GEOMETRY_TRANSFORM_H
#define GEOMETRY_TRANSFORM_H

#include "geometry/box.h"

typedef clv_transform transform;

static inline transform transform_scaling(clv_vec3 scale)
{
    return (transform){{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}, {0, 0, 0}};
}

static inline transform transform_translation(clv_vec3 offset)
{
    return (transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, offset};
}

static inline transform transform_identity(void)
{
    return transform_translation((clv_vec3){0, 0, 0});
}

// Turns `v` counter-clockwise, seen from the tip of the unit `axis`, by an angle in radians.
static inline clv_vec3 vec3_rotate(clv_vec3 v, clv_vec3 axis, double angle)
{
    clv_vec3 turned = vec3_add_scaled(vec3_scale(v, cos(angle)), vec3_cross(axis, v), sin(angle));
    return vec3_add_scaled(turned, axis, vec3_dot(axis, v) * (1 - cos(angle)));
}

static inline transform transform_rotation(clv_vec3 axis, double angle)
{
    return (transform){.x = vec3_rotate(vec3_axis(0), axis, angle),
                       .y = vec3_rotate(vec3_axis(1), axis, angle),
                       .z = vec3_rotate(vec3_axis(2), axis, angle)};
}

static inline clv_vec3 transform_direction(const transform *by, clv_vec3 v)
{
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(by->x, v.x), by->y, v.y), by->z, v.z);
}

static inline clv_vec3 transform_point(const transform *by, clv_vec3 point)
{
    return vec3_add(transform_direction(by, point), by->origin);
}

// `inner` applies first.
static inline transform transform_compose(transform outer, transform inner)
{
    return (transform){transform_direction(&outer, inner.x), transform_direction(&outer, inner.y),
                       transform_direction(&outer, inner.z), transform_point(&outer, inner.origin)};
}

// A mirror turns counter-clockwise corners clockwise.
static inline bool transform_mirrors(const transform *by)
{
    return vec3_dot(vec3_cross(by->x, by->y), by->z) < 0;
}

static inline double transform_determinant(const transform *by)
{
    return vec3_dot(vec3_cross(by->x, by->y), by->z);
}

static inline double transform_mean_scale(const transform *by)
{
    return cbrt(fabs(transform_determinant(by)));
}

// The inverse transpose.
static inline transform transform_for_normals(const transform *by)
{
    double scale = 1 / transform_determinant(by);
    return (transform){.x = vec3_scale(vec3_cross(by->y, by->z), scale),
                       .y = vec3_scale(vec3_cross(by->z, by->x), scale),
                       .z = vec3_scale(vec3_cross(by->x, by->y), scale)};
}

static inline transform transform_inverse(const transform *by)
{
    transform rows = transform_for_normals(by);
    transform back = {.x = {rows.x.x, rows.y.x, rows.z.x},
                      .y = {rows.x.y, rows.y.y, rows.z.y},
                      .z = {rows.x.z, rows.y.z, rows.z.z}};
    back.origin = vec3_scale(transform_direction(&back, by->origin), -1);
    return back;
}

// By the inverse transpose, so that the unit result stays at right angles to its surface.
static inline clv_vec3 transform_normal(const transform *by, clv_vec3 normal)
{
    transform cofactors = {.x = vec3_cross(by->y, by->z),
                           .y = vec3_cross(by->z, by->x),
                           .z = vec3_cross(by->x, by->y)};
    clv_vec3 turned = vec3_normalize(transform_direction(&cofactors, normal));
    return transform_mirrors(by) ? vec3_scale(turned, -1) : turned;
}

// The box round the moved corners.
static inline clv_box box_moved(clv_box box, transform by)
{
    clv_box moved = box_empty();
    for (unsigned corner = 0; corner < 8; corner++) {
        moved = box_with_point(moved, transform_point(&by, box_corner(box, corner)));
    }
    return moved;
}

#endif
