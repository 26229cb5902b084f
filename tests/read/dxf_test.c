#include "read/reading.h"

// In these, a blank stands for the end of a line.
#define SECTION(name, records) "0 SECTION 2 " name " " records "0 ENDSEC "
#define BLOCK(name, records) "0 BLOCK 2 " name " " records "0 ENDBLK "
#define TRIANGLE(groups) "0 3DFACE " groups "10 0 20 0 11 2 21 0 12 0 22 1 13 0 23 1 "
#define POINT(x, y, z) "0 VERTEX 70 192 10 " #x " 20 " #y " 30 " #z " "

static const char *drawing(const char *before, const char *entities)
{
    g_autofree char *text =
        g_strdup_printf("%s" SECTION("ENTITIES", "%s") "0 EOF ", before, entities);
    return scratch_text("drawing.dxf", g_strdelimit(text, " ", '\n'));
}

TEST(dxf_is_opaque_with_z_up)
{
    g_autoptr(clv_source) source =
        read_text("face.dxf", "0\nSECTION\n2\nENTITIES\n0\n3DFACE\n8\n0\n10\n0\n20\n0\n30\n0\n"
                              "11\n2\n21\n0\n31\n0\n12\n0\n22\n3\n32\n4\n0\nENDSEC\n0\nEOF\n");
    assert_int_equal(source->up_axis, 2);
    assert_near_point(source->bounds.max, 2, 3, 4, 0);
    assert_blend(material_of(source, 0), CLV_BLEND_OPAQUE, 1, 0);
}

TEST(survey_walls_keep_their_volume)
{
    g_autoptr(clv_source) source = read_path(drawing(
        "", "0 SOLID 39 3 10 500000 20 5400000 11 500010 21 5400000 12 500000 22 5400000.2 "
            "13 500010 23 5400000.2 "
            "0 SOLID 39 -3 10 500000 20 5400007.8 11 500010 21 5400007.8 12 500000 22 5400008 "
            "13 500010 23 5400008 "));
    assert_near(signed_volume(source), 12, 1e-6);
}

TEST(each_kind_of_entity_has_its_area)
{
    const struct {
        const char *records;
        double area;
    } cases[] = {
        {"0 POLYLINE 70 64 " POINT(0, 0, 0) POINT(3, 0, 0) POINT(3, 2, 0)
             POINT(0, 2, 0) "0 VERTEX 70 128 71 1 72 -2 73 3 74 -4 0 VERTEX 70 128 71 1 72 2 73 3 "
                            "74 0 0 SEQEND ",
         9},
        {"0 POLYLINE 70 16 71 2 72 3 " POINT(0, 0, 0) POINT(3, 0, 0) POINT(3, 4, 0) POINT(0, 0, 1)
             POINT(3, 0, 1) POINT(3, 4, 1) "0 SEQEND ",
         7},
        {"0 POLYLINE 70 48 71 2 72 3 " POINT(0, 0, 0) POINT(3, 0, 0) POINT(3, 4, 0) POINT(0, 0, 1)
             POINT(3, 0, 1) POINT(3, 4, 1) "0 SEQEND ",
         12},
        {"0 MESH 91 0 92 4 10 0 20 0 30 0 10 3 20 0 30 0 10 3 20 2 30 0 10 0 20 2 30 0 "
         "93 9 90 4 90 0 90 1 90 2 90 3 90 3 90 0 90 1 90 2 94 1 90 0 90 1 95 0 90 0 ",
         9},
        {"0 LINE 39 2 10 0 20 0 11 3 21 4 ", 10},
        {"0 LWPOLYLINE 39 2 70 1 10 0 20 0 10 3 20 0 10 3 20 4 ", 24},
        {"0 POLYLINE 39 2 " POINT(0, 0, 0) POINT(3, 0, 0) POINT(3, 4, 0) "0 SEQEND ", 14},
        {"0 CIRCLE 39 1 10 5 20 5 40 1 ", 72 * sin(radians(5))},
        {"0 ARC 39 1 10 5 20 5 40 1 50 350 51 70 ", 16 * sin(radians(5))},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_path(drawing("", cases[i].records));
        assert_near(source->area, cases[i].area, 1e-9);
        assert_int_equal(source->warnings.all.count, 0);
    }
    // A positive bulge turns left, so this half circle lies to the right of its chord.
    g_autoptr(clv_source) bulging =
        read_path(drawing("", "0 LWPOLYLINE 38 5 39 1 10 0 20 0 42 1 10 2 20 0 "));
    assert_near_point(bulging->bounds.min, 0, -1, 5, 1e-9);
    assert_near_point(bulging->bounds.max, 2, 0, 6, 1e-9);
}

TEST(blocks_are_scaled_turned_nested_repeated_and_mirrored)
{
    const char *blocks = SECTION("BLOCKS", BLOCK("inner 10 2 20 0", TRIANGLE("")) BLOCK(
                                               "outer 10 0 20 1", "0 INSERT 2 INNER 10 5 20 0 "));
    g_autoptr(clv_source) turned =
        read_path(drawing(blocks, "0 INSERT 2 inner 10 100 20 0 30 7 41 3 42 2 50 90 "));
    assert_near_point(corner_of(turned, 0, 0)->position, 100, -6, 7, 1e-9);
    assert_near_point(corner_of(turned, 0, 2)->position, 98, -6, 7, 1e-9);
    g_autoptr(clv_source) grid =
        read_path(drawing(blocks, "0 INSERT 2 outer 41 2 70 3 71 2 44 10 45 20 "));
    assert_int_equal(grid->mesh.polygons.count, 6);
    assert_near_point(grid->bounds.min, 6, -1, 0, 0);
    assert_near_point(grid->bounds.max, 30, 20, 0, 0);
    // Seen from below, an entity's X runs the other way.
    g_autoptr(clv_source) below = read_path(drawing(blocks, "0 INSERT 2 inner 10 9 30 1 230 -1 "));
    assert_near_point(corner_of(below, 0, 0)->position, -7, 0, -1, 0);
    g_autoptr(clv_source) mirrored = read_path(drawing(blocks, "0 INSERT 2 inner 41 -1 "));
    assert_near_point(facing_of(mirrored, 0), 0, 0, 1, 0);
}

TEST(colours_come_from_the_entity_its_layer_or_its_block)
{
    const char *before =
        SECTION("TABLES", "0 LAYER 2 Glass 62 5 1001 AcCmTransparency 1071 33554496 "
                          "0 LAYER 2 off 62 -1 0 LAYER 2 cold 70 1 ")
            SECTION("BLOCKS", BLOCK("b", TRIANGLE("8 0 ") TRIANGLE("8 glass 62 0 440 33554687 ")));
    g_autoptr(clv_source) source = read_path(drawing(
        before, TRIANGLE("8 a 62 2 ") TRIANGLE("8 GLASS ") TRIANGLE("8 a 62 21 ")
                    TRIANGLE("8 a 62 1 420 66051 ") TRIANGLE("8 a ")
                        TRIANGLE("8 off ") "0 INSERT 2 b 8 glass 62 1 0 INSERT 2 b 8 cold "));
    const uint32_t colors[] = {0xFFFF00FF, 0xFF9F7FFF, 0x010203FF, 0x999999FF,
                               0x0000FF40, 0x0000FF40, 0xFF0000FF};
    assert_int_equal(source->mesh.polygons.count, COUNT_OF(colors));
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        assert_vertex_color(source, i, 0, colors[i]);
    }
    assert_int_equal(material_of(source, 4)->blend, CLV_BLEND_ALPHA);
    assert_string_equal(source->parts.items[1].name, "Glass");
    assert_int_equal(source->parts.items[1].range.polygon_count, 3);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "off or frozen (3)");
}

TEST(what_is_placed_and_not_read_is_named_once)
{
    g_autoptr(clv_source) source = read_path(
        drawing(SECTION("BLOCKS", BLOCK("used", "0 3DSOLID ") BLOCK("unused", "0 HATCH ")),
                TRIANGLE("") TRIANGLE("67 1 ") "0 INSERT 2 used 0 INSERT 2 used 0 INSERT 2 lost "
                                               "0 LINE 11 1 "));
    assert_int_equal(source->mesh.polygons.count, 1);
    assert_int_equal(source->warnings.all.count, 3);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "3DSOLID entities, which are ACIS");
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "(2)");
    assert_warning(source, 1, WARNING_BAD_GEOMETRY, "lines, curves and points (1)");
    assert_warning(source, 2, WARNING_BAD_GEOMETRY, "\"LOST\"");
}

TEST(binary_files_have_codes_of_one_byte_or_two)
{
    const struct {
        uint16_t code;
        const void *value;
        size_t size;
    } groups[] = {
        {0, "SECTION", 8},      {2, "ENTITIES", 9},    {0, "3DFACE", 7},
        {62, &(int16_t){3}, 2}, {10, &(double){0}, 8}, {11, &(double){0.2}, 8},
        {22, &(double){10}, 8}, {0, "EOF", 4},
    };
    for (gssize width = 1; width <= 2; width++) {
        g_autoptr(GString) file = g_string_new_len("AutoCAD Binary DXF\r\n\x1A", 22);
        for (size_t i = 0; i < COUNT_OF(groups); i++) {
            g_string_append_len(file, (const char *)&groups[i].code, width);
            g_string_append_len(file, groups[i].value, (gssize)groups[i].size);
        }
        g_autoptr(clv_source) source = read_path(scratch_bytes("binary.dxf", file->str, file->len));
        assert_near(source->area, 1, 1e-15);
        assert_vertex_color(source, 0, 0, 0x00FF00FF);
        assert_int_equal(source->warnings.all.count, 0);
    }
}

TEST(faults_and_endless_blocks_are_refused)
{
    assert_refused(drawing("", "0 3DFACE 10 east "), CLV_ERROR_FORMAT, "line 8, column 1");
    assert_refused(drawing("", "0 POLYLINE 70 64 0 VERTEX 71 1 "), CLV_ERROR_FORMAT,
                   "line 5: the file is damaged");
    assert_refused(drawing(SECTION("BLOCKS", BLOCK("a", "0 INSERT 2 a ")), "0 INSERT 2 a "),
                   CLV_ERROR_FORMAT, "inside itself");
    assert_refused(drawing("", "0 INSERT 2 a 70 30000 71 30000 44 1 45 1 "), CLV_ERROR_LIMIT,
                   "200000000 corners");
    g_autoptr(GString) chain = g_string_new(NULL);
    for (int i = 0; i < 300; i++) {
        g_string_append_printf(chain, BLOCK("%d", "0 INSERT 2 %d "), i, i + 1);
    }
    assert_refused(drawing(chain->str, "0 INSERT 2 0 "), CLV_ERROR_LIMIT, "256 deep");
}

// The count and the area are those that ezdxf 0.18 gives.
TEST(a_real_drawing_keeps_the_faces_with_hidden_edges)
{
    g_autoptr(clv_source) source = read_path(assimp_model_path("DXF/issue_2229.dxf"));
    assert_int_equal(source->mesh.polygons.count, 1290);
    assert_near(source->area, 1641300.119, 1e-2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dxf_is_opaque_with_z_up),
        cmocka_unit_test(survey_walls_keep_their_volume),
        cmocka_unit_test(each_kind_of_entity_has_its_area),
        cmocka_unit_test(blocks_are_scaled_turned_nested_repeated_and_mirrored),
        cmocka_unit_test(colours_come_from_the_entity_its_layer_or_its_block),
        cmocka_unit_test(what_is_placed_and_not_read_is_named_once),
        cmocka_unit_test(binary_files_have_codes_of_one_byte_or_two),
        cmocka_unit_test(faults_and_endless_blocks_are_refused),
        cmocka_unit_test(a_real_drawing_keeps_the_faces_with_hidden_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
