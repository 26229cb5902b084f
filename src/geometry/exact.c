// Snapping to the grid, and determinants in 128-bit integers.
#include "geometry/exact.h"

exact_grid exact_grid_for(clv_box bounds)
{
    // The centre is rounded to a quarter of the size, which moves it by no more than an eighth.
    clv_vec3 half = box_half_size(bounds), centre = box_centre(bounds);
    int exponent;
    frexp(vec3_along(half, vec3_main_axis(half)) / 0.75, &exponent);
    double size = ldexp(1, exponent), step = size / 4;
    clv_vec3 steps = {round(centre.x / step), round(centre.y / step), round(centre.z / step)};
    return (exact_grid){vec3_scale(steps, step), size};
}

static int64_t snapped(double share)
{
    return (int64_t)(share * GRID_REACH + copysign(0.5, share));
}

exact_point exact_snap_point(exact_grid grid, clv_vec3 point)
{
    clv_vec3 share = vec3_scale(vec3_sub(point, grid.centre), 1 / grid.half_size);
    return (exact_point){{snapped(share.x), snapped(share.y), snapped(share.z)}};
}

exact_plane exact_snap_plane(exact_grid grid, clv_plane plane)
{
    return (exact_plane){
        {snapped(plane.normal.x), snapped(plane.normal.y), snapped(plane.normal.z)},
        snapped(-plane_distance(plane, grid.centre) / grid.half_size)};
}

// The sign of dot(cross(u, v), w + (e, e^2, e^3)) for an infinitely small e, as in Edelsbrunner and
// Muecke's simulation of simplicity. It is 0 only if u and v are parallel.
static int perturbed_side(exact_point u, exact_point v, exact_point w)
{
    wide x = determinant(u.at[1], u.at[2], v.at[1], v.at[2]);
    wide y = determinant(u.at[2], u.at[0], v.at[2], v.at[0]);
    wide z = determinant(u.at[0], u.at[1], v.at[0], v.at[1]);
    wide height = x * w.at[0] + y * w.at[1] + z * w.at[2];
    return sign_of(height != 0 ? height : x != 0 ? x : y != 0 ? y : z);
}

int exact_crossing(const exact_point triangle[3], exact_point start, exact_point end)
{
    exact_point u = step_between(triangle[0], triangle[1]);
    exact_point v = step_between(triangle[0], triangle[2]);
    int from = perturbed_side(u, v, step_between(triangle[0], start));
    if (from == perturbed_side(u, v, step_between(triangle[0], end))) {
        return 0;
    }
    for (int i = 0; i < 3; i++) {
        if (perturbed_side(step_between(start, end),
                           step_between(triangle[i], triangle[(i + 1) % 3]),
                           step_between(triangle[i], start)) == from) {
            return 0;
        }
    }
    return from;
}

// The point where three planes meet is at / weight.
typedef struct homogeneous {
    wide at[3], weight;
} homogeneous;

// Cramer's rule, by way of the direction and the moment of the line in which `a` and `b` meet.
static inline homogeneous meet(const exact_plane *a, const exact_plane *b, const exact_plane *c)
{
    const int64_t *p = a->normal, *q = b->normal, *r = c->normal;
    wide along[] = {determinant(p[1], p[2], q[1], q[2]), determinant(p[2], p[0], q[2], q[0]),
                    determinant(p[0], p[1], q[0], q[1])};
    wide moment[] = {determinant(a->offset, p[0], b->offset, q[0]),
                     determinant(a->offset, p[1], b->offset, q[1]),
                     determinant(a->offset, p[2], b->offset, q[2])};
    return (homogeneous){{along[0] * c->offset + moment[1] * r[2] - moment[2] * r[1],
                          along[1] * c->offset + moment[2] * r[0] - moment[0] * r[2],
                          along[2] * c->offset + moment[0] * r[1] - moment[1] * r[0]},
                         along[0] * r[0] + along[1] * r[1] + along[2] * r[2]};
}

clv_vec3 exact_corner(const exact_plane *a, const exact_plane *b, const exact_plane *c)
{
    homogeneous corner = meet(a, b, c);
    double weight = wide_rounded(corner.weight);
    return (clv_vec3){wide_rounded(corner.at[0]) / weight, wide_rounded(corner.at[1]) / weight,
                      wide_rounded(corner.at[2]) / weight};
}

int exact_corner_side(const exact_plane *a, const exact_plane *b, const exact_plane *c,
                      const exact_plane *plane)
{
    // The products have up to 167 bits, so their upper and lower 64 are summed apart.
    homogeneous corner = meet(a, b, c);
    const wide terms[] = {corner.at[0], corner.at[1], corner.at[2], corner.weight};
    const int64_t factors[] = {plane->normal[0], plane->normal[1], plane->normal[2],
                               -plane->offset};
    wide high = 0, low = 0;
    for (int i = 0; i < 4; i++) {
        high += (terms[i] >> 64) * factors[i];
        low += (wide)(uint64_t)terms[i] * factors[i];
    }
    high += low >> 64;
    return (high != 0 ? sign_of(high) : (uint64_t)low != 0) * sign_of(corner.weight);
}
