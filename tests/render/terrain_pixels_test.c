// Terrain as the program draws it, against values worked out from the manual.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>
#include <stb_image_write.h>

enum {
    GREY,
    RED,
    GREEN,
    BLUE,
};

// Four plain cells, two to a row, of a size that is no power of two.
static void save_atlas(void)
{
    static const uint8_t colors[4][3] = {{128, 128, 128}, {255, 0, 0}, {0, 255, 0}, {0, 0, 255}};
    uint8_t pixels[48 * 48][3];
    for (int i = 0; i < 48 * 48; i++) {
        memcpy(pixels[i], colors[i / 48 / 24 * 2 + i % 48 / 24], 3);
    }
    assert_true(stbi_write_png(scratch_path("atlas.png"), 48, 48, 3, pixels, 0));
}

static const char *level_of(const char *heights, const char *tiles)
{
    save_atlas();
    g_autofree char *text = g_strdup_printf(
        "{\"cleave\": 1, \"terrain\": {\"heights\": %s, \"tiles\": %s, \"atlas\": \"atlas.png\", "
        "\"tile_pixels\": 24, \"tile_size\": 32, \"light_range\": 300}}",
        heights, tiles);
    return scratch_text("land.level.json", text);
}

static png_picture drawn(const char *level, const char *options)
{
    g_autofree char *line = g_strconcat("render - -o out.png --size 64x64 --samples 1 --background "
                                        "000000 --view oblique ",
                                        options, NULL);
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    g_free(words[1]);
    words[1] = g_strdup(level);
    succeeded(run_program(NULL, (const char *const *)words));
    return load_png(scratch_path("out.png"));
}

static const uint8_t *pixel_at(png_picture picture, int x, int y)
{
    return picture.pixels + 3 * (y * picture.width + x);
}

static int cell_at(png_picture picture, int x, int y)
{
    const uint8_t *pixel = pixel_at(picture, x, y);
    int lit = (pixel[0] > 0) + (pixel[1] > 0) + (pixel[2] > 0);
    return lit == 3 ? GREY : lit != 1 ? -1 : pixel[0] ? RED : pixel[1] ? GREEN : BLUE;
}

static int grey_on_slope(double l, const char *options)
{
    g_autofree char *heights = g_strdup_printf("[[0, 0], [%.0f, %.0f], [%.0f, %.0f]]", -300 * l,
                                               -300 * l, -600 * l, -600 * l);
    return pixel_at(drawn(level_of(heights, "[[0]]"), options), 32, 32)[1];
}

TEST(the_two_colours_light_a_grey_of_128)
{
    const char *options[] = {"--lift 0", "--mode bsp", "--view top",
                             "--view perspective --samples 4"};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        assert_int_equal(grey_on_slope(-0.3, options[i]), 90);
        assert_int_equal(grey_on_slope(0, options[i]), 128);
        assert_in_range(grey_on_slope(0.5, options[i]), 153, 154);
    }
    assert_int_equal(grey_on_slope(-0.01, "--lift 0"), 127);
    assert_int_equal(grey_on_slope(-2, "--lift 0"), 0);
    assert_int_equal(grey_on_slope(3, "--lift 0"), 255);
}

TEST(the_secondary_colour_is_capped_at_a_half)
{
    // On grey, the cap cannot be told from white. Red has no green of its own.
    png_picture picture = drawn(level_of("[[900, 900], [0, 0]]", "[[1]]"), "--lift 0");
    assert_in_range(pixel_at(picture, 32, 32)[1], 127, 128);
}

TEST(each_colour_can_be_shown_alone)
{
    assert_int_equal(grey_on_slope(-0.3, "--terrain-light primary"), 90);
    assert_int_equal(grey_on_slope(0.5, "--terrain-light primary"), 128);
    assert_int_equal(grey_on_slope(-0.3, "--terrain-light secondary"), 128);
    assert_in_range(grey_on_slope(0.5, "--terrain-light secondary"), 153, 154);
    assert_int_equal(grey_on_slope(-0.3, "--terrain-light neither"), 128);
    assert_int_equal(grey_on_slope(0.5, "--unlit"), 128);
}

TEST(the_colours_are_interpolated_and_not_l)
{
    // Clockwise from the north-west, l is -0.5, 1, 0 and, by the extra row, -1.
    png_picture picture = drawn(level_of("[[-150, 300], [0, 0], [300, 0]]", "[[0]]"),
                                "--lift 0 --zoom 2 --scroll 0,0");
    for (int i = 0; i < 64 * 64; i++) {
        int x = i % 64, y = i / 64;
        double east = (x + 0.5) / 64, south = (y + 0.5) / 64;
        double expected = east > south ? 64 * (1 - east) + 179 * (east - south) + 128 * south
                                       : 64 * (1 - south) + 128 * east;
        assert_near(pixel_at(picture, x, y)[0], expected, 0.6);
    }
}

TEST(the_oblique_view_follows_its_formula)
{
    // At height 20, tile edges land at x = 5, 21, 37 and y = (0 - 0.8 x 20 + 30) / 2 = 7, 23, 39.
    const char *level = level_of("[[20,20,20], [20,20,20], [20,20,20]]", "[[0, 1], [2, 3]]");
    png_picture picture = drawn(level, "--scroll -10,-30 --zoom 0.5 --lift 0.8 --size 50x44");
    for (int y = 0; y < 44; y++) {
        for (int x = 0; x < 50; x++) {
            bool is_inside = x >= 5 && x < 37 && y >= 7 && y < 39;
            assert_int_equal(cell_at(picture, x, y), is_inside ? (x >= 21) + 2 * (y >= 23) : -1);
        }
    }
}

// One column of red tiles, of which those from `first_blue` on are blue, and one raised row.
static const char *strip(int rows, int first_blue, int raised_row, int height)
{
    g_autoptr(GString) heights = g_string_new("[[0, 0]");
    g_autoptr(GString) tiles = g_string_new("");
    for (int row = 1; row <= rows; row++) {
        int z = row == raised_row ? height : 0;
        g_string_append_printf(heights, ", [%d, %d]", z, z);
        g_string_append_printf(tiles, "%s[%d]", row > 1 ? ", " : "[",
                               row > first_blue ? BLUE : RED);
    }
    return level_of(g_string_append(heights, "]")->str, g_string_append(tiles, "]")->str);
}

TEST(a_peak_whose_foot_is_below_the_picture_covers_the_north)
{
    // Row 150 is 4800 down, and its height of 9560 lifts it to 20.
    const char *level = strip(200, 100, 150, 9560);
    const char *modes[] = {"hybrid", "bsp", "zbuffer", "peel"};
    for (size_t i = 0; i < G_N_ELEMENTS(modes); i++) {
        g_autofree char *options =
            g_strconcat("--unlit --scroll 0,0 --zoom 1 --mode ", modes[i], NULL);
        png_picture picture = drawn(level, options);
        assert_int_equal(cell_at(picture, 16, 19), RED);
        assert_int_equal(cell_at(picture, 16, 20), BLUE);
        assert_int_equal(cell_at(picture, 16, 63), BLUE);
    }
    json_t *stats =
        json_of(run_cleave("render", level, "-o", "out.png", "--size", "64x64", "--view", "oblique",
                           "--scroll", "0,0", "--zoom", "1", "--json"));
    assert_near(number_in(stats, "fragments_drawn"), 2 * 2 * 32, 0);
}

TEST(atlas_cells_never_bleed_at_any_distance)
{
    const char *level = strip(300, 150, 0, 0);
    const char *views[] = {"--zoom 7", "--zoom 0.3", "--zoom 0.04",
                           "--view perspective --eye 16,0,9 --target 16,-90,0"};
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        png_picture picture = drawn(level, views[i]);
        int covered = 0;
        for (int k = 0; k < 64 * 64; k++) {
            const uint8_t *pixel = picture.pixels + 3 * k;
            assert_int_equal(pixel[1], 0);
            assert_true(pixel[0] + pixel[2] == 0 || abs(pixel[0] - pixel[2]) == 255);
            covered += pixel[0] + pixel[2] > 0;
        }
        assert_true(covered >= 64);
    }
}

TEST(a_cell_lies_with_its_top_to_the_north)
{
    const char *level = level_of("[[0, 0], [0, 0]]", "[[0]]");
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(level, &text, NULL, NULL));
    g_autoptr(GString) whole = g_string_new(text);
    g_string_replace(whole, "24", "48", 1);
    png_picture picture = drawn(scratch_text("whole.level.json", whole->str), "--zoom 2");
    for (int cell = 0; cell < 4; cell++) {
        assert_int_equal(cell_at(picture, 16 + cell % 2 * 32, 16 + cell / 2 * 32), cell);
    }
}

TEST(info_counts_the_tiles_and_nodes_and_a_void_is_a_hole)
{
    const char *tiles = "[[0,0,0], [0,0,0], [0,0,0]]";
    json_t *info = json_of(run_cleave(
        "info", level_of("[[0,0,0,0], [0,0,0,0], [0,0,0,0], [0,0,0,0], [9,9,9,9]]", tiles),
        "--json"));
    assert_near(number_in(json_object_get(info, "terrain"), "tiles"), 9, 0);
    assert_near(number_in(json_object_get(info, "terrain"), "nodes"), 20, 0);
    assert_near(number_in(info, "polygons"), 18, 0);
    assert_near(number_in(info, "area"), 96 * 96, 1e-9);
    png_picture picture = drawn(level_of("[[null,0,0,0], [0,0,0,0], [0,0,0,0], [0,0,0,0]]", tiles),
                                "--scroll 0,0 --zoom 1");
    assert_int_equal(cell_at(picture, 31, 31), -1);
    assert_int_equal(pixel_at(picture, 32, 31)[0], 128);
    assert_int_equal(pixel_at(picture, 31, 32)[0], 128);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_two_colours_light_a_grey_of_128),
        cmocka_unit_test(the_secondary_colour_is_capped_at_a_half),
        cmocka_unit_test(each_colour_can_be_shown_alone),
        cmocka_unit_test(the_colours_are_interpolated_and_not_l),
        cmocka_unit_test(the_oblique_view_follows_its_formula),
        cmocka_unit_test(a_peak_whose_foot_is_below_the_picture_covers_the_north),
        cmocka_unit_test(atlas_cells_never_bleed_at_any_distance),
        cmocka_unit_test(a_cell_lies_with_its_top_to_the_north),
        cmocka_unit_test(info_counts_the_tiles_and_nodes_and_a_void_is_a_hole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
