#include "read/reading.h"

TEST(an_untidy_file_reads_as_a_clean_one)
{
    g_autoptr(clv_scene) scene =
        read_text("untidy.obj", "\xEF\xBB\xBFv 0 0 0 1\r\n\t v\t+2e0 0. -0 # east\r\n\r\n"
                                "v 2 \\\r\n .3E1 0#north\r\no thing\r\nv 0 3 0  \r\n"
                                "f -4 2 \\\r\n -2 4");
    assert_int_equal(scene->warnings.count, 0);
    assert_int_equal(scene->up_axis, 1);
    assert_int_equal(scene->polygons.count, 1);
    assert_int_equal(scene->polygons.items[0].corner_count, 4);
    assert_int_equal(scene->polygons.items[0].line, 8);
    assert_near_point(corner_of(scene, 0, 2)->position, 2, 3, 0, 0);
    assert_near(scene->area, 6, 0);
    assert_true(scene_material_of(scene, 0)->two_sided);
}

TEST(survey_coordinates_are_kept_whole_even_after_their_face)
{
    g_autoptr(clv_scene) scene =
        read_text("survey.obj",
                  "f 1 2 3\nv 4512345.678 1 5412345.001\nv 4512346 1 5412345\nv 4512346 2 5412345");
    assert_near_point(corner_of(scene, 0, 0)->position, 4512345.678, 1, 5412345.001, 0);
}

TEST(equal_corners_share_a_vertex)
{
    g_autoptr(clv_scene) scene =
        read_text("shared.obj", TRIANGLE_VERTICES "v 1 1 0\nvt .25 .125\nvt 1\nvn 0 0 2\n"
                                                  "f 1/1/1 2/1/1 3/1/1\nf 2/1/1 4//1 3/2/1\n"
                                                  "f 3/-1/-1 1/1/1 4//1\n");
    assert_int_equal(scene->vertices.count, 5);
    assert_ptr_equal(corner_of(scene, 1, 2), corner_of(scene, 2, 0));
    assert_uv(corner_of(scene, 0, 0), 0.25, 0.875);
    assert_uv(corner_of(scene, 1, 2), 1, 1);
    assert_near_point(vec3_from_floats(corner_of(scene, 1, 1)->normal), 0, 0, 1, 0);
}

TEST(smoothing_groups_make_normals_across_texture_seams)
{
    // A floor and a wall that meet along X, with the same group, different groups and none.
    g_autoptr(clv_scene) scene = read_text("smooth.obj", TRIANGLE_VERTICES
                                           "v 0 0 5\nvt 0 0\nvt 1 1\ns 1\nf 1/1 2 3\nf 1/2 4 2\n"
                                           "s 2\nf 1 4 2\ns off\nf 1 2 3\n");
    for (size_t face = 0; face < 2; face++) {
        assert_near_point(vec3_from_floats(corner_of(scene, face, 0)->normal), 0, sqrt(0.5),
                          sqrt(0.5), 1e-6);
    }
    assert_near_point(vec3_from_floats(corner_of(scene, 2, 0)->normal), 0, 1, 0, 1e-6);
    assert_near_point(vec3_from_floats(corner_of(scene, 3, 0)->normal), 0, 0, 0, 0);
}

TEST(vertex_colours_run_to_1_or_to_255)
{
    g_autoptr(clv_scene) unit = read_text("unit.obj", "v 0 0 0\nv 1 0 0 1 .2 0\nv 0 1 0\nf 1 2 3");
    assert_memory_equal(corner_of(unit, 0, 0)->color, "\xFF\xFF\xFF\xFF", 4);
    assert_memory_equal(corner_of(unit, 0, 1)->color, "\xFF\x33\x00\xFF", 4);
    assert_color(scene_material_of(unit, 0), 1, 1, 1);
    assert_blend(scene_material_of(unit, 0), BLEND_OPAQUE, 1, 0);

    g_autoptr(clv_scene) bytes =
        read_text("bytes.obj", "v 0 0 0 1 0 0\nv 1 0 0 16 32 64 128\nv 0 1 0 0 0 0\nf 1 2 3");
    assert_memory_equal(corner_of(bytes, 0, 0)->color, "\x01\x00\x00\xFF", 4);
    assert_memory_equal(corner_of(bytes, 0, 1)->color, "\x10\x20\x40\x80", 4);
    assert_blend(scene_material_of(bytes, 0), BLEND_ALPHA, 1, 0);
}

TEST(materials_take_colour_and_opacity)
{
    scratch_text("my looks.mtl", "newmtl Material #2\nKd .1 .2 .3\nd 0.3\nTr 0\n"
                                 "newmtl tr # comment\nKd 0.5\nTr 0.25\n"
                                 "newmtl unused\nmap_Kd absent.png\n");
    scratch_text("more.mtl", "newmtl water\nillum 7\nnewmtl old\nTr 1\n");
    g_autoptr(clv_scene) scene = read_text("looks.obj", TRIANGLE_VERTICES
                                           "usemtl Material #2\nf 1 2 3\nusemtl tr\nf 1 2 3\n"
                                           "usemtl water\nf 1 2 3\nusemtl old\nf 1 2 3\n"
                                           "usemtl typo\nf 1 2 3\nmtllib my looks.mtl more.mtl\n");
    assert_color(scene_material_of(scene, 0), 0.1, 0.2, 0.3);
    assert_blend(scene_material_of(scene, 0), BLEND_ALPHA, 0.3, 0);
    assert_color(scene_material_of(scene, 1), 0.5, 0.5, 0.5);
    assert_blend(scene_material_of(scene, 1), BLEND_ALPHA, 0.75, 0);
    assert_blend(scene_material_of(scene, 2), BLEND_ALPHA, 0.3, 0);
    assert_blend(scene_material_of(scene, 3), BLEND_OPAQUE, 1, 0);
    assert_color(scene_material_of(scene, 4), 0.8, 0.8, 0.8);
    assert_int_equal(scene->warnings.count, 2);
    assert_warning(scene, 0, WARNING_UNKNOWN_NAME, "\"Tr 1\"");
    assert_warning(scene, 1, WARNING_UNKNOWN_NAME, "material \"typo\" is not defined");
}

TEST(texture_options_move_the_coordinates)
{
    scratch_png("maps/2 walls.png", 1, "RGB\xFF");
    scratch_text("maps/a.mtl", "newmtl moved\nKd 0 0 0\n"
                               "map_Kd -bm 1 -s 2 4 1 -o .5 .25 -clamp on \"2 walls.png\"\n"
                               "newmtl still\nKd 1 .5 1\nmap_Kd 2 walls.png\n");
    g_autoptr(clv_scene) scene = read_text(
        "maps.obj", "mtllib maps\\a.mtl\n" TRIANGLE_VERTICES
                    "vt .5 .125\nusemtl moved\nf 1/1 2/1 3/1\nusemtl still\nf 1/1 2/1 3/1");
    assert_int_equal(scene->warnings.count, 0);
    assert_uv(corner_of(scene, 0, 0), 1.5, 0.25);
    assert_uv(corner_of(scene, 1, 0), 0.5, 0.875);
    assert_int_equal(scene_material_of(scene, 0)->wrap[1], WRAP_CLAMP);
    assert_color(scene_material_of(scene, 0), 1, 1, 1);
    assert_color(scene_material_of(scene, 1), 1, 0.5, 1);
}

TEST(what_cannot_be_drawn_is_a_warning)
{
    g_autoptr(clv_scene) scene =
        read_text("odd.obj", TRIANGLE_VERTICES "v nan 0 0\nf 1 2\nl 1 2\np 1\ncurv 0 1\n"
                                               "mtllib gone.mtl\nusemtl a\nf 1/9 2 3\nf 1 2 4\n");
    assert_int_equal(scene->polygons.count, 1);
    assert_int_equal(scene->warnings.count, 6);
    assert_warning(scene, 0, WARNING_BAD_GEOMETRY, "line 5: left out a face");
    assert_warning(scene, 1, WARNING_UNKNOWN_NAME, "\"curv\"");
    assert_warning(scene, 2, WARNING_MISSING_FILE, "\"gone.mtl\"");
    assert_warning(scene, 3, WARNING_BAD_GEOMETRY, "2 lines or points");
    assert_warning(scene, 4, WARNING_BAD_GEOMETRY, "texture coordinates");
    assert_warning(scene, 5, WARNING_BAD_GEOMETRY, "line 12");
}

TEST(a_stray_face_with_no_area_does_not_coarsen_the_tolerance)
{
    g_autoptr(clv_scene) clean = read_text("clean.obj", TRIANGLE_VERTICES "f 1 2 3");
    g_autoptr(clv_scene) stray =
        read_text("stray.obj", TRIANGLE_VERTICES "v 1e9 0 0\nf 1 2 4\nf 4 4 4\nf 1 2 3");
    assert_near(stray->tolerance, clean->tolerance, 0);
}

TEST(errors_give_line_and_column)
{
    scratch_text("comma.mtl", "newmtl a\nKd 0,5 0 0");
    const char *cases[][2] = {
        {"v 0 1,5 0", "line 1, column 5: \"1,5\" has a decimal comma"},
        {"\nv 0 1\nv 1 1 1", "line 2, column 6: expected a number, but the line ends"},
        {"v 0 1 2x", "line 1, column 7: expected a number, but found \"2x\""},
        {TRIANGLE_VERTICES "f 1 2 4", "line 4, column 7: a face uses vertex 4, but the file has 3"},
        {TRIANGLE_VERTICES "f 0 1 2", "line 4, column 3: \"0\" names no vertex"},
        {TRIANGLE_VERTICES "f 1 -4 2", "line 4, column 5: \"-4\" names no vertex"},
        {TRIANGLE_VERTICES "f 1 2.5 3", "line 4, column 5: \"2.5\" is not a corner"},
        {"mtllib comma.mtl", "bad.obj: comma.mtl: line 2, column 4: \"0,5\" has a decimal comma"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(scratch_text("bad.obj", cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_untidy_file_reads_as_a_clean_one),
        cmocka_unit_test(survey_coordinates_are_kept_whole_even_after_their_face),
        cmocka_unit_test(equal_corners_share_a_vertex),
        cmocka_unit_test(smoothing_groups_make_normals_across_texture_seams),
        cmocka_unit_test(vertex_colours_run_to_1_or_to_255),
        cmocka_unit_test(materials_take_colour_and_opacity),
        cmocka_unit_test(texture_options_move_the_coordinates),
        cmocka_unit_test(what_cannot_be_drawn_is_a_warning),
        cmocka_unit_test(a_stray_face_with_no_area_does_not_coarsen_the_tolerance),
        cmocka_unit_test(errors_give_line_and_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
