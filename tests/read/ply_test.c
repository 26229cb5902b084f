#include "base/input_limits.h"
#include "read/reading.h"

#define START "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define RGB "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define INDICES "property list uchar int vertex_indices\n"
#define SQUARE "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

TEST(ply_keeps_quads_and_colours)
{
    g_autoptr(clv_source) source = read_text(
        "quad.PLY",
        "\xEF\xBB\xBFply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
        "property float z\nproperty uchar red\nproperty uchar green\n"
        "property uchar blue\nelement face 1\nproperty list uchar int vertex_indices\n"
        "end_header\n0 0 0 1 2 3\n2 0 0 0 0 0\n2 1 0 0 0 0\n0 1 0 0 0 0\n4 0 1 2 3\n");
    assert_int_equal(source->up_axis, 2);
    assert_int_equal(source->mesh.polygons.items[0].corner_count, 4);
    assert_memory_equal(corner_of(source, 0, 0)->color, "\x01\x02\x03\xFF", 4);
    assert_color(material_of(source, 0), 1, 1, 1);
    assert_true(material_of(source, 0)->two_sided);
}

TEST(faces_keep_their_colours_and_their_alpha)
{
    g_autoptr(clv_source) source =
        read_text("faces.ply", START "element vertex 4\n" XYZ "element face 2\n" INDICES RGB
                                     "property uchar alpha\n" SQUARE
                                     "3 0 1 2 255 0 0 255\n3 0 2 3 0 255 0 64\n");
    for (size_t i = 0; i < 3; i++) {
        assert_vertex_color(source, 0, i, 0xFF0000FF);
        assert_vertex_color(source, 1, i, 0x00FF0040);
    }
    assert_int_equal(material_of(source, 0)->blend, CLV_BLEND_OPAQUE);
    assert_int_equal(material_of(source, 1)->blend, CLV_BLEND_ALPHA);
}

TEST(colours_take_the_scale_that_their_values_show)
{
    const struct {
        const char *type, *values;
        uint32_t rgba;
    } cases[] = {
        {"float", "1 0.2 0 0", 0xFF3300FF},  {"float", "255 51 0 1", 0xFF3300FF},
        {"int", "255 51 0 255", 0xFF3300FF}, {"ushort", "65535 13107 0 65535", 0xFF3300FF},
        {"uchar", "1 0 0 0", 0x010000FF},    {"double", "0 0 1 0.4", 0x0000FF66},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *type = cases[i].type, *values = cases[i].values;
        g_autofree char *text = g_strdup_printf(
            START "element vertex 3\n" XYZ "property %s diffuse_red\nproperty %s diffuse_green\n"
                  "property %s diffuse_blue\nproperty %s alpha\nelement face 1\n" INDICES
                  "end_header\n0 0 0 %s\n1 0 0 %s\n0 1 0 %s\n3 0 1 2\n",
            type, type, type, type, values, values, values);
        g_autoptr(clv_source) source = read_text("scale.ply", text);
        assert_vertex_color(source, 0, 0, cases[i].rgba);
    }
}

static void append(GString *file, const void *value, size_t size, bool big_endian)
{
    for (size_t i = 0; i < size; i++) {
        g_string_append_c(file, ((const char *)value)[big_endian ? size - 1 - i : i]);
    }
}

// Two walls of 10 x 0.2 x 3, where floats are half a metre apart. The faces come first.
static const char *survey_walls(const char *encoding, const char *line_end)
{
    g_autoptr(GString) file = g_string_new(NULL);
    g_string_printf(file,
                    "ply\nformat %s 1.0\nelement face 12\n" INDICES "element vertex 48\n"
                    "property double x\nproperty double y\nproperty double z\nend_header\n",
                    encoding);
    g_string_replace(file, "\n", line_end, 0);
    bool is_text = *encoding == 'a', big_endian = strstr(encoding, "big") != NULL;
    clv_vec3 points[48];
    for (unsigned i = 0; i < 12; i++) {
        clv_vec3 low = {500000, i < 6 ? 5400000 : 5400007.8, 300};
        box_side((clv_box){low, vec3_add(low, (clv_vec3){10, 0.2, 3})}, i % 6, points + 4UL * i);
        g_string_append(file, is_text ? "4" : "\4");
        for (int32_t k = 4 * (int32_t)i; k < 4 * (int32_t)i + 4; k++) {
            is_text ? g_string_append_printf(file, k % 4 == 3 ? " %d\n" : " %d", k)
                    : append(file, &k, sizeof k, big_endian);
        }
    }
    for (size_t i = 0; i < 3 * COUNT_OF(points); i++) {
        double value = vec3_along(points[i / 3], (int)(i % 3));
        is_text ? g_string_append_printf(file, i % 3 == 2 ? "%.1f\n" : "%.1f ", value)
                : append(file, &value, sizeof value, big_endian);
    }
    return scratch_bytes("walls.ply", file->str, file->len);
}

TEST(survey_coordinates_stay_exact_in_each_encoding)
{
    const char *encodings[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    const char *line_ends[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < 9; i++) {
        g_autoptr(clv_source) source = read_path(survey_walls(encodings[i % 3], line_ends[i / 3]));
        assert_near(signed_volume(source), 12, 1e-6);
        assert_int_equal(source->warnings.all.count, 0);
    }
}

TEST(strips_give_all_their_triangles_facing_one_way)
{
    g_autoptr(clv_source) source =
        read_text("strips.ply",
                  START "element vertex 4\n" XYZ "element tristrips 1\n"
                        "property list int int vertex_indices\n" SQUARE "9 0 1 3 2 -1 0 1 2 2\n");
    assert_int_equal(source->mesh.polygons.count, 3);
    assert_int_equal(source->warnings.all.count, 0);
    for (size_t i = 0; i < 3; i++) {
        assert_near_point(facing_of(source, i), 0, 0, 1, 0);
    }
}

TEST(each_face_has_its_own_texture_and_corners)
{
    scratch_png("a b.png", 1, "\xFF\0\0\xFF");
    scratch_png("c.png", 1, "\0\xFF\0\xFF");
    g_autoptr(clv_source) source =
        read_text("seams.ply", START
                  "comment TextureFile a b.png\ncomment TextureFile c.png\nelement vertex 4\n" XYZ
                  "element face 2\n" INDICES "property list uchar float texcoord\n"
                  "property int texnumber\n" SQUARE "3 0 1 2 6 0.25 0 1 0 1 1 0\n"
                  "3 0 2 3 6 0.5 0.25 1 1 0 1 1\n");
    assert_uv(corner_of(source, 0, 0), 0.25, 1);
    assert_uv(corner_of(source, 1, 0), 0.5, 0.75);
    assert_int_equal(image_of(source, 0)->pixels[0], 255);
    assert_int_equal(image_of(source, 1)->pixels[1], 255);
}

TEST(faces_choose_among_the_materials)
{
    g_autoptr(clv_source) source =
        read_text("materials.ply",
                  START "element vertex 4\n" XYZ "element face 1\n" INDICES
                        "property int material_index\nelement material 2\n" RGB
                        "property float opacity\n" SQUARE "3 0 1 2 1\n255 0 0 1\n0 0 255 0.5\n");
    assert_color(material_of(source, 0), 0, 0, 1);
    assert_blend(material_of(source, 0), CLV_BLEND_ALPHA, 0.5, 0);
}

TEST(what_the_header_does_not_describe_is_named)
{
    g_autoptr(clv_source) source = read_text(
        "more.ply", START "element vertex 4\n" XYZ "element face 1\n" INDICES
                          "element edge 1\nproperty int vertex1\nproperty int vertex2\n" SQUARE
                          "3 0 1 2 9\n0 1\n3 0 2 3\n");
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "line 17: left out values");
    assert_warning(source, 1, WARNING_BAD_GEOMETRY, "more than its header counts");
    assert_warning(source, 2, WARNING_BAD_GEOMETRY, "1 line or point");
}

TEST(faults_are_named)
{
    const char *cases[][2] = {
        {"solid\n", "no PLY"},
        {START "element\xC2\xA0vertex 4\n", "line 3, column 8: the header has a no-break space"},
        {START "element vertex 4\nproperty real x\n", "line 4, column 10: expected a type"},
        {START "element vertex 4\n" XYZ "element face 1\n" INDICES SQUARE "3 0 1 4\n",
         "line 14: the file is damaged: a face uses vertex 4"},
        {START "element vertex 4\n" XYZ "element face 1\n" INDICES SQUARE "3 0 1\n", "line 14"},
        {START "element vertex 4\n" XYZ "element face 1\nproperty list uchar int corners\n" SQUARE,
         "vertex_indices"},
        {START "element vertex 4000000000\n" XYZ SQUARE, "cut short"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(scratch_text("bad.ply", cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
    g_autoptr(GString) text = g_string_new(START);
    for (unsigned i = 0; i < LIMIT_PLY_HEADER_LINES; i++) {
        g_string_append(text, "element a 1\n");
    }
    assert_refused(scratch_text("long.ply", text->str), CLV_ERROR_LIMIT, "4096 lines");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ply_keeps_quads_and_colours),
        cmocka_unit_test(faces_keep_their_colours_and_their_alpha),
        cmocka_unit_test(colours_take_the_scale_that_their_values_show),
        cmocka_unit_test(survey_coordinates_stay_exact_in_each_encoding),
        cmocka_unit_test(strips_give_all_their_triangles_facing_one_way),
        cmocka_unit_test(each_face_has_its_own_texture_and_corners),
        cmocka_unit_test(faces_choose_among_the_materials),
        cmocka_unit_test(what_the_header_does_not_describe_is_named),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
