// Vectors in doubles.
#ifndef GEOMETRY_VEC3_H
#define GEOMETRY_VEC3_H

#include <cleave/base.h>

#include <math.h>

#define PI 3.14159265358979323846

// Unlike fmin and fmax, these compile to one instruction.
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high)
{
    return lesser(greater(value, low), high);
}

static inline double radians(double degrees)
{
    return degrees * (PI / 180);
}

static inline clv_vec3 vec3_add(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline clv_vec3 vec3_sub(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline clv_vec3 vec3_scale(clv_vec3 v, double factor)
{
    return (clv_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline clv_vec3 vec3_add_scaled(clv_vec3 start, clv_vec3 direction, double factor)
{
    return vec3_add(start, vec3_scale(direction, factor));
}

static inline clv_vec3 vec3_lerp(clv_vec3 from, clv_vec3 to, double fraction)
{
    return vec3_add_scaled(from, vec3_sub(to, from), fraction);
}

static inline double vec3_dot(clv_vec3 a, clv_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline clv_vec3 vec3_cross(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(clv_vec3 v)
{
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance(clv_vec3 a, clv_vec3 b)
{
    return vec3_length(vec3_sub(a, b));
}

// The zero vector stays zero. Dividing keeps a vector along an axis exact.
static inline clv_vec3 vec3_normalize(clv_vec3 v)
{
    double length = vec3_length(v);
    return length > 0 ? (clv_vec3){v.x / length, v.y / length, v.z / length} : (clv_vec3){0, 0, 0};
}

static inline clv_vec3 vec3_min(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}

static inline clv_vec3 vec3_max(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}

static inline clv_vec3 vec3_abs(clv_vec3 v)
{
    return (clv_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline bool vec3_equal(clv_vec3 a, clv_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline bool vec3_is_zero(clv_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

// Axes are numbered 0, 1 and 2 for x, y and z.
static inline double vec3_along(clv_vec3 v, int axis)
{
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// The vector with another value along one axis.
static inline clv_vec3 vec3_with(clv_vec3 v, int axis, double value)
{
    return (clv_vec3){axis == 0 ? value : v.x, axis == 1 ? value : v.y, axis == 2 ? value : v.z};
}

static inline clv_vec3 vec3_axis(int axis)
{
    return (clv_vec3){axis == 0, axis == 1, axis == 2};
}

// The axis of the largest component. Ties go to the later axis.
static inline int vec3_main_axis(clv_vec3 v)
{
    clv_vec3 size = vec3_abs(v);
    return size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x ? 1 : 0;
}

// Some unit vector at right angles to a non-zero `v`.
static inline clv_vec3 vec3_perpendicular(clv_vec3 v)
{
    return vec3_normalize(vec3_cross(vec3_axis((vec3_main_axis(v) + 1) % 3), v));
}

static inline clv_vec3 vec3_from_floats(const float values[3])
{
    return (clv_vec3){values[0], values[1], values[2]};
}

static inline void vec3_to_floats(clv_vec3 v, float values[3])
{
    values[0] = (float)v.x;
    values[1] = (float)v.y;
    values[2] = (float)v.z;
}

#endif
