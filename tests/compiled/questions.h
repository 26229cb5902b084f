// Seeded questions for `cleave query`, and pictures, by which two levels are compared.
#ifndef TESTS_COMPILED_QUESTIONS_H
#define TESTS_COMPILED_QUESTIONS_H

#include "base/hash.h"
#include "geometry/box.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"

// No mover of a sample is at rest then.
#define MOMENT "1.3"

static inline clv_vec3 point_within(uint64_t *seed, clv_box box)
{
    clv_vec3 point;
    point.x = random_between(seed, box.min.x, box.max.x);
    point.y = random_between(seed, box.min.y, box.max.y);
    point.z = random_between(seed, box.min.z, box.max.z);
    return point;
}

// Each starts with `words`, and goes on with so many points of the box.
static inline void add_questions(GString *text, size_t count, const char *words, int points,
                                 clv_box box)
{
    uint64_t seed = text->len;
    for (size_t i = 0; i < count; i++) {
        g_string_append(text, words);
        for (int k = 0; k < points; k++) {
            clv_vec3 point = point_within(&seed, box);
            g_string_append_printf(text, " %.17g %.17g %.17g", point.x, point.y, point.z);
        }
        g_string_append_c(text, '\n');
    }
}

// The arguments after the path are further options.
#define answers_of(questions, ...)                                                                 \
    succeeded(                                                                                     \
        run_program(questions, (const char *[]){"query", "--time", MOMENT, __VA_ARGS__, NULL}))    \
        .out
#define picture_of(...)                                                                            \
    (succeeded(run_cleave("render", "-o", "view.png", "--size", "240x150", "--samples", "1",       \
                          "--time", MOMENT, __VA_ARGS__)),                                         \
     load_png(scratch_path("view.png")))

static inline void assert_same_picture(png_picture a, png_picture b)
{
    size_t size = 3 * (size_t)a.width * (size_t)a.height;
    assert_int_equal(wrong_pixels(a, b), 0);
    require(memcmp(a.pixels, b.pixels, size) == 0, "the pictures differ slightly");
    require(memcmp(a.pixels, a.pixels + 3, size - 3) != 0, "the picture is blank");
}

#endif
