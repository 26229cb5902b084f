// The commands that stand on the cells: query, check and export.
#include "read/quake.h"
#include "support/brute_force.h"
#include "support/program.h"
#include "support/scenes.h"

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

TEST(round_shapes_ways_and_nodes_are_answered)
{
    json_t *answers =
        ask(l_shape(),
            "sphere 0.5 2 3.5 0.5 2 -0.5 0.5\ncapsule 0.25 0 0.5 0 2 3.5 0.5 2 -0.5 0.5\n"
            "path 0.1 0.1 0.1 2 2 0.5 2 -1 0.5\npath 0.1 0.1 0.1 2 2 0.5 0.5 0.5 0.5\n"
            "route 2.5 0.5 1 0.5 2.5 1\nnode 0\norder 9 9 9\nfront-to-back 9 9 9\nnode 99\nsphere "
            "-1 0 0 0 0 0 0",
            1);
    expect_json(json_array_get(answers, 0), "point", "[2.0,1.5,0.5]");
    expect_json(json_array_get(answers, 1), "point", "[2.0,1.75,0.5]");
    assert_int_equal(json_array_size(json_object_get(json_array_get(answers, 2), "points")), 4);
    expect_json(json_array_get(answers, 3), "found", "false");
    expect_json(json_array_get(answers, 4), "moves", "[\"walk\",\"walk\",\"walk\"]");
    expect_json(json_array_get(answers, 5), "bounds",
                "{\"min\":[0.0,0.0,0.0],\"max\":[3.0,3.0,1.0]}");
    const json_t *far_first = json_object_get(json_array_get(answers, 6), "fragments");
    const json_t *near_first = json_object_get(json_array_get(answers, 7), "fragments");
    for (size_t i = 0, count = json_array_size(far_first); i < count; i++) {
        assert_true(
            json_equal(json_array_get(far_first, i), json_array_get(near_first, count - 1 - i)));
    }
    expect_json(json_array_get(answers, 8), "error", "\"line 9: there is no such node\"");
    expect_json(json_array_get(answers, 9), "error", "\"line 10: a radius cannot be negative\"");
}

TEST(a_way_over_a_large_terrain_is_sought_near_its_ends)
{
    g_autofree uint8_t *flat = g_malloc0((size_t)513 * 513);
    json_t *answers = ask(scratch_bytes("flat.r8", flat, (size_t)513 * 513),
                          "route 100 -100 0 110 -105 0\npath 1 1 1 9 -9 2 20 -9 2", 0);
    for (size_t i = 0; i < 2; i++) {
        expect_json(json_array_get(answers, i), "found", "true");
        expect_json(json_array_get(answers, i), "local", "true");
    }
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

TEST(a_thin_wall_divides_the_cells_and_closes_their_portal)
{
    const char *path =
        scratch_text("wall.level.json", "{\"cleave\": 1, \"objects\": ["
                                        "{\"box\": {\"min\": [-4, -4, -1], \"max\": [4, 4, 0]}},"
                                        "{\"walls\": [[0, -4], [0, 4]], \"top\": 3}]}");
    succeeded(run_cleave("compile", path, "-o", "wall.clv"));
    for (int is_compiled = 0; is_compiled < 2; is_compiled++) {
        path = is_compiled ? scratch_path("wall.clv") : path;
        json_t *places = ask(path, "locate -2 0 1\nlocate 2 0 1", 0);
        double beyond = number_in(json_array_get(places, 1), "cell");
        g_autofree char *question =
            g_strdup_printf("cell %g", number_in(json_array_get(places, 0), "cell"));
        const json_t *own = json_array_get(ask(path, question, 0), 0), *found = NULL;
        const json_t *portals = json_object_get(own, "portals");
        for (size_t i = 0; i < json_array_size(portals); i++) {
            const json_t *portal = json_array_get(portals, i);
            found = number_in(portal, "cell") == beyond ? portal : found;
        }
        expect_json(found, "closed", "true");
        expect_json(found, "area", "24.0");
        assert_int_equal(json_array_size(json_object_get(found, "corners")), 4);
        expect_json(own, "polygons", "[5,6]");
    }
}

TEST(a_finer_tolerance_keeps_thin_detail_also_when_compiled)
{
    const char *path = scratch_text(
        "plain.level.json", "{\"cleave\": 1, \"objects\": ["
                            "{\"box\": {\"min\": [-5e4, -5e4, -9], \"max\": [5e4, 5e4, 0]}},"
                            "{\"box\": {\"min\": [0, 0, 0], \"max\": [0.04, 9, 3]}}]}");
    assert_contains(succeeded(run_cleave("check", path)).err, "0.0393 thick");
    assert_contains(succeeded(run_cleave("info", path, "--tolerance", "1e-9")).err,
                    "nearest to 1e-09");
    assert_string_equal(
        succeeded(run_cleave("compile", path, "--tolerance", "0.001", "-o", "plain.clv")).err, "");
    json_t *answers =
        ask(scratch_path("plain.clv"), "locate 0.02 4 1\nsweep 1 1 1 -5 4 2 5 4 2", 0);
    expect_json(json_array_get(answers, 0), "contents", "\"solid\"");
    expect_json(json_array_get(answers, 1), "point", "[-1.001,4.0,2.0]");
}

// No line of a round room divides it, so a tree of its lines alone would be one chain.
TEST(a_round_room_has_a_shallow_tree_and_all_its_floor)
{
    enum {
        LINES = 2000
    };
    g_autoptr(GString) text = g_string_new("{\"cleave\": 1, \"plan\": [{\"outline\": [");
    for (int i = 0; i < LINES; i++) {
        g_string_append_printf(text, "%s[%.9f, %.9f]", i > 0 ? "," : "", cos(2 * PI * i / LINES),
                               sin(2 * PI * i / LINES));
    }
    const char *path = scratch_text(
        "round.level.json", g_string_append(text, "], \"floor\": 0, \"ceiling\": 1}]}")->str);
    json_t *info = json_of(run_cleave("info", path, "--json"));
    assert_true(number_in(info, "depth") < 300 && number_in(info, "cells") <= 16);
    assert_near(number_in(info, "area"), LINES * (sin(2 * PI / LINES) + 2 * sin(PI / LINES)), 1e-6);
    succeeded(run_cleave("check", path));
}

TEST(info_can_leave_the_cells_out)
{
    json_t *info = json_of(run_cleave("info", l_shape(), "--json", "--no-cells"));
    assert_true(!json_object_get(info, "cells") && !json_object_get(info, "solid_volume"));
    expect_json(json_object_get(info, "seconds"), "cells", "0.0");
    expect_json(info, "polygons", "12");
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
    clv_scene *solids = scene_owning(read_path(scratch_path("solids.obj"))),
              *open = scene_owning(read_path(scratch_path("open.obj")));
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
        cmocka_unit_test(round_shapes_ways_and_nodes_are_answered),
        cmocka_unit_test(a_way_over_a_large_terrain_is_sought_near_its_ends),
        cmocka_unit_test(a_cell_is_found_by_point_box_and_frustum_and_described),
        cmocka_unit_test(a_bad_question_gets_an_error_and_the_rest_their_answers),
        cmocka_unit_test(a_thin_wall_divides_the_cells_and_closes_their_portal),
        cmocka_unit_test(a_finer_tolerance_keeps_thin_detail_also_when_compiled),
        cmocka_unit_test(a_round_room_has_a_shallow_tree_and_all_its_floor),
        cmocka_unit_test(info_can_leave_the_cells_out),
        cmocka_unit_test(exported_pieces_are_closed_and_add_up),
        cmocka_unit_test(check_reports_a_leak_and_writes_its_path),
        cmocka_unit_test(check_gives_the_line_and_position_of_bad_geometry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
