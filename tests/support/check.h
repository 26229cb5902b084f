// cmocka, and the assertions that it lacks.
#ifndef SUPPORT_CHECK_H
#define SUPPORT_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "geometry/vec3.h"

#include <stdlib.h>
#include <string.h>

// cmocka leaves a failed test by longjmp. The abort is never reached, but tells the analyser so.
#define require(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

// Runs a call that reports through a variable named `error`.
#define require_ok(call)                                                                           \
    do {                                                                                           \
        clv_error error = {0};                                                                     \
        require(call, "%s", error.message);                                                        \
    } while (0)

#define assert_near(actual, expected, margin)                                                      \
    require(fabs((double)(actual) - (double)(expected)) <= (margin), "%s is %.17g, not %.17g",     \
            #actual, (double)(actual), (double)(expected))

#define assert_near_point(actual, x_value, y_value, z_value, margin)                               \
    require(vec3_distance(actual, (clv_vec3){x_value, y_value, z_value}) <= (margin),              \
            "%s is (%.12g, %.12g, %.12g)", #actual, (actual).x, (actual).y, (actual).z)

#define assert_contains(text, part) require(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
