// Booleans, sections, line drawings and parts, as a user asks for them.
#include "solid/solids.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"

#include <glib.h>

#define COLORS "'materials': {'red': {'color': [1, 0, 0]}, 'blue': {'color': [0, 0, 1]}}"
#define LEVEL(name, objects)                                                                       \
    scratch_quoted(name, "{'cleave': 1, " COLORS ", 'objects': [" objects "]}")
#define WALL "{'box': {'min': [0, 0, 0], 'max': [4, 1, 3]}, 'material': 'red', 'name': 'wall'}"
#define HOLE "{'box': {'min': [1, 0, 1], 'max': [2, 1, 2]}, 'material': 'blue', 'name': 'hole'}"
#define POST "{'box': {'min': [5, 0, 0], 'max': [6, 1, 3]}, 'material': 'blue', 'name': 'post'}"

static char *text_of(const char *name)
{
    char *text = NULL;
    assert_true(g_file_get_contents(scratch_path(name), &text, NULL, NULL));
    return text;
}

static size_t count_in(const char *name, const char *word)
{
    g_autofree char *text = text_of(name);
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, word)); at++) {
        count++;
    }
    return count;
}

static double volume_of(const char *path)
{
    return number_in(json_of(run_cleave("info", path, "--json")), "solid_volume");
}

static json_t *json_in_glb(const char *name)
{
    g_autoptr(GBytes) file = bytes_of_file(scratch_path(name));
    const char *bytes = g_bytes_get_data(file, NULL);
    uint32_t size;
    memcpy(&size, bytes + 12, sizeof size);
    json_t *root = json_loadb(bytes + 20, size, 0, NULL);
    assert_non_null(root);
    return root;
}

static const json_t *node_named(const json_t *root, const char *name)
{
    const json_t *nodes = json_object_get(root, "nodes"), *found = NULL;
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *next = json_array_get(nodes, i);
        found =
            g_strcmp0(json_string_value(json_object_get(next, "name")), name) == 0 ? next : found;
    }
    require(found, "no node is named %s", name);
    return found;
}

TEST(a_boolean_is_written_in_every_format_as_one_closed_solid)
{
    const char *wall = LEVEL("wall.level.json", WALL), *hole = LEVEL("hole.level.json", HOLE);
    static const char *const outputs[] = {"out.obj", "out.stl", "out.glb", "out.map"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        outcome run = run_cleave("boolean", "difference", wall, hole, "-o", outputs[i], "--json");
        assert_near(number_in(json_of(run), "volume"), 11, 1e-12);
        assert_string_equal(run.err, "");
        assert_near(volume_of(outputs[i]), 11, 1e-6);
    }
    assert_int_equal(count_in("out.obj", "\nv "), 16);
    assert_int_equal(count_in("out.obj", "\nusemtl "), 2);
    clv_source *read = solid_in_file(scratch_path("out.stl"));
    assert_true(is_watertight(read));
    assert_near_point(read->bounds.max, 4, 1, 3, 0);
    clv_source_destroy(read);
}

TEST(an_empty_result_and_wrong_usage_are_named)
{
    const char *wall = LEVEL("wall.level.json", WALL), *post = LEVEL("post.level.json", POST);
    outcome run = run_cleave("boolean", "intersection", wall, post, "-o", "none.obj", "--json");
    assert_true(json_is_true(json_object_get(json_of(run), "empty")));
    assert_contains(run.err, "the intersection is empty");
    run = run_cleave("boolean", "xor", wall, post, "-o", "none.obj");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "union, difference or intersection");
    succeeded(run_cleave("export", post, "-o", "post.obj"));
    run = run_cleave("boolean", "union", wall, "post.obj", "-o", "post.obj");
    assert_int_equal(run.status, 1);
    assert_near(volume_of("post.obj"), 3, 1e-12);
    assert_int_equal(run_cleave("render", wall, "-o", "a.svg", "--section", "0,0,0,1").status, 2);
}

TEST(booleans_nest_in_a_level_file)
{
    const char *path =
        LEVEL("nested.level.json", "{'difference': [{'union': [" WALL ", " POST "]}, " HOLE
                                   "], 'rotate': [10, 20, 30], 'scale': 2, 'name': 'all'}");
    outcome run = run_cleave("info", path, "--json");
    assert_near(number_in(json_of(run), "solid_volume"), 8 * 14, 1e-6);
    assert_near(number_in(json_of(run), "area"), 4 * (38 + 2 + 14), 1e-6);
    assert_near(number_in(json_of(run), "parts"), 1, 0);
    assert_string_equal(run.err, "");
    run = run_cleave("info", LEVEL("bad.level.json", "{'union': [" WALL ", {'sphere': {}, "
                                                     "'move': {'by': [1, 0, 0], 'seconds': 1}}]}"));
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "objects[0].union[1]");
    run =
        run_cleave("info", LEVEL("gone.level.json", POST ", {'difference': [" HOLE ", " WALL "]}"));
    assert_contains(succeeded(run).err, "objects[1].difference: the difference is empty");
}

#define FROM_ABOVE "--view", "top", "--size", "300x100", "--unlit", "--samples", "1"

// A cap just below a box's top looks like that top.
TEST(a_section_is_capped_in_each_part_s_colour_and_hatched_in_svg)
{
    const char *path = LEVEL("two.level.json", WALL ", " POST);
    json_t *result = json_of(run_cleave("render", path, "-o", "cut.png", FROM_ABOVE, "--opacity",
                                        "0", "--section", "0,0,2,3", "--json"));
    assert_near(number_in(result, "section_area"), 5, 1e-9);
    succeeded(run_cleave("render", path, "-o", "cut.png", "--view", "top", "--size", "300x100",
                         "--section", "0,0,1,3"));
    succeeded(run_cleave("render", path, "-o", "low.png", "--view", "top", "--size", "300x100",
                         "--section", "0,0,1,2.999"));
    png_picture whole = load_png(scratch_path("cut.png")),
                capped = load_png(scratch_path("low.png"));
    size_t covered = 300UL * 100 - pixels_of(whole, 0x1c2028), alike = 0;
    for (size_t i = 0; i < 300UL * 100; i++) {
        const uint8_t *a = whole.pixels + 3 * i, *b = capped.pixels + 3 * i;
        alike += MAX(a[0], a[2]) > 128 && abs(a[0] - b[0]) + abs(a[2] - b[2]) < 12;
    }
    assert_in_range(alike, covered * 3 / 4, covered);
    succeeded(run_cleave("render", path, "-o", "cut.svg", FROM_ABOVE, "--section", "0,0,1,1"));
    assert_int_equal(count_in("cut.svg", "fill=\"#ff0000\""), 1);
    assert_int_equal(count_in("cut.svg", "fill=\"#0000ff\""), 1);
    assert_in_range(count_in("cut.svg", "stroke=\"#303030\""), 10, 100);
}

TEST(a_line_drawing_of_a_box_has_nine_seen_edges_and_three_dashed)
{
    const char *path = LEVEL("post.level.json", POST);
    succeeded(run_cleave("render", path, "-o", "lines.svg", "--lines", "--eye", "9,-4,6"));
    size_t strokes = count_in("lines.svg", "<polyline");
    assert_int_equal(count_in("lines.svg", ",") - strokes, 9);
    assert_int_equal(strokes, 2);
    succeeded(run_cleave("render", path, "-o", "dashed.svg", "--dashed", "--eye", "9,-4,6"));
    assert_int_equal(count_in("dashed.svg", ",") - count_in("dashed.svg", "<polyline"), 12);
    assert_int_equal(count_in("dashed.svg", "stroke-dasharray"), 2);
    succeeded(run_cleave("render", path, "-o", "lines.png", "--lines", "--size", "200x200"));
    assert_in_range(pixels_of(load_png(scratch_path("lines.png")), 0xffffff), 37000, 39700);
}

static const char *assembly(void)
{
    LEVEL("pair.level.json", WALL ", " POST);
    return LEVEL("assembly.level.json",
                 "{'file': 'pair.level.json', 'name': 'left'}, {'file': 'pair.level.json', "
                 "'name': 'right', 'rotate': 30, 'translate': [20, 0, 0]}, "
                 "{'box': {'min': [0, 0, -9], 'max': [1, 1, -8]}}");
}

TEST(parts_are_listed_and_chosen_by_name)
{
    const char *path = assembly();
    assert_string_equal(
        succeeded(run_cleave("parts", path)).out,
        "#0    wall  in left\n#1    post  in left\n#2    wall  in right\n#3    post  in right\n");
    const struct {
        const char *option, *name;
        double volume;
    } cases[] = {{"--hide", "wall", 7},
                 {"--hide", "#3", 28},
                 {"--isolate", "right", 15},
                 {"--isolate", "p?s*", 6},
                 {"--ghost", "*", 31}};
    const char *stored = compiled_copy(path);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *result = json_of(
            run_cleave("info", i % 2 ? path : stored, cases[i].option, cases[i].name, "--json"));
        assert_near(number_in(result, "solid_volume"), cases[i].volume, 1e-6);
    }
    outcome run = run_cleave("info", path, "--hide", "door");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "no part is named \"door\"");
}

TEST(an_export_keeps_the_hierarchy_and_stores_each_mesh_once)
{
    const char *path = assembly();
    succeeded(run_cleave("export", path, "-o", "once.glb"));
    succeeded(run_cleave("export", "once.glb", "-o", "twice.glb"));
    json_t *root = json_in_glb("twice.glb");
    assert_int_equal(json_array_size(json_object_get(root, "meshes")), 3);
    assert_int_equal(json_array_size(json_object_get(node_named(root, "right"), "children")), 2);
    assert_near(
        json_number_value(json_array_get(json_object_get(node_named(root, "right"), "matrix"), 12)),
        20, 1e-9);
    json_decref(root);
    assert_contains(succeeded(run_cleave("parts", "twice.glb")).out, "#3    post  in right");
    clv_source *first = solid_in_file(path), *last = solid_in_file(scratch_path("twice.glb"));
    assert_near_point(last->bounds.max, first->bounds.max.x, 3, 0, 1e-5);
    assert_near(mesh_volume(last), 31, 1e-5);
    clv_source_destroy(first);
    clv_source_destroy(last);
    succeeded(run_cleave("export", path, "-o", "parts.obj"));
    assert_int_equal(count_in("parts.obj", "\no wall\n"), 2);
}

TEST(an_export_keeps_the_start_the_lights_and_the_entities)
{
    succeeded(run_cleave("export", source_path("data/room.map"), "-o", "room.glb", "--scale", "2",
                         "--light", "none"));
    clv_source *room = solid_in_file(source_path("data/room.map"));
    json_t *root = json_in_glb("room.glb");
    const json_t *matrix = json_object_get(node_named(root, "start"), "matrix");
    assert_near(json_number_value(json_array_get(matrix, 13)), 2 * room->start.eye.z, 1e-9);
    assert_near(json_number_value(json_array_get(matrix, 14)), -2 * room->start.eye.y, 1e-9);
    const json_t *extras = json_object_get(node_named(root, "info_player_start"), "extras");
    assert_non_null(json_object_get(extras, "origin"));
    json_decref(root);
    clv_source_destroy(room);
    const char *lit =
        LEVEL("lit.level.json", WALL ", {'light': {'range': 5}, 'translate': [1, 2, 3]}");
    succeeded(run_cleave("export", lit, "-o", "lit.glb"));
    root = json_in_glb("lit.glb");
    const json_t *place = json_object_get(node_named(root, "light_0"), "translation");
    assert_near(json_number_value(json_array_get(place, 1)), 3, 0);
    assert_non_null(json_object_get(json_object_get(root, "extensions"), "KHR_lights_punctual"));
    json_decref(root);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_boolean_is_written_in_every_format_as_one_closed_solid),
        cmocka_unit_test(an_empty_result_and_wrong_usage_are_named),
        cmocka_unit_test(booleans_nest_in_a_level_file),
        cmocka_unit_test(a_section_is_capped_in_each_part_s_colour_and_hatched_in_svg),
        cmocka_unit_test(a_line_drawing_of_a_box_has_nine_seen_edges_and_three_dashed),
        cmocka_unit_test(parts_are_listed_and_chosen_by_name),
        cmocka_unit_test(an_export_keeps_the_hierarchy_and_stores_each_mesh_once),
        cmocka_unit_test(an_export_keeps_the_start_the_lights_and_the_entities),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
