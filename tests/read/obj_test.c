#include "read/reading.h"

TEST(an_untidy_file_reads_as_a_clean_one)
{
    g_autoptr(clv_source) source =
        read_text("untidy.obj", "\xEF\xBB\xBFv 0 0 0 1\r\n\t v\t+2e0 0. -0 # east\r\n\r\n"
                                "v 2 \\\r\n .3E1 0#north\r\no thing\r\nv 0 3 0  \r\n"
                                "f -4 2 \\\r\n -2 4");
    assert_int_equal(source->warnings.all.count, 0);
    assert_int_equal(source->up_axis, 1);
    assert_int_equal(source->mesh.polygons.count, 1);
    assert_int_equal(source->mesh.polygons.items[0].corner_count, 4);
    assert_int_equal(source->mesh.polygons.items[0].line, 8);
    assert_near_point(corner_of(source, 0, 2)->position, 2, 3, 0, 0);
    assert_near(source->area, 6, 0);
    assert_true(material_of(source, 0)->two_sided);
}

TEST(survey_coordinates_are_kept_whole_even_after_their_face)
{
    g_autoptr(clv_source) source =
        read_text("survey.obj",
                  "f 1 2 3\nv 4512345.678 1 5412345.001\nv 4512346 1 5412345\nv 4512346 2 5412345");
    assert_near_point(corner_of(source, 0, 0)->position, 4512345.678, 1, 5412345.001, 0);
}

TEST(equal_corners_share_a_vertex)
{
    g_autoptr(clv_source) source =
        read_text("shared.obj", TRIANGLE_VERTICES "v 1 1 0\nvt .25 .125\nvt 1\nvn 0 0 2\n"
                                                  "f 1/1/1 2/1/1 3/1/1\nf 2/1/1 4//1 3/2/1\n"
                                                  "f 3/-1/-1 1/1/1 4//1\n");
    assert_int_equal(source->mesh.vertices.count, 5);
    assert_ptr_equal(corner_of(source, 1, 2), corner_of(source, 2, 0));
    assert_uv(corner_of(source, 0, 0), 0.25, 0.875);
    assert_uv(corner_of(source, 1, 2), 1, 1);
    assert_near_point(vec3_from_floats(corner_of(source, 1, 1)->normal), 0, 0, 1, 0);
}

TEST(smoothing_groups_make_normals_across_texture_seams)
{
    // A floor and a wall that meet along X, with the same group, different groups and none.
    g_autoptr(clv_source) source = read_text("smooth.obj", TRIANGLE_VERTICES
                                             "v 0 0 5\nvt 0 0\nvt 1 1\ns 1\nf 1/1 2 3\nf 1/2 4 2\n"
                                             "s 2\nf 1 4 2\ns off\nf 1 2 3\n");
    for (size_t face = 0; face < 2; face++) {
        assert_near_point(vec3_from_floats(corner_of(source, face, 0)->normal), 0, sqrt(0.5),
                          sqrt(0.5), 1e-6);
    }
    assert_near_point(vec3_from_floats(corner_of(source, 2, 0)->normal), 0, 1, 0, 1e-6);
    assert_near_point(vec3_from_floats(corner_of(source, 3, 0)->normal), 0, 0, 0, 0);
}

TEST(vertex_colours_run_to_1_or_to_255)
{
    g_autoptr(clv_source) unit = read_text("unit.obj", "v 0 0 0\nv 1 0 0 1 .2 0\nv 0 1 0\nf 1 2 3");
    assert_memory_equal(corner_of(unit, 0, 0)->color, "\xFF\xFF\xFF\xFF", 4);
    assert_memory_equal(corner_of(unit, 0, 1)->color, "\xFF\x33\x00\xFF", 4);
    assert_color(material_of(unit, 0), 1, 1, 1);
    assert_blend(material_of(unit, 0), CLV_BLEND_OPAQUE, 1, 0);

    g_autoptr(clv_source) bytes =
        read_text("bytes.obj", "v 0 0 0 1 0 0\nv 1 0 0 16 32 64 128\nv 0 1 0 0 0 0\nf 1 2 3");
    assert_memory_equal(corner_of(bytes, 0, 0)->color, "\x01\x00\x00\xFF", 4);
    assert_memory_equal(corner_of(bytes, 0, 1)->color, "\x10\x20\x40\x80", 4);
    assert_blend(material_of(bytes, 0), CLV_BLEND_ALPHA, 1, 0);
}

TEST(materials_take_colour_and_opacity)
{
    scratch_text("my looks.mtl", "newmtl Material #2\nKd .1 .2 .3\nd 0.3\nTr 0\n"
                                 "newmtl tr # comment\nKd 0.5\nTr 0.25\n"
                                 "newmtl unused\nmap_Kd absent.png\n");
    scratch_text("more.mtl", "newmtl water\nillum 7\nnewmtl old\nTr 1\n");
    g_autoptr(clv_source) source = read_text(
        "looks.obj", TRIANGLE_VERTICES "usemtl Material #2\nf 1 2 3\nusemtl tr\nf 1 2 3\n"
                                       "usemtl water\nf 1 2 3\nusemtl old\nf 1 2 3\n"
                                       "usemtl typo\nf 1 2 3\nmtllib my looks.mtl more.mtl\n");
    assert_color(material_of(source, 0), 0.1, 0.2, 0.3);
    assert_blend(material_of(source, 0), CLV_BLEND_ALPHA, 0.3, 0);
    assert_color(material_of(source, 1), 0.5, 0.5, 0.5);
    assert_blend(material_of(source, 1), CLV_BLEND_ALPHA, 0.75, 0);
    assert_blend(material_of(source, 2), CLV_BLEND_ALPHA, 0.3, 0);
    assert_blend(material_of(source, 3), CLV_BLEND_OPAQUE, 1, 0);
    assert_color(material_of(source, 4), 0.8, 0.8, 0.8);
    assert_int_equal(source->warnings.all.count, 3);
    assert_warning(source, 0, WARNING_UNKNOWN_NAME, "refraction");
    assert_warning(source, 1, WARNING_UNKNOWN_NAME, "\"Tr 1\"");
    assert_warning(source, 2, WARNING_UNKNOWN_NAME, "material \"typo\" is not defined");
}

TEST(texture_options_move_the_coordinates)
{
    scratch_png("maps/2 walls.png", 1, "RGB\xFF");
    scratch_text("maps/a.mtl", "newmtl moved\nKd 0 0 0\n"
                               "map_Kd -bm 1 -s 2 4 1 -o .5 .25 -clamp on \"2 walls.png\"\n"
                               "newmtl still\nKd 1 .5 1\nmap_Kd 2 walls.png\n");
    g_autoptr(clv_source) source = read_text(
        "maps.obj", "mtllib maps\\a.mtl\n" TRIANGLE_VERTICES
                    "vt .5 .125\nusemtl moved\nf 1/1 2/1 3/1\nusemtl still\nf 1/1 2/1 3/1");
    assert_int_equal(source->warnings.all.count, 0);
    assert_uv(corner_of(source, 0, 0), 1.5, 0.25);
    assert_uv(corner_of(source, 1, 0), 0.5, 0.875);
    assert_int_equal(material_of(source, 0)->wrap[1], CLV_WRAP_CLAMP);
    assert_color(material_of(source, 0), 1, 1, 1);
    assert_color(material_of(source, 1), 1, 0.5, 1);
}

TEST(what_cannot_be_drawn_is_a_warning)
{
    g_autoptr(clv_source) source =
        read_text("odd.obj", TRIANGLE_VERTICES "v nan 0 0\nf 1 2\nl 1 2\np 1\ncurv 0 1\n"
                                               "mtllib gone.mtl\nusemtl a\nf 1/9 2 3\nf 1 2 4\n");
    assert_int_equal(source->mesh.polygons.count, 1);
    assert_int_equal(source->warnings.all.count, 6);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "line 5: left out a face");
    assert_warning(source, 1, WARNING_UNKNOWN_NAME, "\"curv\"");
    assert_warning(source, 2, WARNING_MISSING_FILE, "\"gone.mtl\"");
    assert_warning(source, 3, WARNING_BAD_GEOMETRY, "2 lines or points");
    assert_warning(source, 4, WARNING_BAD_GEOMETRY, "texture coordinates");
    assert_warning(source, 5, WARNING_BAD_GEOMETRY, "line 12");
}

// Two materials with the same statements, each on a face, and more statements in the OBJ file.
static clv_source *read_with(const char *material_text, const char *model_text)
{
    scratch_png("a.png", 1, "RGB\xFF");
    scratch_png("b.png", 1, "BGR\xFF");
    g_autofree char *library =
        g_strdup_printf("newmtl one\n%s\nnewmtl two\n%s\n", material_text, material_text);
    scratch_text("both.mtl", library);
    g_autofree char *model = g_strconcat("mtllib both.mtl\n" TRIANGLE_VERTICES "vt 0 0\n"
                                         "usemtl one\nf 1/1 2/1 3/1\nusemtl two\nf 1/1 2/1 3/1\n",
                                         model_text, NULL);
    return read_text("both.obj", model);
}

TEST(each_kind_of_loss_gets_one_warning_that_names_it)
{
    const char *cases[][3] = {
        {"Kd spectral tin.rfl", "", "\"Kd spectral\""},
        {"Kd xyz .2 .3 .4", "", "\"Kd xyz\""},
        {"Kd 255 128 0", "", "outside 0 to 1"},
        {"d 50", "", "outside 0 to 1"},
        {"d -halo 0.5", "", "\"d -halo\""},
        {"illum 6\nd 1", "", "refraction"},
        {"Tf 0 1 0\nillum 4", "", "\"Tf\""},
        {"illum 10", "", "\"illum 10\""},
        {"map_Ka a.png", "", "\"map_Ka\""},
        {"map_Ks a.png", "", "\"map_Ks\""},
        {"map_Ke -s 2 2 a.png", "", "\"map_Ke\""},
        {"bump -bm 2 a.png", "", "\"bump\""},
        {"disp a.png", "", "\"disp\""},
        {"decal a.png", "", "\"decal\""},
        {"refl -type cube_top a.png\nrefl -type cube_left b.png", "", "\"refl\""},
        {"mapKd a.png", "", "\"mapKd\""},
        {"map_Kd -mm 0 2 a.png", "", "\"map_Kd -mm\""},
        {"map_Kd -t 0 1 a.png", "", "\"map_Kd -t\""},
        {"map_Kd -cc on a.png", "", "\"map_Kd -cc\""},
        {"map_d -imfchan r a.png", "", "\"map_d -imfchan\""},
        {"map_Kd a.png\nmap_d -s 2 2 b.png", "", "of \"map_d\""},
        {"newmtl one\nKd 1 0 0", "", "\"one\" is defined in different ways"},
        {"map_Kd a.png", "f 1 2 3\nusemtl one\nf 1 2 3", "no \"vt\""},
        {"", "vt nan 0", "not finite"},
        {"", "usemap wood", "\"usemap\""},
        {"", "c_interp on", "\"c_interp\""},
        {"", "call other.obj", "\"call\""},
        {"", "cstype bezier\ndeg 3 3\nsurf 0 1 0 1 1 2 3\nparm u 0 1\nend", "free-form"},
        {"", "#MRGB ffff0000ff00ff00\n#MRGB ff0000ff", "vertex colours"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_with(cases[i][0], cases[i][1]);
        require(source->warnings.all.count == 1, "%s%s gives %zu warnings", cases[i][0],
                cases[i][1], source->warnings.all.count);
        assert_contains(source->warnings.all.items[0].message, cases[i][2]);
    }
    g_autoptr(clv_source) unchosen =
        read_text("unchosen.obj", "mtllib both.mtl\n" TRIANGLE_VERTICES "f 1 2 3");
    assert_warning(unchosen, 0, WARNING_UNKNOWN_NAME, "no \"usemtl\"");
}

TEST(what_exporters_write_by_default_gets_no_warning)
{
    const char *cases[][2] = {
        {"Ns 250\nKa 1 1 1\nKd .8 .8 .8\nKs .5 .5 .5\nKe 0 0 0\nNi 1.45\nd 1\nillum 2", "s off"},
        {"illum 4\nKd .5 .5 .5\nKa 0 0 0\nTf 1.00 1.00 1.00\nNi 1", "g default"},
        {"d .5\nTr .5\nTf .5 .5 .5\nillum 2\nmap_Ka a.png\nmap_Kd a.png\nbump", "usemap off"},
        {"map_Kd -mm 0 1 -t 0 0 0 -cc off -blendu on a.png\nmap_d -imfchan m b.png", "# MRGB"},
        {"Ks 0,5\nnewmtl unused\nbump a.png", "mtllib ./both.mtl\nlod 5\nbevel off"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_with(cases[i][0], cases[i][1]);
        require(source->warnings.all.count == 0, "%s", source->warnings.all.items[0].message);
        assert_false(material_of(source, 0)->unlit);
    }
}

TEST(illumination_model_0_is_unlit)
{
    g_autoptr(clv_source) source = read_with("illum 0\nKd 0 1 0", "");
    assert_true(material_of(source, 0)->unlit);
}

TEST(a_stray_face_with_no_area_does_not_coarsen_the_tolerance)
{
    g_autoptr(clv_source) clean = read_text("clean.obj", TRIANGLE_VERTICES "f 1 2 3");
    g_autoptr(clv_source) stray =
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

TEST(specular_and_emission_make_a_material_physical)
{
    g_autoptr(clv_source) matte = read_with("Ks 0 0 0\nKe 0 0 0\nNs 10", "");
    assert_false(material_of(matte, 0)->physical);
    g_autoptr(clv_source) plastic = read_with("Ks 0.5\nNs 30\nillum 2\nd 0.25", "");
    const clv_material *material = material_of(plastic, 0);
    assert_true(material->physical && material->is_clear);
    assert_near(material->specular[1], 0.04, 1e-7);
    assert_near(material->roughness, 0.5, 1e-7);
    assert_near(material->transmission, 0.75, 0);
    g_autoptr(clv_source) mirror = read_with("Kd 0\nKs 0.9 0.5 0.25\nillum 5", "");
    assert_near_point(vec3_from_floats(material_of(mirror, 0)->specular), 0.9, 0.5, 0.25, 1e-7);
    g_autoptr(clv_source) lamp = read_with("Ke 0 0.5 4\nPm 1\nPr 0.25", "");
    material = material_of(lamp, 0);
    assert_true(material->metallic == 1 && material->roughness == 0.25F &&
                material->stage_count == 1);
    assert_near_point(vec3_from_floats(lamp->stages.items[material->first_stage].color), 0, 0.214,
                      4, 1e-3);
    g_autoptr(clv_source) sign = read_with("map_Ke a.png", "");
    assert_string_equal(sign->images.items[sign->stages.items[0].texture].name, "a.png");
    assert_near(sign->stages.items[0].color[2], 1, 0);
    assert_int_equal(lamp->warnings.all.count + mirror->warnings.all.count, 0);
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
        cmocka_unit_test(each_kind_of_loss_gets_one_warning_that_names_it),
        cmocka_unit_test(what_exporters_write_by_default_gets_no_warning),
        cmocka_unit_test(illumination_model_0_is_unlit),
        cmocka_unit_test(a_stray_face_with_no_area_does_not_coarsen_the_tolerance),
        cmocka_unit_test(errors_give_line_and_column),
        cmocka_unit_test(specular_and_emission_make_a_material_physical),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
