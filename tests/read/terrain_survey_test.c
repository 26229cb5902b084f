// Where a terrain lies on the Earth: survey coordinates, mosaics, drapes, and objects on the
// ground.
#include "draw/terrain_colors.h"
#include "read/reading.h"
#include "source/terrain_survey.h"
#include "support/program.h"

// One plane for every grid, so that any resampling has a known result.
static double plane_at(double east, double north)
{
    return 0.1 * (east - 1000) + 0.3 * (north - 5000);
}

// `west` and `south` are the middle of the south-west cell.
static const char *grid_of(const char *name, double west, double south, int side, double cell)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "ncols %d\nnrows %d\nxllcenter %.10g\nyllcorner %.10g\ncellsize %g\n",
                    side, side, west, south - cell / 2, cell);
    for (int row = side; row-- > 0;) {
        for (int column = 0; column < side; column++) {
            g_string_append_printf(text, "%.9g%c",
                                   plane_at(west + column * cell, south + row * cell),
                                   column + 1 < side ? ' ' : '\n');
        }
    }
    return scratch_text(name, text->str);
}

static const char *level_of(const char *members)
{
    g_autofree char *text = g_strdup_printf("{'cleave': 1, %s}", members);
    return scratch_quoted("land.level.json", text);
}

// NaN over a hole.
static double surveyed_height(const clv_source *source, double east, double north)
{
    clv_vec3 point, surveyed;
    assert_true(source_from_survey(source, (clv_vec3){east, north, 0}, &point));
    point.z = source_ground_at(source, point);
    assert_true(source_to_survey(source, point, &surveyed));
    assert_near(surveyed.x, east, 1e-8);
    assert_near(surveyed.y, north, 1e-8);
    return surveyed.z;
}

TEST(survey_coordinates_follow_a_terrain_that_is_moved_and_scaled)
{
    grid_of("a.asc", 1000, 5000, 5, 10);
    g_autoptr(clv_source) source = read_path(
        level_of("'objects': [{'file': 'a.asc', 'scale': [2, 3, 4], 'translate': [7, 8, 9]}]"));
    clv_vec3 point;
    assert_true(source_from_survey(source, (clv_vec3){1010, 5020, 5}, &point));
    assert_near_point(point, 7 + 2 * 10, 8 - 3 * 20, 9 + 4 * 5, 1e-9);
    assert_near(surveyed_height(source, 1013, 5027), plane_at(1013, 5027), 1e-5);
    g_autoptr(clv_source) nowhere = read_path(level_of("'terrain': {'heights': [[0,0], [0,0]]}"));
    assert_false(source_to_survey(nowhere, point, &point));
}

TEST(the_commands_take_and_give_survey_coordinates_also_from_a_clv)
{
    succeeded(run_cleave("compile", grid_of("a.asc", 1000, 5000, 5, 10), "-o", "a.clv"));
    outcome asked = succeeded(run_program("from-survey 1010 5020 5\nto-survey 10 -20 5\n",
                                          (const char *[]){"query", "a.clv", NULL}));
    assert_contains(asked.out, "[10.0, -20.0, 5.0]}\n{\"point\": [1010.0, 5020.0, 5.0]");
    succeeded(run_cleave("render", "a.clv", "-o", "a.png", "--size", "40x30", "--eye", "0,-40,30",
                         "--target", "20,-20,8"));
    succeeded(run_cleave("render", "a.clv", "-o", "b.png", "--size", "40x30", "--survey", "--eye",
                         "1000,5000,30", "--target", "1020,5020,8"));
    png_picture plain = load_png(scratch_path("a.png"));
    assert_in_range(pixels_of(plain, 0x1c2028), 1, 900);
    assert_int_equal(wrong_pixels(plain, load_png(scratch_path("b.png"))), 0);
    outcome refused = run_cleave("render", level_of("'terrain': {'heights': [[0,0], [0,0]]}"), "-o",
                                 "a.png", "--survey");
    assert_contains(refused.err, "says where it lies");
}

TEST(everest_is_where_the_atlas_has_it)
{
    g_autoptr(clv_source) source = read_path(corpus_path("terrain/srtm/N27E086.hgt"));
    // As gdallocationinfo gives it.
    assert_near(surveyed_height(source, 86.925, 27 + 1186 / 1200.0), 8840, 0.01);
}

TEST(files_join_with_no_gap_whatever_their_cell_size)
{
    grid_of("sw.asc", 1000, 5000, 4, 10);
    grid_of("se.asc", 1040, 5000, 4, 10);
    grid_of("nw.asc", 997.5, 5037.5, 8, 5);
    g_autoptr(clv_source) pair =
        read_path(level_of("'terrain': {'heights': ['se.asc', 'sw.asc']}"));
    assert_int_equal(pair->terrains.items->tile_count, 7 * 3);
    assert_near(surveyed_height(pair, 1035, 5012), plane_at(1035, 5012), 1e-5);
    g_autoptr(clv_source) three =
        read_path(level_of("'terrain': {'heights': ['sw.asc', 'se.asc', 'nw.asc']}"));
    assert_near(three->terrains.items->scale.x, 5, 1e-12);
    for (int north = 5003; north < 5072; north++) {
        // Between two files the outer half cells are level.
        assert_near(surveyed_height(three, 1011, north), plane_at(1011, north),
                    north > 5027 && north < 5038 ? 0.76 : 1e-5);
    }
    assert_true(isnan(surveyed_height(three, 1060, 5060)));
}

static void save_srtm(const char *name, uint8_t height)
{
    uint8_t bytes[18];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = i % 2 ? height : 0;
    }
    scratch_bytes(name, bytes, sizeof bytes);
}

static clv_source *read_with_neighbours(const char *name)
{
    clv_source *source;
    require_ok(source = read_source(scratch_path(name),
                                    &(read_options){.terrain.has_neighbours = true}, &error));
    return source;
}

TEST(neighbours_are_found_across_the_180th_meridian_and_among_web_tiles)
{
    save_srtm("srtm/N59E179.hgt", 10);
    save_srtm("srtm/N60W180.hgt", 20);
    save_srtm("srtm/N59E177.hgt", 30);
    scratch_text("srtm/N60E179.hgt", "damaged");
    g_autoptr(clv_source) source = read_with_neighbours("srtm/N59E179.hgt");
    assert_int_equal(source->terrains.items->columns, 4);
    assert_near(surveyed_height(source, 179.2, 59.2), 10, 1e-9);
    assert_near(surveyed_height(source, 180.7, 60.7), 20, 1e-9);
    // A degree of longitude is 55,800 m at 60 degrees.
    assert_near(source->terrains.items->scale.x, 55800 / 2.0, 1);
    g_autoptr(clv_source) alone = read_with_neighbours("srtm/N59E177.hgt");
    assert_warning(alone, 0, WARNING_ASSUMED, "no file of the same kind");

    const char *tiles[] = {"3/4/3.png", "3/5/3.png", "3/7/3.png"};
    for (size_t i = 0; i < COUNT_OF(tiles); i++) {
        assert_true(
            stbi_write_png(scratch_path(tiles[i]), 2, 2, 3, "\x80\5\0\x80\5\0\x80\5\0\x80\5\0", 0));
    }
    g_autoptr(clv_source) web = read_with_neighbours(tiles[0]);
    assert_int_equal(web->terrains.items->tile_count, 3);
    assert_near(web->terrains.items->survey.first[0], 40075016.686 / 32, 0.01);
}

TEST(files_that_cannot_join_are_refused)
{
    grid_of("a.asc", 1000, 5000, 4, 10);
    grid_of("far.asc", 1e6, 5000, 4, 10);
    save_srtm("N01E001.hgt", 1);
    scratch_bytes("flat.r8", "1234", 4);
    assert_refused(level_of("'terrain': {'heights': ['a.asc', 'far.asc']}"), CLV_ERROR_LIMIT,
                   "far.asc: with it the landscape is 99904 x 4");
    const char *cases[][2] = {
        {"'terrain': {'heights': ['a.asc', 'N01E001.hgt']}", "coordinate system"},
        {"'terrain': {'heights': ['a.asc', 'flat.r8']}", "flat.r8: it does not say"},
        {"'terrain': {'heights': ['a.asc', 3]}", "heights[1]: expected the name"},
        {"'objects': [{'sphere': {}, 'survey': [1, 2]}]", "survey: no terrain"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(level_of(cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
}

// Red is 4 times the column, and green 4 times the row.
static void save_ramps(const char *name)
{
    uint8_t pixels[64 * 64][3] = {0};
    for (int i = 0; i < 64 * 64; i++) {
        pixels[i][0] = (uint8_t)(4 * (i % 64));
        pixels[i][1] = (uint8_t)(4 * (i / 64));
    }
    assert_true(stbi_write_png(scratch_path(name), 64, 64, 3, pixels, 0));
}

// The column and the row of those ramps at a place, or a z of 1 where there is no drape.
static clv_vec3 pixel_draped_at(const clv_source *source, double east, double north)
{
    const terrain *ground = source->terrains.items;
    clv_vec3 point;
    assert_true(source_from_survey(source, (clv_vec3){east, north, 0}, &point));
    return vec3_scale(terrain_dressed(source, ground, NULL, (clv_vec3){0, 0, 4 / 255.0},
                                      terrain_grid_point(ground, point), 0),
                      255 / 4.0);
}

TEST(a_drape_lies_where_its_world_file_says)
{
    grid_of("a.asc", 1000, 5000, 11, 10);
    save_ramps("photo.png");
    const char *level = level_of("'terrain': {'heights': 'a.asc', 'drape': 'photo.png'}");
    g_autoptr(clv_source) stretched = read_path(level);
    assert_near_point(pixel_draped_at(stretched, 1025, 5050), 15.5, 31.5, 0, 1e-6);
    // Turned: a column is (0.8, 0.6) on, and a row (0.6, -0.8).
    scratch_text("photo.pgw", "0.8\n0.6\n0.6\n-0.8\n1010\n5060\n");
    g_autoptr(clv_source) turned = read_path(level);
    assert_near_point(pixel_draped_at(turned, 1010 + 8 + 12, 5060 + 6 - 16), 10, 20, 0, 1e-6);
    assert_near_point(pixel_draped_at(turned, 1005, 5060), 0, 0, 1, 1e-6);
    scratch_text("photo.pgw", "1\n0\n0\n-1\n9000\n5060\n");
    g_autoptr(clv_source) missed = read_path(level);
    assert_warning(missed, 0, WARNING_ASSUMED, "misses the terrain");
    assert_false(missed->terrains.items->dress.drape.is_given);
}

TEST(a_drape_in_another_coordinate_system_is_projected)
{
    save_srtm("N60E010.hgt", 5);
    save_ramps("web.png");
    scratch_quoted(
        "web.png.aux.xml",
        "<PAMDataset><SRS>PROJCS['m',GEOGCS['WGS 84',DATUM['WGS_1984',SPHEROID['WGS "
        "84',6378137,0]],"
        "PRIMEM['Greenwich',0],UNIT['degree',0.0174532925199433]],PROJECTION['Mercator_1SP'],"
        "UNIT['metre',1]]</SRS><GeoTransform>1100000,2000,0,8640000,0,-4000</GeoTransform></"
        "PAMDataset>");
    g_autoptr(clv_source) source =
        read_path(level_of("'terrain': {'heights': 'N60E010.hgt', 'drape': 'web.png'}"));
    for (int i = 1; i < 10; i++) {
        double longitude = 10 + 0.1 * i, latitude = 61 - 0.1 * i;
        double x = 6378137 * radians(longitude), y = 6378137 * asinh(tan(radians(latitude)));
        assert_near_point(pixel_draped_at(source, longitude, latitude), (x - 1100000) / 2000 - 0.5,
                          (8640000 - y) / 4000 - 0.5, 0, 0.2);
    }
}

static clv_box box_of_object(const char *object)
{
    g_autofree char *members = g_strdup_printf(
        "'terrain': {'heights': 'a.asc', 'height_scale': 2, 'origin': [0, 40, 1]}, 'objects': [%s]",
        object);
    g_autoptr(clv_source) source = read_path(level_of(members));
    clv_box box = box_empty();
    for (size_t i = 0; i < source->mesh.vertices.count; i++) {
        box = box_with_point(box, source->mesh.vertices.items[i].position);
    }
    return box;
}

TEST(objects_and_the_camera_stand_on_the_ground)
{
    // The ground's z is 1 + 0.2 x + 0.6 y.
    grid_of("a.asc", 1000, 5000, 5, 10);
    clv_box box =
        box_of_object("{'box': {'min': [10, 20, 0], 'max': [15, 25, 3]}, 'on_ground': true}");
    assert_near_point(box.min, 10, 20, 15, 1e-5);
    box = box_of_object(
        "{'walls': [[30, 30], [5, 10]], 'top': 2, 'translate': [5, 0, 1], 'on_ground': true}");
    assert_near(box.min.z, 9 + 1, 1e-5);
    box = box_of_object("{'sphere': {}, 'translate': [10, 10, 1], 'on_ground': true}");
    assert_near_point(box_centre(box), 10, 10, 10, 1e-5);
    assert_near_point(box_centre(box_of_object("{'sphere': {}, 'survey': [1010, 5020]}")), 10, 20,
                      15, 1e-5);
    assert_near_point(box_centre(box_of_object("{'sphere': {}, 'survey': [1010, 5020, 50]}")), 10,
                      20, 101, 1e-5);
    g_autoptr(clv_source) source =
        read_path(level_of("'camera': {'eye': [1010, 5020, 2], 'target': [1020, 5020, 0], "
                           "'survey': true, 'on_ground': true},"
                           "'objects': [{'file': 'a.asc'}, {'sphere': {}, 'translate': [-5, 0, 0], "
                           "'on_ground': true}]"));
    assert_near_point(source->start.eye, 10, -20, 9, 1e-5);
    assert_warning(source, 0, WARNING_UNKNOWN_NAME, "objects[1].on_ground");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(survey_coordinates_follow_a_terrain_that_is_moved_and_scaled),
        cmocka_unit_test(the_commands_take_and_give_survey_coordinates_also_from_a_clv),
        cmocka_unit_test(everest_is_where_the_atlas_has_it),
        cmocka_unit_test(files_join_with_no_gap_whatever_their_cell_size),
        cmocka_unit_test(neighbours_are_found_across_the_180th_meridian_and_among_web_tiles),
        cmocka_unit_test(files_that_cannot_join_are_refused),
        cmocka_unit_test(a_drape_lies_where_its_world_file_says),
        cmocka_unit_test(a_drape_in_another_coordinate_system_is_projected),
        cmocka_unit_test(objects_and_the_camera_stand_on_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
