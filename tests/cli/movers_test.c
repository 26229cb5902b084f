// Movers and generated shapes, from a level file to the program's answers.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>

// Single quotes stand for double ones.
static const char *level_with(const char *objects)
{
    g_autofree char *text = g_strdup_printf("{'cleave': 1, 'objects': [%s]}", objects);
    return scratch_text("moving.level.json", g_strdelimit(text, "'", '"'));
}

static json_t *ask(const char *path, const char *time, const char *question)
{
    return json_of(run_program(question, (const char *[]){"query", path, "--time", time, NULL}));
}

#define CUBE "'box': {'min': [-1, -1, -1], 'max': [1, 1, 1]}"
#define WALL "{'walls': [[10, -5], [10, 5]], 'bottom': -5, 'top': 5}"

TEST(traces_and_sweeps_meet_movers_where_they_are)
{
    const char *path = level_with(WALL ", {" CUBE ", 'move': {'by': [0, 4, 0], 'seconds': 4}}, "
                                       "{'walls': [[8, -5], [8, 5]], 'bottom': -5, 'top': 5}");
    json_t *hit = ask(path, "0", "trace -5 0 0 15 0 0");
    assert_near(number_in(hit, "fraction"), 0.2, 1e-9);
    assert_near(number_in(hit, "polygon"), 1, 0);
    hit = ask(path, "6", "trace -5 0 0 15 0 0");
    assert_near(number_in(hit, "fraction"), 0.65, 1e-9);
    assert_near(number_in(hit, "polygon"), 7, 0);
    assert_near(number_in(ask(path, "2", "sweep 1 1 1 0 -4 0 0 6 0"), "fraction"), 0.4, 1e-4);
    assert_true(
        json_is_true(json_object_get(ask(path, "4", "sweep 0.1 0.1 0.1 0 4 0 0 4.1 0"), "stuck")));
    assert_true(json_is_false(json_object_get(ask(path, "4", "sight -5 4 0 5 4 0"), "visible")));
    assert_near(number_in(json_of(run_cleave("info", path, "--json")), "polygons"), 8, 0);
}

TEST(objects_turn_and_grow_and_keep_moving_when_included)
{
    const char *path =
        level_with("{" CUBE ", 'turn': {'seconds': 8}, 'grow': {'to': [2, 2, 1], 'seconds': 1}}");
    assert_near(number_in(ask(path, "1", "trace 10 0 0 0 0 0"), "fraction"), 1 - sqrt(8) / 10,
                1e-6);
    path = scratch_text("outer.level.json",
                        "{\"objects\": [{\"file\": \"moving.level.json\", \"scale\": 2}]}");
    assert_near(number_in(ask(path, "1", "trace 10 0 0 0 0 0"), "fraction"), 1 - sqrt(8) / 5, 1e-6);
}

static void expect_volume(const char *object, double expected, double share)
{
    json_t *facts = json_of(run_cleave("info", level_with(object), "--json"));
    assert_int_equal(json_array_size(json_object_get(facts, "warnings")), 0);
    assert_near(number_in(facts, "solid_volume") / expected, 1, share);
}

TEST(generated_solids_have_their_volumes)
{
    expect_volume("{'cone': {'height': 3, 'segments': 4}, 'scale': [-1, 1, 1]}", 2, 1e-6);
    expect_volume("{'implicit': {'shape': 'cone', 'height': 3, 'cells': 40}}", PI, 0.03);
    expect_volume("{'implicit': {'shape': 'torus', 'tube_radius': 0.5, 'cells': 24}}", PI * PI / 2,
                  0.03);
    // One sample inside gives an octahedron, which reaches halfway to the next.
    scratch_bytes("dot.raw", (uint8_t[]){0, 0, 0, 0, 200, 0, 0, 0, 0, 0, 0, 0}, 12);
    expect_volume("{'volume': {'file': 'dot.raw', 'size': [3, 2, 2], 'level': 100}}", 1.0 / 6,
                  1e-6);
}

TEST(bad_motion_and_volumes_are_refused_by_name)
{
    scratch_bytes("short.raw", "abc", 3);
    const char *cases[][2] = {
        {"{" CUBE ", 'move': {'by': [1, 0, 0]}}", "objects[0].move: \"seconds\" is missing"},
        {"{" CUBE ", 'move': {'by': [1, 0, 0], 'seconds': 0}}", "objects[0].move.seconds"},
        {"{" CUBE ", 'turn': {'axis': [0, 0, 0], 'seconds': 1}}", "axis must not be zero"},
        {"{" CUBE ", 'grow': {'to': 0, 'seconds': 1}}", "between 0.001 and 1000"},
        {"{'implicit': {'shape': 'egg'}}", "\"egg\" is not sphere"},
        {"{'metaballs': {'balls': [{}], 'cells': 129}, 'turn': {'seconds': 1}}", "metaballs.cells"},
        {"{'volume': {'file': 'short.raw', 'size': [2, 2, 2]}}",
         "has 3 bytes, but that size needs 8"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        outcome run = run_cleave("info", level_with(cases[i][0]));
        assert_int_equal(run.status, 1);
        assert_contains(run.err, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(traces_and_sweeps_meet_movers_where_they_are),
        cmocka_unit_test(objects_turn_and_grow_and_keep_moving_when_included),
        cmocka_unit_test(generated_solids_have_their_volumes),
        cmocka_unit_test(bad_motion_and_volumes_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
