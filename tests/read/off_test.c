#include "read/reading.h"

#define SQUARE "0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

TEST(each_spelling_of_the_header_gives_the_same_square)
{
    const char *texts[] = {
        "OFF\n4 1 4\n" SQUARE "4 0 1 2 3\n",
        "# a\nOFF 4 1\n# b\n" SQUARE "4 0 1 2 3 # c",
        "OFF4 1 0\n" SQUARE "4 0 1 2 3\n",
        "4 1 0\n" SQUARE "4 0 1 2 3\n",
        "4OFF\n4 1 0\n0 0 0 1\n2 0 0 2\n3 3 0 3\n0 1 0 1\n4 0 1 2 3\n",
        "nOFF\n2\n4 1 0\n0 0\n1 0\n1 1\n0 1\n4 0 1 2 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        g_autoptr(clv_source) source = read_text("square.off", texts[i]);
        assert_near(source->area, 1, 0);
        assert_int_equal(source->warnings.all.count, 0);
        assert_color(material_of(source, 0), 0.6, 0.6, 0.6);
    }
}

TEST(a_face_of_ten_corners_in_survey_coordinates_stays_whole)
{
    g_autoptr(GString) text = g_string_new("OFF\n10 1 0\n");
    for (int i = 0; i < 10; i++) {
        g_string_append_printf(text, "%.8f %.8f 0\n", 500000 + cos(i * PI / 5) / 10,
                               5400000 + sin(i * PI / 5) / 10);
    }
    g_autoptr(clv_source) source =
        read_text("ten.off", g_string_append(text, "10 0 1 2 3 4 5 6 7 8 9\n")->str);
    assert_near(source->area, 5 * sin(PI / 5) / 100, 1e-8);
}

TEST(faces_have_colours_in_whole_numbers_or_in_fractions)
{
    g_autoptr(clv_source) source =
        read_text("faces.off", "OFF\n4 4 0\n" SQUARE
                               "3 0 1 2 255 51 0\n3 0 2 3 0 0.2 1 0.4\n3 0 1 3\n3 1 2 3 7\n");
    assert_vertex_color(source, 0, 0, 0xFF3300FF);
    assert_vertex_color(source, 1, 0, 0x0033FF66);
    assert_color(material_of(source, 0), 1, 1, 1);
    assert_color(material_of(source, 2), 0.6, 0.6, 0.6);
    assert_warning(source, 0, WARNING_UNKNOWN_NAME, "colour map");
}

TEST(a_vertex_has_its_normal_then_its_colour_then_its_texture_point)
{
    g_autoptr(clv_source) source =
        read_text("all.off", "STCNOFF\n3 1 0\n0 0 0 0 3 4 10 20 30 255 0.5 0.25\n"
                             "1 0 0 0 0 1 0 0 0 255 0 0\n0 1 0 0 0 1 0 0 0 255 0 0\n3 0 1 2\n");
    assert_near_point(vec3_from_floats(corner_of(source, 0, 0)->normal), 0, 0.6, 0.8, 1e-6);
    assert_vertex_color(source, 0, 0, 0x0A141EFF);
    assert_uv(corner_of(source, 0, 0), 0.5, 0.75);
}

TEST(faults_are_named)
{
    const char *cases[][2] = {
        {"OFF\n4 1 0\n" SQUARE "3 0 1 4\n", "line 7: the file is damaged: a face uses vertex 4"},
        {"OFF\n4 2 0\n" SQUARE "3 0 1 2\n", "cut short"},
        {"OFF\n4 1 0\n" SQUARE "40000 0 1 2\n", "32768"},
        {"OFF BINARY\n", "binary OFF"},
        {"ply\n", "keyword OFF"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(scratch_text("bad.off", cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spelling_of_the_header_gives_the_same_square),
        cmocka_unit_test(a_face_of_ten_corners_in_survey_coordinates_stays_whole),
        cmocka_unit_test(faces_have_colours_in_whole_numbers_or_in_fractions),
        cmocka_unit_test(a_vertex_has_its_normal_then_its_colour_then_its_texture_point),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
