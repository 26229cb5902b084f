// The "terrain" of a level file.
#include "base/input_limits.h"
#include "read/reading.h"
#include "source/terrain_tiles.h"

static const char *level_with(const char *members)
{
    g_autofree char *text = g_strdup_printf("{\"cleave\": 1, \"terrain\": {%s}}", members);
    return scratch_text("land.level.json", g_strdelimit(text, "'", '"'));
}

TEST(a_3_by_3_map_has_9_tiles_and_20_nodes_of_which_the_last_row_only_lights)
{
    g_autoptr(clv_source) source = read_path(
        level_with("'heights': [[0,0,0,0], [0,4,0,0], [0,0,0,0], [1,1,1,1], [90,90,90,91]],"
                   "'tiles': [[0,1,2], [3,4,0], [1,2,3]], 'tile_size': 32, 'height_scale': 2"));
    const terrain *ground = source->terrains.items;
    assert_int_equal(ground->tile_count, 9);
    assert_int_equal((ground->rows + 2) * (ground->columns + 1), 20);
    assert_near_point(source->bounds.min, 0, -96, 0, 0);
    assert_near_point(source->bounds.max, 96, 0, 8, 0);
    assert_near(terrain_south_drop(ground, 3, 3, 1), -180, 0);
    assert_int_equal(terrain_tile(ground, 1, 1, 1), 4);
    assert_int_equal(source->warnings.all.count, 0);
}

TEST(without_the_extra_row_the_last_slope_continues)
{
    const char *levels[] = {"'heights': [[0,0], [3,5]], 'tiles': [[0]]",
                            "'heights': [[0,0], [3,5]]"};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        g_autoptr(clv_source) source = read_path(level_with(levels[i]));
        assert_int_equal(source->terrains.items->tile_count, 1);
        assert_near(terrain_south_drop(source->terrains.items, 1, 0, 1), -3, 0);
        assert_near(terrain_south_drop(source->terrains.items, 1, 1, 1), -5, 0);
    }
}

TEST(null_is_a_void_or_a_hole)
{
    g_autoptr(clv_source) source =
        read_path(level_with("'heights': [[null,5,6,7], [5,5,5,5]], 'tiles': [[0,null,0]]"));
    assert_int_equal(source->terrains.items->tile_count, 1);
    assert_near(source->bounds.min.z, 5, 0);
}

TEST(faults_name_their_place)
{
    scratch_png("two.png", 2, "\1\1\1\xff\2\2\2\xff");
    scratch_bytes("odd.r16", "123456", 6);
    const char *cases[][2] = {
        {"'heights': [[0,0,0], [0,0,0], [0,0]]",
         "terrain.heights[2]: this row has 2 values, but the first has 3"},
        {"'heights': [[0,0,0], [0,0,0], [0,0,0]], 'tiles': [[0,0], [0]]",
         "terrain.tiles[1]: this row"},
        {"'heights': [[0,0,0], [0,0,0]], 'tiles': [[1,2]], 'atlas': 'two.png', 'tile_pixels': 1",
         "terrain.tiles[0][1]: tile 2 is beyond the atlas, whose tiles are 0 to 1"},
        {"'heights': [[0,0], [0,0]], 'tiles': [[0,0]]",
         "terrain.tiles: 1 rows of 2 tiles take 2 or 3 rows of 3 heights, but there are 2 rows of "
         "2"},
        {"'heights': [[0,0], [0,0]], 'tiles': [[-1]]", "terrain.tiles[0][0]: expected a whole"},
        {"'heights': [[0,0], [0,'a']]", "terrain.heights[1][1]: expected a height"},
        {"'heights': [[0,0], [0,0]], 'atlas': 'two.png'",
         "terrain.tile_pixels: the atlas of 2 x 1"},
        {"'heights': [[0,0], [0,0]], 'tile_size': 0", "terrain.tile_size"},
        {"'heights': [[0,0]]", "terrain.heights"},
        {"'heights': 'odd.r16'", "terrain.heights: odd.r16: the file's 6 bytes"},
        {"'heights': [[0,null], [0,0]]", "every tile of the terrain is a hole"},
        {"'tiles': [[0]]", "heights"},
        {"'heights': [[0,0], [0,0]], 'light_direction': 'up'", "terrain.light_direction: expected"},
        {"'heights': [[0,0], [0,0]], 'light_direction': [0,0,-1]", "an x or a y"},
        {"'heights': [[0,0], [0,0]], 'sun': {'direction': [1,0,1]}", "downward"},
        {"'heights': [[0,0], [0,0]], 'sun': {'elevation': 0}", "terrain.sun.elevation"},
        {"'heights': [[0,0], [0,0]], 'sky': 'blue'", "terrain.sky"},
        {"'heights': [[0,0], [0,0]], 'drape': 'odd.r16'", "terrain.drape: odd.r16: it is not"},
        {"'heights': [[0,0], [0,0]], 'splat': {'map': 'two.png', 'textures': [1,2,3,4,5]}",
         "at most 4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(level_with(cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
    assert_refused(level_with("'heights': 'gone.png'"), CLV_ERROR_FILE,
                   "terrain.heights: gone.png");
}

TEST(a_missing_atlas_is_a_warning)
{
    g_autoptr(clv_source) source =
        read_path(level_with("'heights': [[0,0], [0,0]], 'tiles': [[70]], 'atlas': 'gone.png'"));
    assert_warning(source, 0, WARNING_MISSING_TEXTURE, "gone.png");
    assert_true(terrain_tile(source->terrains.items, 0, 0, 1) <
                terrain_atlas_count(source, source->terrains.items));
}

TEST(an_included_terrain_is_moved_and_scaled_but_not_turned)
{
    level_with("'heights': [[0,0], [0,4]], 'light_range': 8");
    g_autoptr(clv_source) source =
        read_text("outer.json", "{\"objects\": [{\"file\": \"land.level.json\", \"scale\": [2, 3, "
                                "5], \"translate\": [1, 1, 1]}]}");
    assert_near_point(source->bounds.min, 1, -2, 1, 0);
    assert_near_point(source->bounds.max, 3, 1, 21, 0);
    assert_near(source->terrains.items->light_range, 40, 0);
    assert_refused(scratch_text("outer.json",
                                "{\"objects\": [{\"file\": \"land.level.json\", \"rotate\": 30}]}"),
                   CLV_ERROR_FORMAT, "not turned");

    g_autoptr(GString) many = g_string_new("{\"objects\": [{\"file\": \"land.level.json\"}");
    for (unsigned i = 0; i < LIMIT_TERRAINS; i++) {
        g_string_append(many, ", {\"file\": \"land.level.json\"}");
    }
    assert_refused(scratch_text("outer.json", g_string_append(many, "]}")->str), CLV_ERROR_LIMIT,
                   "more than 256 terrains");
}

static const uint8_t *color_of_tile(const clv_source *source, uint32_t column)
{
    const image *atlas = &source->images.items[source->terrains.items->atlas];
    size_t side = (size_t)source->terrains.items->tile_pixels, across = (size_t)atlas->width / side;
    size_t cell = terrain_tile(source->terrains.items, 0, column, 1);
    return atlas->pixels + 4 * side * (cell / across * (size_t)atlas->width + cell % across);
}

TEST(chosen_tiles_run_from_water_through_sand_grass_and_rock_to_snow)
{
    g_autoptr(clv_source) source = read_path(
        level_with("'heights': [[0,0,4,4,20,20,20,20,100,100], [0,0,4,4,20,20,0,0,100,100]]"));
    const uint8_t *water = color_of_tile(source, 0), *sand = color_of_tile(source, 2),
                  *grass = color_of_tile(source, 4), *rock = color_of_tile(source, 6),
                  *snow = color_of_tile(source, 8);
    assert_true(water[2] > water[1] && water[1] > water[0]);
    assert_true(sand[0] > sand[1] && sand[1] > sand[2] + 30);
    assert_true(grass[1] > grass[0] + 25 && grass[1] > grass[2] + 25);
    assert_true(abs(rock[1] - rock[0]) < 10 && rock[1] < 110);
    assert_true(snow[0] > 200 && snow[1] > 200 && snow[2] > 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_3_by_3_map_has_9_tiles_and_20_nodes_of_which_the_last_row_only_lights),
        cmocka_unit_test(without_the_extra_row_the_last_slope_continues),
        cmocka_unit_test(null_is_a_void_or_a_hole),
        cmocka_unit_test(faults_name_their_place),
        cmocka_unit_test(a_missing_atlas_is_a_warning),
        cmocka_unit_test(an_included_terrain_is_moved_and_scaled_but_not_turned),
        cmocka_unit_test(chosen_tiles_run_from_water_through_sand_grass_and_rock_to_snow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
