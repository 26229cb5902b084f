#include "base/arguments.h"

#include "base/input_limits.h"

#include <math.h>
#include <string.h>

// A larger size was never set, and is whatever the memory held.
#define MOST_STRUCT_BYTES 4096U

bool check_index(size_t index, size_t count, const char *items, clv_error *error)
{
    return REQUIRE(index < count, error, "the index %zu is not among the %zu %s", index, count,
                   items);
}

bool check_number(double value, const char *what, clv_error *error)
{
    return REQUIRE(fabs(value) <= LIMIT_COORDINATE, error, "%s must be a number within %g", what,
                   LIMIT_COORDINATE);
}

bool check_length(double value, const char *what, clv_error *error)
{
    return check_number(value, what, error) &&
           REQUIRE(value >= 0, error, "%s cannot be negative", what);
}

bool check_point(clv_vec3 point, const char *what, clv_error *error)
{
    return REQUIRE(fabs(point.x) <= LIMIT_COORDINATE && fabs(point.y) <= LIMIT_COORDINATE &&
                       fabs(point.z) <= LIMIT_COORDINATE,
                   error, "the coordinates of %s must be numbers within %g", what,
                   LIMIT_COORDINATE);
}

bool check_box(clv_box box, const char *what, clv_error *error)
{
    return check_point(box.min, what, error) && check_point(box.max, what, error) &&
           REQUIRE(box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z,
                   error, "%s has its min above its max", what);
}

bool check_transform(const clv_transform *place, clv_error *error)
{
    return GIVEN(place, error) && check_point(place->x, "a transform", error) &&
           check_point(place->y, "a transform", error) &&
           check_point(place->z, "a transform", error) &&
           check_point(place->origin, "a transform", error);
}

bool check_allocator(const clv_allocator *heap, clv_error *error)
{
    return !heap || (GIVEN(heap->resize, error) && GIVEN(heap->release, error));
}

static bool read_size(const void *given, size_t *size, const char *type, clv_error *error)
{
    memcpy(size, given, sizeof *size);
    return REQUIRE(*size >= sizeof *size && *size <= MOST_STRUCT_BYTES, error,
                   "the `size` of the %s must be its sizeof, and is %zu", type, *size);
}

bool sized_read(void *own, size_t own_size, const void *given, const char *type, clv_error *error)
{
    size_t size = 0;
    memset(own, 0, own_size);
    if (!given || !read_size(given, &size, type, error)) {
        return !given;
    }
    memcpy(own, given, size < own_size ? size : own_size);
    bool is_known = true;
    for (size_t i = own_size; i < size; i++) {
        is_known &= ((const uint8_t *)given)[i] == 0;
    }
    return REQUIRE(is_known, error, "the %s sets a member that needs a newer Cleave", type);
}

bool sized_write(void *given, const void *own, size_t own_size, const char *type, clv_error *error)
{
    size_t size;
    if (!REQUIRE(given, error, "the %s to fill is NULL", type) ||
        !read_size(given, &size, type, error)) {
        return false;
    }
    memset(given, 0, size);
    memcpy(given, own, size < own_size ? size : own_size);
    memcpy(given, &size, sizeof size);
    return true;
}
