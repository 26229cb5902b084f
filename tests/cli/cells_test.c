// The commands that stand on the cells: query, check and export.
#include "read/quake.h"
#include "support/brute_force.h"
#include "support/program.h"

static const char *l_shape(void)
{
    return scratch_text("l.level.json", "{\"cleave\": 1, \"objects\": ["
                                        "{\"box\": {\"min\": [0, 0, 0], \"max\": [3, 1, 1]}},"
                                        "{\"box\": {\"min\": [0, 0, 0], \"max\": [1, 3, 1]}}]}");
}

// The answers, as one JSON array.
static json_t *ask(const char *path, const char *questions, int status)
{
    outcome run = run_program(questions, (const char *[]){"query", path, NULL});
    assert_int_equal(run.status, status);
    g_autofree char *lines = g_strchomp(g_strdup(run.out));
    g_autofree char *list = g_strdup_printf("[%s]", g_strdelimit(lines, "\n", ','));
    return json_of((outcome){.out = list, .err = ""});
}

static void expect_json(const json_t *object, const char *key, const char *expected)
{
    g_autofree char *text = json_dumps(json_object_get(object, key),
                                       JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(4));
    require(text, "there is no %s", key);
    assert_string_equal(text, expected);
}

TEST(each_question_gets_its_answer)
{
    json_t *answers = ask(
        l_shape(),
        "\xef\xbb\xbflocate 0.5 2 0.5\r\n\n  LOCATE\t2 2 5e-1 # in the crook\n"
        "trace 2 4 0.5 2 0 0.5\ntrace 2 4 0.5 2 2 0.5\nsight 2 4 0.5 2 0 0.5\n"
        "sweep 0.5 0.5 0.5 2 3.5 0.5 2 -0.5 0.5\nsweep 0.1 0.1 0.1 2 0.5 0.5 9 9 9\norder 9 9 9",
        0);
    assert_int_equal(json_array_size(answers), 8);
    expect_json(json_array_get(answers, 0), "contents", "\"solid\"");
    expect_json(json_array_get(answers, 1), "contents", "\"empty\"");
    const json_t *hit = json_array_get(answers, 2);
    expect_json(hit, "fraction", "0.75");
    expect_json(hit, "point", "[2.0,1.0,0.5]");
    expect_json(hit, "normal", "[0.0,1.0,0.0]");
    expect_json(hit, "polygon", "3");
    expect_json(json_array_get(answers, 3), "hit", "false");
    expect_json(json_array_get(answers, 4), "visible", "false");
    expect_json(json_array_get(answers, 5), "point", "[2.0,1.5,0.5]");
    expect_json(json_array_get(answers, 6), "stuck", "true");
    assert_true(json_array_size(json_object_get(json_array_get(answers, 7), "fragments")) >= 12);
}

TEST(a_cell_is_found_by_point_box_and_frustum_and_described)
{
    const char *path = scratch_text(
        "box.level.json",
        "{\"cleave\": 1, \"objects\": [{\"box\": {\"min\": [0, 0, 0], \"max\": [3, 2, 1]}}]}");
    int index = (int)number_in(json_array_get(ask(path, "locate 1 1 0.5", 0), 0), "cell");
    g_autofree char *questions =
        g_strdup_printf("cell %d\nbox 2 1.5 0.7 1 1 0.5\nfrustum 1 1 0.5 9 1 0.5 5 1", index);
    g_autofree char *alone = g_strdup_printf("[%d]", index);
    json_t *answers = ask(path, questions, 0);
    expect_json(json_array_get(answers, 0), "volume", "6.0");
    const char *lists[] = {"planes", "faces", "portals"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        assert_int_equal(json_array_size(json_object_get(json_array_get(answers, 0), lists[i])), 6);
    }
    expect_json(json_array_get(answers, 1), "cells", alone);
    assert_int_equal(json_array_size(json_object_get(json_array_get(answers, 2), "cells")), 2);
}

TEST(a_bad_question_gets_an_error_and_the_rest_their_answers)
{
    json_t *answers =
        ask(l_shape(),
            "locate 1 2\nlocate 0,5 1 1\nfly 1\nlocate nan 0 0\ncell 1e9\nlocate 0 0 0\n", 1);
    const char *causes[] = {"locate X Y Z", "line 2, column 8", "'fly'", "out of range",
                            "no such cell"};
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        const char *message =
            json_string_value(json_object_get(json_array_get(answers, i), "error"));
        require(message, "answer %zu is no error", i);
        assert_contains(message, causes[i]);
    }
    expect_json(json_array_get(answers, 5), "contents", "\"solid\"");
}

TEST(exported_pieces_are_closed_and_add_up)
{
    json_t *info = json_of(run_cleave("info", l_shape(), "--json"));
    expect_json(info, "solid_volume", "5.0");
    expect_json(info, "warnings", "[]");
    expect_json(json_of(run_cleave("export", l_shape(), "--solids", "-o", "solids.obj", "--json")),
                "pieces", "2");
    assert_near(
        number_in(json_of(run_cleave("export", l_shape(), "--cells", "-o", "open.obj", "--json")),
                  "pieces"),
        number_in(info, "cells"), 0);
    clv_scene *solids = read_path(scratch_path("solids.obj")),
              *open = read_path(scratch_path("open.obj"));
    clv_vec3 size = vec3_scale(box_half_size(open->bounds), 2);
    assert_near(enclosed_volume(solids), 5, 1e-12);
    assert_near(enclosed_volume(open), size.x * size.y * size.z - 5, 1e-12);
    clv_scene_destroy(solids);
    clv_scene_destroy(open);
}

TEST(check_reports_a_leak_and_writes_its_path)
{
    assert_int_equal(run_cleave("check", l_shape()).status, 0);
    const char *path =
        scratch_text("leak.map", WORLD(CUBE("wall")) ENTITY("light", KEY("origin", "32 32 80")));
    outcome run = run_cleave("check", path, "--json", "-o", "leak.pts");
    assert_int_equal(run.status, 1);
    json_t *result = json_of((outcome){.out = run.out, .err = ""});
    expect_json(result, "ok", "false");
    expect_json(json_object_get(result, "leak"), "entity",
                "{\"name\":\"light\",\"line\":12,\"position\":[32.0,32.0,80.0]}");
    g_autofree char *points = NULL;
    assert_true(g_file_get_contents(scratch_path("leak.pts"), &points, NULL, NULL));
    assert_true(g_str_has_prefix(points, "32 32 80\n"));
    assert_contains(succeeded(run_cleave("info", path)).err, "leaks");
}

TEST(check_gives_the_line_and_position_of_bad_geometry)
{
    outcome run = run_cleave(
        "check", scratch_text("flat.obj", "v 1 2 3\nv 2 2 3\nv 3 2 3\nv 0 0 0\nf 1 2 4\nf 1 2 3\n"),
        "--json");
    assert_int_equal(run.status, 1);
    json_t *fault =
        json_array_get(json_object_get(json_of((outcome){.out = run.out, .err = ""}), "faults"), 0);
    expect_json(fault, "line", "6");
    expect_json(fault, "position", "[1.0,2.0,3.0]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_question_gets_its_answer),
        cmocka_unit_test(a_cell_is_found_by_point_box_and_frustum_and_described),
        cmocka_unit_test(a_bad_question_gets_an_error_and_the_rest_their_answers),
        cmocka_unit_test(exported_pieces_are_closed_and_add_up),
        cmocka_unit_test(check_reports_a_leak_and_writes_its_path),
        cmocka_unit_test(check_gives_the_line_and_position_of_bad_geometry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
