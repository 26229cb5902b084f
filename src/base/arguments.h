// Checking what a caller of the library has given.
#ifndef BASE_ARGUMENTS_H
#define BASE_ARGUMENTS_H

#include "base/error.h"

#define REQUIRE(condition, error, ...) ((condition) || FAIL(error, CLV_ERROR_ARGUMENT, __VA_ARGS__))
#define GIVEN(pointer, error) REQUIRE((pointer) != NULL, error, "`%s` is NULL", #pointer)

// `items` says what is counted, in the plural.
bool check_index(size_t index, size_t count, const char *items, clv_error *error);

// These require numbers within LIMIT_COORDINATE. `what` names the argument.
bool check_number(double value, const char *what, clv_error *error);
bool check_length(double value, const char *what, clv_error *error); // not negative
bool check_point(clv_vec3 point, const char *what, clv_error *error);
bool check_box(clv_box box, const char *what, clv_error *error); // not empty
bool check_transform(const clv_transform *place, clv_error *error);

// NULL is one too.
bool check_allocator(const clv_allocator *heap, clv_error *error);

// Structs that can grow start with their size. New members go after all the old bytes, padding
// included, and zero is their default.

// Copies the caller's struct, or NULL, into the library's. What the caller's lacks is zero, and
// what the library's lacks must be.
bool sized_read(void *own, size_t own_size, const void *given, const char *type, clv_error *error);

// Fills the caller's struct as far as its size goes.
bool sized_write(void *given, const void *own, size_t own_size, const char *type, clv_error *error);

#define SIZED_READ(type, own, given, error) sized_read(own, sizeof(type), given, #type, error)
#define SIZED_WRITE(type, given, own, error) sized_write(given, own, sizeof(type), #type, error)

#endif
