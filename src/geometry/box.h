// Axis-aligned boxes.
#ifndef GEOMETRY_BOX_H
#define GEOMETRY_BOX_H

#include "geometry/vec3.h"

static inline clv_box box_empty(void)
{
    return (clv_box){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}};
}

static inline bool box_is_empty(clv_box box)
{
    return box.min.x > box.max.x;
}

static inline clv_box box_with_point(clv_box box, clv_vec3 point)
{
    return (clv_box){vec3_min(box.min, point), vec3_max(box.max, point)};
}

static inline clv_box box_union(clv_box a, clv_box b)
{
    return (clv_box){vec3_min(a.min, b.min), vec3_max(a.max, b.max)};
}

static inline clv_box box_of_points(const clv_vec3 *points, size_t count)
{
    clv_box box = box_empty();
    for (size_t i = 0; i < count; i++) {
        box = box_with_point(box, points[i]);
    }
    return box;
}

static inline clv_box box_grown(clv_box box, double margin)
{
    clv_vec3 step = {margin, margin, margin};
    return (clv_box){vec3_sub(box.min, step), vec3_add(box.max, step)};
}

static inline clv_vec3 box_centre(clv_box box)
{
    return vec3_scale(vec3_add(box.min, box.max), 0.5);
}

static inline clv_vec3 box_half_size(clv_box box)
{
    return vec3_scale(vec3_sub(box.max, box.min), 0.5);
}

// Half the diagonal.
static inline double box_radius(clv_box box)
{
    return vec3_length(box_half_size(box));
}

// How far its furthest corner is from the origin.
static inline double box_reach(clv_box box)
{
    return vec3_length(vec3_max(vec3_abs(box.min), vec3_abs(box.max)));
}

// Bits 0, 1 and 2 of `corner` choose the maximum along x, y and z.
static inline clv_vec3 box_corner(clv_box box, unsigned corner)
{
    return (clv_vec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                      corner & 4 ? box.max.z : box.min.z};
}

// The corners of a side, counter-clockwise from outside. Sides run -x, +x, -y, +y, -z, +z.
static inline void box_side(clv_box box, unsigned side, clv_vec3 corners[4])
{
    unsigned axis = side / 2, high = side % 2;
    unsigned base = high << axis;
    unsigned first = 1U << (axis + 2 - high) % 3, second = 1U << (axis + 1 + high) % 3;
    corners[0] = box_corner(box, base);
    corners[1] = box_corner(box, base | first);
    corners[2] = box_corner(box, base | first | second);
    corners[3] = box_corner(box, base | second);
}

// Boxes that only touch overlap.
static inline bool boxes_overlap(clv_box a, clv_box b)
{
    // One branch is mispredicted less often than six.
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) &
           (b.min.y <= a.max.y) & (a.min.z <= b.max.z) & (b.min.z <= a.max.z);
}

// 0 for a point inside.
static inline double box_distance(clv_box box, clv_vec3 point)
{
    return vec3_distance(point, vec3_min(vec3_max(point, box.min), box.max));
}

#endif
