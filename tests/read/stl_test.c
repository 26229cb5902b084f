#include "read/reading.h"

TEST(stl_is_grey_and_flat)
{
    g_autoptr(clv_source) source =
        read_text("part.stl", "solid a\nfacet normal 1 0 0\nouter loop\nvertex 0 0 0\n"
                              "vertex 4 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n");
    assert_int_equal(source->up_axis, 2);
    assert_near(source->area, 2, 0);
    assert_near_point(vec3_from_floats(corner_of(source, 0, 0)->normal), 0, 0, 0, 0);
    assert_color(material_of(source, 0), 0.8, 0.8, 0.8);
}

TEST(text_keeps_survey_coordinates_and_every_solid)
{
    g_autoptr(clv_source) source = read_text(
        "two.stl", "SOLID north wall\nFACET NORMAL -1.#IND00 0 0\nOUTER LOOP\nVERTEX 0 5400000 0\n"
                   "VERTEX 1 5400000 0\nVERTEX 1 5400000.2 0\nVERTEX 0 5400000,2 0\nENDLOOP\n"
                   "ENDFACET\nENDSOLID north wall\nsolid b facet normal 0 0 1 outer loop "
                   "vertex 0 5400001 0 vertex 2 5400001 0 vertex 0 5400002 0 endloop endfacet "
                   "endsolid b");
    assert_near(source->area, 1.2, 1e-8);
    assert_int_equal(source->warnings.all.count, 0);
    assert_int_equal(source->parts.count, 2);
    assert_string_equal(source->parts.items[0].name, "north wall");
    assert_string_equal(source->parts.items[1].name, "b");
}

// Two facets, and then so many more bytes.
static const char *binary(const char *title, uint32_t count, const uint16_t attributes[2], int more)
{
    uint8_t file[200] = {0};
    const float facet[] = {0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0};
    g_strlcpy((char *)file, title, 80);
    memcpy(file + 80, &count, sizeof count);
    for (size_t i = 0; i < 2; i++) {
        memcpy(file + 84 + 50 * i, facet, sizeof facet);
        memcpy(file + 132 + 50 * i, &attributes[i], sizeof *attributes);
    }
    int size = 184 + more;
    return scratch_bytes("binary.stl", file, (size_t)size);
}

TEST(binary_is_told_from_text_whatever_its_title_and_its_end)
{
    const uint16_t none[2] = {0};
    for (int more = 0; more < 3; more++) {
        g_autoptr(clv_source) source = read_path(binary("solid part", 2, none, more));
        assert_near(source->area, 2, 0);
        assert_int_equal(source->warnings.all.count, 0);
    }
    g_autoptr(clv_source) uncounted = read_path(binary("", 0, none, 0));
    assert_near(uncounted->area, 2, 0);
    assert_warning(uncounted, 0, WARNING_ASSUMED, "header counts 0");
    assert_refused(binary("solid", 2, none, -1), CLV_ERROR_FORMAT, "cut short");
    assert_refused(binary("", UINT32_MAX, none, 0), CLV_ERROR_FORMAT, "cut short");
}

TEST(both_conventions_for_colour_are_followed)
{
    g_autoptr(clv_source) viscam = read_path(binary("", 2, (uint16_t[]){0x801F, 0}, 0));
    assert_vertex_color(viscam, 0, 0, 0x0000FFFF);
    assert_color(material_of(viscam, 1), 0.8, 0.8, 0.8);
    const char *title = "CCOLOR=\x10\x20\x30\xFF";
    g_autoptr(clv_source) magics = read_path(binary(title, 2, (uint16_t[]){0x001F, 0x8000}, 0));
    assert_vertex_color(magics, 0, 0, 0xFF0000FF);
    assert_vertex_color(magics, 1, 0, 0x102030FF);
    g_autoptr(clv_source) plain = read_path(binary(title, 2, (uint16_t[]){0, 0}, 0));
    assert_vertex_color(plain, 0, 0, 0x102030FF);
}

TEST(faults_in_text_are_named)
{
    assert_refused(scratch_text("bad.stl", "solid\nfacet\nvertex 0 0 0\nvertex 1 0\n"),
                   CLV_ERROR_FORMAT, "line 4, column 11: expected a number");
    assert_refused(scratch_text("bad.stl", "solid\nfacet\nvertex 0 0 0\nendfacet\n"),
                   CLV_ERROR_FORMAT, "only 1 of its three");
    assert_refused(scratch_text("bad.stl", "<html>"), CLV_ERROR_FORMAT, "no STL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stl_is_grey_and_flat),
        cmocka_unit_test(text_keeps_survey_coordinates_and_every_solid),
        cmocka_unit_test(binary_is_told_from_text_whatever_its_title_and_its_end),
        cmocka_unit_test(both_conventions_for_colour_are_followed),
        cmocka_unit_test(faults_in_text_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
