#include "read/quake.h"

// Every texture is missing here, and so is taken to be 64 texels square.
static void assert_texel(const brush_side *side, clv_vec3 point, double across, double down)
{
    assert_near(64 * (vec3_dot(side->uv[0].axis, point) + side->uv[0].offset), across, 1e-9);
    assert_near(64 * (vec3_dot(side->uv[1].axis, point) + side->uv[1].offset), down, 1e-9);
}

static void assert_is_the_cube(const clv_source *source)
{
    assert_int_equal(source->brushwork.brushes.count, 1);
    assert_int_equal(brush_of(source, 0)->side_count, 6);
    assert_near_point(source->bounds.min, 0, 0, 0, 1e-9);
    assert_near_point(source->bounds.max, 64, 64, 64, 1e-9);
}

TEST(a_map_gives_brushes_and_no_polygons)
{
    g_autoptr(clv_source) source = read_text("Cube.MAP", WORLD(CUBE("wall")));
    assert_is_the_cube(source);
    assert_string_equal(source->format, "map");
    assert_int_equal(source->up_axis, 2);
    assert_int_equal(source->mesh.polygons.count, 0);
    assert_int_equal(brush_of(source, 0)->line, 3);
    assert_near_point(side_of(source, 0, WEST)->plane.normal, -1, 0, 0, 0);
    assert_near(side_of(source, 0, TOP)->plane.offset, 64, 0);
    assert_false(source->start.given);
}

TEST(an_untidy_map_reads_as_a_clean_one)
{
    g_autoptr(clv_source) source =
        read_text("untidy.map",
                  "\xEF\xBB\xBF// Game: Quake\r\n; QuArK\r\n{\"ClassName\"\t\"worldspawn\" // {\r\n"
                  "\"message\" \"a // }\r\nnext \\\"line\\\"\"\r\n\"folder\" \"c:\\q\\\"\r\n\r\n"
                  "  {(0 0 0)(0 1 0)(0 0 1) WALL [0 1 0 0][0 0 -1 0] 0 1 1 \r"
                  "\t( 6.4e1 0 0 ) ( +64 0 1 ) ( 64. 1 0 ) \"wall\" 0 0 0 1 1 0 0 0 // flags\n"
                  "( 0 0 0 ) ( 0 0 1 )\n( 1 0 0 ) wall 0 0 0 1 1 -2147483648 0 2.5\n"
                  "( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 ) wall 0 0 0 1 1 ( 0 0 0 ) ( 1 0 0 ) "
                  "( 0 1 0 ) wall 0 0 0 1 1 2147483648\n"
                  "( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 ) wall 0 0 0 1 1}}");
    assert_is_the_cube(source);
    assert_int_equal(brush_of(source, 0)->line, 8);
    assert_int_equal(brush_of(source, 0)->role, BRUSH_STRUCTURAL);
    assert_int_equal(source->materials.count, 2);
}

TEST(a_texture_may_have_any_name)
{
    g_autoptr(clv_source) source = read_text(
        "names.map", WORLD(CUBE_SIDES("{" PLAIN, "{grate" PLAIN, "+0button" PLAIN, "123" PLAIN,
                                      "\"old wall\"" PLAIN, "*wäter" PLAIN)));
    const char *names[] = {"{", "{grate", "+0button", "123", "old wall", "*wäter"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(look_of(source, 0, i)->name, names[i]);
    }
}

TEST(standard_textures_follow_the_nearest_axis)
{
    g_autoptr(clv_source) source = read_text(
        "standard.map", WORLD(CUBE("a") CUBE_OF("a 5 7 90 2 -0.5") CUBE_OF("a 0 0 30 0 0")));
    clv_vec3 point = {10, 20, 30};
    for (size_t far = 0; far < 2; far++) {
        assert_texel(side_of(source, 0, WEST + far), point, 20, -30);
        assert_texel(side_of(source, 0, SOUTH + far), point, 10, -30);
        assert_texel(side_of(source, 0, BOTTOM + far), point, 10, -20);
    }
    assert_texel(side_of(source, 1, EAST), point, 30.0 / 2 + 5, 20 / -0.5 + 7);
    assert_texel(side_of(source, 1, TOP), point, 20.0 / 2 + 5, 10 / -0.5 + 7);
    assert_texel(side_of(source, 2, NORTH), point, 5 * sqrt(3) + 15, 5 - 15 * sqrt(3));
}

TEST(at_45_degrees_a_floor_wins_and_then_a_wall_along_x)
{
    g_autoptr(clv_source) source = read_text(
        "slopes.map",
        WORLD(CUBE_WITH_TOP("a" PLAIN, "a" PLAIN "\n( 1 64 32 ) ( 0 32 64 ) ( 0 64 32 ) a" PLAIN
                                       "\n( 64 32 0 ) ( 64 32 1 ) ( 32 64 0 ) a" PLAIN)));
    assert_near_point(source->bounds.min, 0, 0, 0, 1e-9);
    assert_texel(side_of(source, 0, 6), (clv_vec3){10, 20, 30}, 10, -20);
    assert_texel(side_of(source, 0, 7), (clv_vec3){10, 20, 30}, 20, -30);
}

TEST(valve_axes_are_scaled_but_not_turned_again)
{
    g_autoptr(clv_source) source = read_text(
        "valve.map", WORLD(CUBE_WITH_TOP("a [ 1 0 0 9 ] [ 1 0 0 9 ] 0 1 1",
                                         "a [ 0.6 0.8 0 3 ] [ 0 -1 1 4 ] 53 0.5 2 0 0 0")));
    assert_texel(side_of(source, 0, TOP), (clv_vec3){10, 20, 30}, 22 / 0.5 + 3, 10.0 / 2 + 4);
    assert_texel(side_of(source, 0, WEST), (clv_vec3){10, 20, 30}, 20, -30);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY,
                   "5 sides whose axes would smear it (the first: line 4)");
}

TEST(quark_places_a_texture_by_the_points_of_its_side)
{
    g_autoptr(clv_source) source =
        read_text("quark.map", WORLD(CUBE_WITH_TOP("a" PLAIN " //TX2", "a" PLAIN " 0 0 0 //TX1")));
    assert_texel(side_of(source, 0, TOP), (clv_vec3){1, 2, 64}, 128, -256);
    assert_texel(side_of(source, 0, EAST), (clv_vec3){64, 1, 2}, 256, -128);
}

TEST(a_mistake_is_given_with_its_line_and_column)
{
    const char *cases[][2] = {
        {"Version 2", "line 1, column 1: expected \"{\" to start an entity, but found \"Version\""},
        {"{\n\"a\" \"b\n\"c\" \"d\"\n}", "line 2, column 5: this quote is never closed"},
        {"{\n\"a\"\n\"c\" \"d\"\n}", "line 2, column 4: the key \"a\" has no value"},
        {"{\n\"a\" \"b\"\n", "line 3, column 1: expected a key in quotes"},
        {"{{\n( 0 0,5 0 )", "line 2, column 5: \"0,5\" has a decimal comma"},
        {"{{\n( 0 nan 0 )", "line 2, column 5: expected a finite number"},
        {"{{\n( 0 0 0 0 )", "line 2, column 9: expected \")\", but found \"0\""},
        {"{{\n( 0 0", "line 2, column 6: expected a number, but the file ends"},
        {"{{\nwall 0 0", "line 2, column 1: expected \"(\" to start a side"},
        {"{{\npatchDef3 { (", "line 2, column 14: expected \"}\", but the file ends"},
        {WORLD(CUBE_OF("a 0 0 0 1")), "line 5, column 1: expected a number, but found \"(\""},
        {WORLD(CUBE_OF("a" PLAIN " 0 1,5")), "line 4, column 45: \"1,5\" has a decimal comma"},
        {WORLD(""), "the file has no faces to draw"},
        {"// nothing", "the file has no faces to draw"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(scratch_text("bad.map", cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
}

TEST(a_map_cut_short_anywhere_is_refused)
{
    const char *whole =
        WORLD(KEY("a", "\\") CUBE_OF("\"a\" [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 1 1 //TX1"));
    for (size_t length = 1; length < strlen(whole) - 1; length++) {
        g_autofree char *part = g_strndup(whole, length);
        assert_refused(scratch_text("short.map", part), CLV_ERROR_FORMAT, "column");
    }
}

TEST(degenerate_sides_and_brushes_are_warnings)
{
    g_autoptr(clv_source) source = read_text(
        "degenerate.map",
        WORLD(
            CUBE_WITH_TOP("skip" PLAIN, "skip" PLAIN "\n( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) skip" PLAIN)
                CUBE_WITH_TOP("skip" PLAIN,
                              "skip" PLAIN "\n( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) skip" PLAIN) "{\n}\n"));
    assert_is_the_cube(source);
    assert_warning(source, 0, WARNING_BAD_GEOMETRY, "line 10: left out a side");
    assert_warning(source, 1, WARNING_BAD_GEOMETRY, "line 12: left out a brush that has no volume");
    assert_warning(source, 2, WARNING_BAD_GEOMETRY, "line 21: left out a brush");
}

TEST(unknown_blocks_are_skipped_with_one_warning)
{
    g_autoptr(clv_source) source = read_text(
        "blocks.map",
        WORLD("{\npatchDef3\n{\n{grate\n( ( 0 0 ) )\n}\n}\n" CUBE("skip") "{ brushDef3 { } }"));
    assert_is_the_cube(source);
    assert_int_equal(source->warnings.all.count, 1);
    assert_warning(source, 0, WARNING_UNKNOWN_NAME,
                   "2 blocks of a kind that is not read (the first: \"patchDef3\" on line 4)");
}

TEST(the_view_starts_at_the_players_eyes)
{
#define DEATHMATCH                                                                                 \
    ENTITY("info_player_deathmatch", KEY("origin", "8 0 0") KEY("angles", "30 180 0"))
    g_autoptr(clv_source) single = read_text(
        "single.map", WORLD(CUBE("a")) DEATHMATCH ENTITY(
                          "info_player_start", KEY("origin", "1 -2 24") KEY("angle", "90")));
    assert_true(single->start.given);
    assert_near_point(single->start.eye, 1, -2, 46, 0);
    assert_near_point(single->start.target, 1, 254, 46, 1e-9);
    g_autoptr(clv_source) match = read_text("match.map", WORLD(CUBE("a")) DEATHMATCH);
    assert_near_point(match->start.target, 8 - 128 * sqrt(3), 0, 22 - 128, 1e-9);
}

TEST(a_place_that_is_not_three_numbers_is_a_warning)
{
    g_autoptr(clv_source) source =
        read_text("comma.map", WORLD(CUBE("skip")) ENTITY("light", KEY("origin", "8,5 16 32"))
                                   ENTITY("light", KEY("origin", " 8.5  16 32 ")));
    assert_int_equal(source->warnings.all.count, 2);
    assert_warning(source, 0, WARNING_ASSUMED, "line 14, column 11: \"8,5\" has a decimal comma");
    assert_warning(source, 1, WARNING_BAD_GEOMETRY,
                   "line 12: left out an entity whose origin \"8,5 16 32\" is not three numbers");
    assert_int_equal(source->brushwork.seeds.count, 1);
    assert_near_point(source->brushwork.seeds.items[0].position, 8.5, 16, 32, 0);
}

TEST(too_many_textures_or_wads_are_refused)
{
    g_autoptr(GString) text = g_string_new("{{\n");
    for (int i = 0; i <= 16384; i++) {
        g_string_append_printf(text, "( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) t%d" PLAIN "\n", i);
    }
    assert_refused(scratch_text("many.map", text->str), CLV_ERROR_LIMIT,
                   "more than 16384 textures");
    g_autofree char *wads = g_strnfill(256, ';');
    g_string_printf(text, WORLD(KEY("wad", "%s") CUBE("a")), wads);
    assert_refused(scratch_text("many.map", text->str), CLV_ERROR_LIMIT, "more than 256 WADs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_gives_brushes_and_no_polygons),
        cmocka_unit_test(an_untidy_map_reads_as_a_clean_one),
        cmocka_unit_test(a_texture_may_have_any_name),
        cmocka_unit_test(standard_textures_follow_the_nearest_axis),
        cmocka_unit_test(at_45_degrees_a_floor_wins_and_then_a_wall_along_x),
        cmocka_unit_test(valve_axes_are_scaled_but_not_turned_again),
        cmocka_unit_test(quark_places_a_texture_by_the_points_of_its_side),
        cmocka_unit_test(a_mistake_is_given_with_its_line_and_column),
        cmocka_unit_test(a_map_cut_short_anywhere_is_refused),
        cmocka_unit_test(degenerate_sides_and_brushes_are_warnings),
        cmocka_unit_test(unknown_blocks_are_skipped_with_one_warning),
        cmocka_unit_test(the_view_starts_at_the_players_eyes),
        cmocka_unit_test(a_place_that_is_not_three_numbers_is_a_warning),
        cmocka_unit_test(too_many_textures_or_wads_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
