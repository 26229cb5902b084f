#include "base/input_limits.h"
#include "read/reading.h"

#define UNIT_BOX "'box': {'min': [0, 0, 0], 'max': [1, 1, 1]}"
#define FLOOR "'polygon': [[0, 0, 0], [1, 0, 0], [0, 1, 0]]"

// Single quotes stand for double ones.
static const char *level_file(const char *name, const char *members)
{
    g_autofree char *text = g_strconcat("{'cleave': 1, ", members, "}", NULL);
    return scratch_text(name, g_strdelimit(text, "'", '"'));
}

static clv_source *level(const char *members)
{
    return read_path(level_file("test.level.json", members));
}

TEST(boxes_face_outward_and_walls_show_both_sides)
{
    g_autoptr(clv_source) source =
        level("'camera': {'eye': [6, -6, 2], 'target': [0, 0, 1], 'fov': 45},"
              "'materials': {'m': {}}, 'objects': ["
              "{'box': {'min': [-1, -2, -3], 'max': [1, 2, 3]}, 'material': 'm'},"
              "{'walls': [[0, 5], [3, 9], [3, 10]], 'bottom': 1, 'top': 3, 'material': 'm'},"
              "{" FLOOR "}]");
    assert_int_equal(source->warnings.all.count, 0);
    assert_int_equal(source->mesh.polygons.count, 9);
    assert_near(source->area, 88 + 12 + 0.5, 1e-12);
    for (size_t i = 0; i < 9; i++) {
        assert_int_equal(material_of(source, i)->two_sided, i == 6 || i == 7);
        assert_true(i >= 6 ||
                    vec3_dot(facing_of(source, i), corner_of(source, i, 0)->position) > 0);
    }
    assert_true(source->start.given);
    assert_near_point(source->start.eye, 6, -6, 2, 0);
    assert_near(source->start.fov, 45, 0);
}

TEST(textures_stand_upright_and_repeat_by_the_scale)
{
    g_autoptr(clv_source) source =
        level("'materials': {'m': {'scale': 2}}, 'objects': ["
              "{'polygon': [[1e7, 0, 0], [10000003, 0, 0], [1e7, 0, 1]], 'material': 'm'},"
              "{'polygon': [[0, 0, 0], [0, -1, 0], [0, 0, 1]]},"
              "{" FLOOR ", 'uv': [[0, 0], [3, 0], [0, 0.25]], 'material': 'm'}]");
    assert_uv(corner_of(source, 0, 1), 6, 0);
    assert_uv(corner_of(source, 0, 2), 0, -2);
    assert_uv(corner_of(source, 1, 1), 1, 0);
    assert_uv(corner_of(source, 2, 1), 3, 1);
    assert_uv(corner_of(source, 2, 2), 0, 0.75);
}

TEST(a_material_blends_only_where_it_must)
{
    scratch_png("holes.png", 2, "AAA\xFFZZZ\0");
    scratch_png("mist.png", 1, "AAA\x80");
    const struct {
        const char *keys;
        clv_blend blend;
        double opacity, cutoff;
    } cases[] = {
        {"'blend': 'alpha'", CLV_BLEND_OPAQUE, 1, 0},
        {"'opacity': 0.4", CLV_BLEND_ALPHA, 0.4, 0},
        {"'opacity': 0.4, 'blend': 'premultiplied'", CLV_BLEND_PREMULTIPLIED, 0.4, 0},
        {"'blend': 'additive'", CLV_BLEND_ADDITIVE, 1, 0},
        {"'texture': 'holes.png'", CLV_BLEND_OPAQUE, 1, 0.5},
        {"'texture': 'holes.png', 'blend': 'alpha'", CLV_BLEND_ALPHA, 1, 0},
        {"'texture': 'mist.png'", CLV_BLEND_ALPHA, 1, 0},
        {"'texture': 'mist.png', 'cutoff': 0.2", CLV_BLEND_OPAQUE, 1, 0.2},
        {"'texture': 'mist.png', 'blend': 'opaque'", CLV_BLEND_OPAQUE, 1, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("'materials': {'m': {'color': [0.2, 0.6, 1], 'unlit': true, %s}},"
                            "'objects': [{" FLOOR ", 'material': 'm'}]",
                            cases[i].keys);
        g_autoptr(clv_source) source = level(text);
        const clv_material *material = material_of(source, 0);
        assert_blend(material, cases[i].blend, cases[i].opacity, cases[i].cutoff);
        assert_color(material, 0.2, 0.6, 1);
        assert_true(material->unlit);
    }
}

TEST(objects_are_scaled_then_turned_then_moved)
{
    g_autoptr(clv_source) source =
        level("'objects': [{" FLOOR ", 'scale': 2, 'rotate': [90, 0, 90], 'translate': [0, 0, 5]},"
              "{" FLOOR ", 'scale': [-1, 1, 1]}, {" FLOOR ", 'rotate': 60}]");
    assert_near_point(corner_of(source, 0, 1)->position, 0, 2, 5, 0);
    assert_near_point(corner_of(source, 0, 2)->position, 0, 0, 7, 0);
    assert_near_point(facing_of(source, 1), 0, 0, 1, 0);
    assert_near_point(corner_of(source, 2, 1)->position, 0.5, sqrt(0.75), 0, 1e-15);
}

TEST(shapes_have_the_area_of_their_formula)
{
    g_autoptr(clv_source) sphere = level("'objects': [{'sphere': {'radius': 2}}]");
    assert_near(sphere->area / (4 * PI * 2 * 2), 1, 0.005);
    g_autoptr(clv_source) torus = level("'objects': [{'torus': {'radius': 3, 'tube_radius': 1}}]");
    assert_near(torus->area / (4 * PI * PI * 3), 1, 0.005);
    g_autoptr(clv_source) knot = level("'objects': [{'knot': {'segments': 50, 'sides': 7}}]");
    assert_int_equal(knot->mesh.polygons.count, 2 * 50 * 7);
}

TEST(included_files_stand_upright_and_may_change_material)
{
    scratch_png("tile.png", 1, "AAA\xFF");
    scratch_text("parts/fin.obj", TRIANGLE_VERTICES "f 1 2 3\nl 1 2");
    level_file("parts/inner.level.json", "'objects': [{'file': 'fin.obj', 'scale': 3}]");
    g_autoptr(clv_source) source =
        level("'materials': {'m': {'texture': 'tile.png'}}, 'objects': ["
              "{'file': 'Parts\\\\inner.level.json', 'translate': [0, 7, 0]},"
              "{'file': 'parts/inner.level.json', 'material': 'm'}]");
    assert_near_point(corner_of(source, 0, 2)->position, 0, 7, 3, 0);
    assert_color(material_of(source, 0), 0.8, 0.8, 0.8);
    assert_string_equal(material_of(source, 1)->name, "m");
    assert_uv(corner_of(source, 1, 1), 3, 0);
    assert_int_equal(source->warnings.all.count, 1);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "inner.level.json: fin.obj: left out 1 line");
}

TEST(includes_are_bounded)
{
    level_file("b.json", "'objects': [{'file': './a.json'}]");
    assert_refused(level_file("a.json", "'objects': [{'file': 'b.json'}]"), CLV_ERROR_FORMAT,
                   "b.json: objects[0].file: \"./a.json\" includes itself");

    const char *path = level_file("0.json", "'objects': [{" UNIT_BOX "}]");
    for (unsigned depth = 1; depth <= LIMIT_INCLUDE_DEPTH + 1; depth++) {
        g_autoptr(clv_source) allowed = read_path(path);
        assert_near(allowed->area, 6, 0);
        g_autofree char *name = g_strdup_printf("%u.json", depth);
        g_autofree char *text = g_strdup_printf("'objects': [{'file': '%u.json'}]", depth - 1);
        path = level_file(name, text);
    }
    assert_refused(path, CLV_ERROR_LIMIT, "more than 16 deep");
    assert_refused(level_file("a.json", "'objects': [{'knot': {'segments': 1e5, 'sides': 99}}]"),
                   CLV_ERROR_LIMIT, "objects[0].knot: included files and shapes add more");
}

TEST(files_that_multiply_are_refused_before_they_expand)
{
    const char *path = level_file("0.json", "'objects': [{" UNIT_BOX "}]");
    for (unsigned depth = 1; depth <= 4; depth++) {
        g_autoptr(GString) text = g_string_new("'objects': [");
        for (unsigned i = 0; i < 100; i++) {
            g_string_append_printf(text, "{'file': '%u.json'}%c", depth - 1, i < 99 ? ',' : ']');
        }
        g_autofree char *name = g_strdup_printf("%u.json", depth);
        path = level_file(name, text->str);
    }
    assert_refused(path, CLV_ERROR_LIMIT, "included files and shapes add more");
}

TEST(unknown_keys_are_named)
{
    g_autoptr(clv_source) source = level("'sky': 1, 'materials': {'m': {'colour': 1}},"
                                         "'objects': [{" UNIT_BOX ", 'top': 1}, {'wedge': 1}]");
    assert_int_equal(source->warnings.all.count, 5);
    assert_warning(source, 0, WARNING_UNKNOWN_NAME, "unknown key \"sky\"");
    assert_warning(source, 1, WARNING_UNKNOWN_NAME, "materials.m: unknown key \"colour\"");
    assert_warning(source, 2, WARNING_UNKNOWN_NAME, "objects[0]: unknown key \"top\"");
    assert_warning(source, 3, WARNING_UNKNOWN_NAME, "objects[1]: unknown key \"wedge\"");
    assert_warning(source, 4, WARNING_UNKNOWN_NAME, "objects[1]: left out");
}

#define LIT "'lightmap': {}"
#define SLIDE "'move': {'by': [1, 0, 0], 'seconds': 1"

TEST(a_known_key_that_changes_nothing_gets_one_warning)
{
    scratch_png("a.png", 1, "RGB\xFF");
    scratch_png("b.png", 1, "BGR\xFF");
    level_file("hill.json", "'terrain': {'heights': [[0, 0], [0, 1]]}");
    // The material m, an object that has it, and the warning.
    const char *cases[][3] = {
        {"'frames': ['a.png'], 'texture': 'b.png'", FLOOR, "materials.m.texture: left out"},
        {"'frames': ['a.png'], 'mask': 'b.png'", FLOOR, "materials.m.mask: left out"},
        {"'frame_seconds': 2", FLOOR, "m.frame_seconds: left out, as there is no \"frames\""},
        {"'reflectivity': 1", FLOOR, "m.reflectivity: left out, as there is no \"reflection\""},
        {"'lightmap_gain': 2", FLOOR, "m.lightmap_gain: left out"},
        {"'lightmap_gain': 2, " LIT, FLOOR, "m.lightmap_gain: left out"},
        {LIT, "'sphere': {}", "materials.m.lightmap: left out on an object with \"sphere\""},
        {LIT, FLOOR ", " SLIDE "}", "materials.m.lightmap: left out on an object with \"move\""},
        {"'lightmap': 'a.png'", "'sprite': {}",
         "m.lightmap: left out on an object with \"sprite\""},
        {"'texture': 'a.png', 'scale': 2", "'implicit': {'shape': 'cone', 'cells': 4}", "m.scale"},
        {"", "'implicit': {'shape': 'sphere', 'height': 9, 'cells': 4}", "key \"height\""},
        {"", "'sprite': {}, 'rotate': 30", "objects[1].rotate: left out"},
        {"", "'sprite': {}, 'scale': [1, 1, 2]", "objects[1].scale: a sprite is neither"},
        {"", FLOOR ", " SLIDE ", 'wait': 3}", "objects[1].move.wait: left out"},
        {"", FLOOR ", " SLIDE ", 'habit': 'once'}", "objects[1].move.habit: left out"},
        {"", "'file': 'hill.json'", "objects[1].material: left out on the file's terrain"},
        {"", "'trigger': {'line': [[0, 0], [1, 0]]}", "objects[1].material: left out"},
        {"", FLOOR "}, {'trigger': {'min': [0, 0, 0], 'max': [1, 1, 1]}, 'rotate': 45}, {" FLOOR,
         "objects[2].trigger: a trigger's volume"},
        {"", FLOOR "}, {'light': {}}, {" FLOOR, "the lights change nothing"},
        {LIT, FLOOR ", 'material': 'm'}, {'light': {}, 'scale': 2}, {" FLOOR,
         "[2].scale: left out"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *text = g_strdup_printf("'materials': {'m': {%s}}, 'objects': [{" UNIT_BOX
                                                "}, {%s, 'material': 'm'}]",
                                                cases[i][0], cases[i][1]);
        g_autoptr(clv_source) source = level(text);
        require(source->warnings.all.count == 1, "%s gives %zu warnings", text,
                source->warnings.all.count);
        assert_contains(source->warnings.all.items[0].message, cases[i][2]);
    }
    g_autoptr(clv_source) others =
        level("'materials': {'m': {" LIT "}}, 'plan': [{'outline': [[0, 0], [1, 0], [0, 1]], "
              "'floor': 0, 'ceiling': 1, 'material': 'm'}], "
              "'terrain': {'heights': [[0, 0], [0, 1]], 'tile_pixels': 8}");
    assert_int_equal(others->warnings.all.count, 2);
    assert_warning(others, 0, WARNING_UNKNOWN_NAME, "terrain.tile_pixels: left out");
    assert_warning(others, 1, WARNING_UNKNOWN_NAME, "materials.m.lightmap: left out");
}

TEST(errors_name_their_place)
{
    const char *cases[][2] = {
        {"\n'objects': [1 2]", "line 2, column 15: "},
        {"'objects': [], 'objects': []", "duplicate"},
        {"'object': []", "no faces"},
        {"'objects': {}", "objects: expected a list of objects, but found an object"},
        {"'objects': [{" UNIT_BOX "}, {'box': {'min': [0,5, 0, 0], 'max': [1, 1, 1]}}]",
         "objects[1].box.min: expected a list of 3 numbers, but found a list of 4"},
        {"'objects': [{'box': {'min': [0, 0, 0]}}]", "objects[0].box: \"max\" is missing"},
        {"'objects': [{'box': {'min': [0, 2, 0], 'max': [1, 1, 1]}}]", "along y they are 2 and 1"},
        {"'objects': [{'walls': [[0, 0], [1, '2']], 'top': 1}]",
         "objects[0].walls[1][1]: expected a number, but found \"2\""},
        {"'objects': [{" FLOOR ", 'uv': [[0, 0]]}]", "objects[0].uv: expected a list of 3 pairs"},
        {"'objects': [{" FLOOR ", " UNIT_BOX "}]", "both \"box\" and \"polygon\""},
        {"'objects': [{" FLOOR ", 'scale': 0}]", "objects[0]: scale must not be 0"},
        {"'objects': [{" FLOOR ", 'material': 'x'}]", "objects[0].material: \"x\" is not among"},
        {"'materials': {'m': {'color': [255, 0, 0]}}", "materials.m.color: 255 is not between"},
        {"'materials': {'m': {'blend': 'screen'}}", "materials.m.blend: \"screen\" is not"},
        {"'camera': {'eye': [1, 1, 1], 'target': [1, 1, 1]}", "camera: the eye and the target"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(level_file("bad.json", cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
    assert_refused(level_file("bad.json", "'objects': [{'file': 'x.obj'}]"), CLV_ERROR_FILE,
                   "objects[0].file: \"x.obj\" was not found");
    assert_refused(scratch_text("bad.json", "{\"cleave\": 2}"), CLV_ERROR_FORMAT, "only version");
    assert_refused(scratch_text("bad.json", "[1]"), CLV_ERROR_FORMAT, "not a level file");
}

TEST(what_people_type_and_json_forbids_is_named)
{
    const char *cases[][2] = {
        {"'objects': [],\n ", "line 2, column 2: JSON allows no comma before"},
        {"'objects': [{}, ]", "JSON allows no comma before"},
        {"\n// the floor\n'objects': []", "line 2, column 1: JSON allows no comments"},
        {"'objects': [] # none", "JSON allows no comments"},
        {"'objects': [{'name': 'a\\u0000'}]", "may not hold the character \\u0000"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(level_file("bad.level.json", cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
}

TEST(a_level_may_be_empty)
{
    g_autoptr(clv_source) source =
        read_text("empty.level.json", "{\"cleave\": 1, \"objects\": []}");
    assert_true(box_is_empty(source->bounds));
}

TEST(the_showcase_reads_without_a_warning)
{
    g_autoptr(clv_source) source = read_path(source_path("data/showcase.level.json"));
    assert_int_equal(source->warnings.all.count, 0);
    assert_int_equal(source->images.count, 7 + 2 + 6); // as loaded, masked, and lit
    assert_true(source->start.given);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(boxes_face_outward_and_walls_show_both_sides),
        cmocka_unit_test(textures_stand_upright_and_repeat_by_the_scale),
        cmocka_unit_test(a_material_blends_only_where_it_must),
        cmocka_unit_test(objects_are_scaled_then_turned_then_moved),
        cmocka_unit_test(shapes_have_the_area_of_their_formula),
        cmocka_unit_test(included_files_stand_upright_and_may_change_material),
        cmocka_unit_test(includes_are_bounded),
        cmocka_unit_test(files_that_multiply_are_refused_before_they_expand),
        cmocka_unit_test(unknown_keys_are_named),
        cmocka_unit_test(a_known_key_that_changes_nothing_gets_one_warning),
        cmocka_unit_test(errors_name_their_place),
        cmocka_unit_test(what_people_type_and_json_forbids_is_named),
        cmocka_unit_test(a_level_may_be_empty),
        cmocka_unit_test(the_showcase_reads_without_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
