// Level files of version 1, and the .clv files that release 0.1.0 compiled from them, give the
// reports, answers and pictures that the release gave.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>

// The options with which `record` stored the answers and the pictures.
#define MOMENT "--time=0.75"
#define PICTURE "--size=120x80", "--samples=1"

// Drivers may round differently along an edge. One sheet in materials.level.json has about 250
// pixels.
enum {
    MOST_WRONG_PIXELS = 20,
    ROWS_ABOVE_WATER = 52, // in room.map, whose water has come to ripple. That of its .clv has not
};

// A later compiler may build another tree and other cells from a source, but a .clv holds its own.
static const char *const up_to_the_compiler[] = {
    "fragments", "nodes", "depth", "tree_hash", "cells", "portals", "plan_cells", "cell", NULL};

static const char *stored(const char *name, const char *ending)
{
    g_autofree char *path = g_strconcat("tests/release/files/", name, ending, NULL);
    return source_path(path);
}

static char *text_of(const char *path)
{
    char *text = NULL;
    require(g_file_get_contents(path, &text, NULL, NULL), "%s cannot be read", path);
    return text;
}

// Whether `now` says all that `then` said. An object may have gained fields.
// NOLINTNEXTLINE(misc-no-recursion): the stored answers are three deep.
static bool agrees(json_t *now, json_t *then)
{
    if (json_is_real(then)) {
        double value = json_real_value(then);
        return json_is_number(now) &&
               fabs(json_number_value(now) - value) <= 1e-6 * (1 + fabs(value));
    }
    bool same = now && json_typeof(now) == json_typeof(then);
    if (json_is_object(then)) {
        for (void *at = json_object_iter(then); at; at = json_object_iter_next(then, at)) {
            same = same && agrees(json_object_get(now, json_object_iter_key(at)),
                                  json_object_iter_value(at));
        }
        return same;
    }
    if (json_is_array(then)) {
        for (size_t i = 0; i < json_array_size(then); i++) {
            same = same && agrees(json_array_get(now, i), json_array_get(then, i));
        }
        return same && json_array_size(now) == json_array_size(then);
    }
    return json_equal(now, then);
}

// Compares lines of JSON.
static void assert_as_stored(const char *level, outcome run, const char *stored_path)
{
    g_autofree char *text = text_of(stored_path);
    g_auto(GStrv) lines = g_strsplit(succeeded(run).out, "\n", 0);
    g_auto(GStrv) stored_lines = g_strsplit(text, "\n", 0);
    assert_true(g_strv_length(stored_lines) > 1);
    assert_int_equal(g_strv_length(lines), g_strv_length(stored_lines));
    bool is_source = !g_str_has_suffix(level, ".clv");
    for (size_t i = 0; stored_lines[i + 1]; i++) {
        json_auto_t *now = json_loads(lines[i], 0, NULL);
        json_auto_t *then = json_loads(stored_lines[i], 0, NULL);
        assert_non_null(then);
        for (const char *const *key = up_to_the_compiler; is_source && *key; key++) {
            if (json_object_get(now, *key)) {
                json_object_del(then, *key);
            }
        }
        require(agrees(now, then), "%s gives\n%s\nbut line %zu of %s is\n%s", level, lines[i],
                i + 1, stored_path, stored_lines[i]);
    }
}

static void gives_what_the_release_gave(void **state)
{
    const char *file = *state, *level = stored(file, "");
    g_autofree char *name = g_strndup(file, strcspn(file, "."));
    g_autofree char *queries = text_of(stored(name, ".queries"));
    assert_as_stored(level, run_cleave("info", level, "--json"), stored(name, ".info.json"));
    assert_as_stored(level, run_program(queries, (const char *[]){"query", level, MOMENT, NULL}),
                     stored(name, ".answers"));
    succeeded(run_cleave("check", level));
    succeeded(run_cleave("render", level, MOMENT, PICTURE, "-o", "view.png"));
    png_picture now = load_png(scratch_path("view.png")),
                then = load_png(stored(name, ".view.png"));
    if (strcmp(file, "room.map") == 0) {
        now.height = then.height = ROWS_ABOVE_WATER;
    }
    size_t wrong = wrong_pixels(now, then);
    require(wrong <= MOST_WRONG_PIXELS, "%s: %zu pixels have changed", level, wrong);
}

// The release left a box beside a floor plan out of the cells, and its .clv still does. From the
// source, the box of side 1 is now solid.
TEST(a_box_beside_a_floor_plan_has_become_solid)
{
    double then = number_in(json_of(run_cleave("info", stored("furnished", ".clv"), "--json")),
                            "solid_volume");
    double now = number_in(
        json_of(run_cleave("info", stored("furnished", ".level.json"), "--json")), "solid_volume");
    assert_near(now, then + 1, 1e-6);
}

#define CASE(file)                                                                                 \
    {                                                                                              \
        .name = (file), .test_func = gives_what_the_release_gave, .initial_state = (file)          \
    }
#define SOURCE_AND_COMPILED(name, ending) CASE(name ending), CASE(name ".clv")

int main(void)
{
    const struct CMUnitTest tests[] = {
        SOURCE_AND_COMPILED("materials", ".level.json"),
        SOURCE_AND_COMPILED("objects", ".level.json"),
        SOURCE_AND_COMPILED("movers", ".level.json"),
        SOURCE_AND_COMPILED("walking", ".level.json"),
        SOURCE_AND_COMPILED("plan", ".level.json"),
        CASE("furnished.clv"),
        cmocka_unit_test(a_box_beside_a_floor_plan_has_become_solid),
        SOURCE_AND_COMPILED("terrain", ".level.json"),
        SOURCE_AND_COMPILED("heightmap", ".level.json"),
        SOURCE_AND_COMPILED("included", ".level.json"),
        SOURCE_AND_COMPILED("room", ".map"),
        SOURCE_AND_COMPILED("world", ".level.json"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
