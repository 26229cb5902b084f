#include "formats/quake/projection.h"

void projection_standard(clv_vec3 normal, double degrees, texture_axis uv[2])
{
    // At 45 degrees a floor wins over a wall, and a wall that faces along X over one along Y.
    clv_vec3 size = vec3_abs(normal);
    bool is_floor = size.z >= size.x && size.z >= size.y;
    clv_vec3 across = vec3_axis(!is_floor && size.x >= size.y ? 1 : 0);
    clv_vec3 down = vec3_scale(vec3_axis(is_floor ? 1 : 2), -1);
    double sine = sin(radians(degrees)), cosine = cos(radians(degrees));
    uv[0].axis = vec3_add_scaled(vec3_scale(across, cosine), down, -sine);
    uv[1].axis = vec3_add_scaled(vec3_scale(down, cosine), across, sine);
}

void projection_scale(const double scale[2], texture_axis uv[2])
{
    for (size_t i = 0; i < 2; i++) {
        uv[i].axis = vec3_scale(uv[i].axis, scale[i] == 0 ? 1 : 1 / scale[i]);
    }
}

void projection_from_points(clv_vec3 origin, clv_vec3 across, clv_vec3 up, texture_axis uv[2])
{
    clv_vec3 steps[2] = {vec3_sub(across, origin), vec3_sub(origin, up)};
    clv_vec3 normal = vec3_cross(steps[0], steps[1]);
    for (size_t i = 0; i < 2; i++) {
        clv_vec3 axis = vec3_cross(steps[1 - i], normal);
        uv[i].axis = vec3_scale(axis, 128 / vec3_dot(axis, steps[i]));
        uv[i].offset = -vec3_dot(uv[i].axis, origin);
    }
}

texture_axis projection_from_matrix(clv_vec3 normal, const double row[3])
{
    // The matrix works on a horizontal axis in the side and one that runs down it. On a floor the
    // horizontal one is Y. A smaller part of the normal than `noise` is rounding, and must not turn
    // a floor's axes.
    const double noise = 1e-6;
    clv_vec3 level = {fabs(normal.y) < noise ? 0 : -normal.y, fabs(normal.x) < noise ? 0 : normal.x,
                      0};
    clv_vec3 across = vec3_is_zero(level) ? vec3_axis(1) : vec3_normalize(level);
    clv_vec3 down = vec3_cross(across, normal);
    return (texture_axis){vec3_add_scaled(vec3_scale(across, row[0]), down, row[1]), row[2]};
}

bool projection_is_usable(clv_vec3 normal, const texture_axis uv[2])
{
    // Below this cosine between the side and the texture's own plane, qbsp starts afresh too.
    const double least_cosine = 1e-4;
    return fabs(vec3_dot(vec3_normalize(vec3_cross(uv[0].axis, uv[1].axis)), normal)) >=
           least_cosine;
}
