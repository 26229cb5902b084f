// Each option of `render`, judged by pixels that can be worked out by hand.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>

// Seen from (0, -5, 0): a red pane before a blue one, and an opaque green square up on the right.
// The nearer pane comes first, so that file order is wrong.
static const char level[] =
    "{\"cleave\": 1, \"camera\": {\"eye\": [0, -5, 0], \"target\": [0, 0, 0]},"
    " \"materials\": {\"red\": {\"color\": [1, 0, 0], \"opacity\": 0.5},"
    "   \"blue\": {\"color\": [0, 0, 1], \"opacity\": 0.5}, \"green\": {\"color\": [0, 1, 0]}},"
    " \"objects\": ["
    "   {\"walls\": [[-1, 0], [1, 0]], \"bottom\": -1, \"top\": 1, \"material\": \"red\"},"
    "   {\"walls\": [[-1, 1], [1, 1]], \"bottom\": -1, \"top\": 1, \"material\": \"blue\"},"
    "   {\"walls\": [[1.5, 0], [2.5, 0]], \"bottom\": 1.5, \"top\": 2.5, \"material\": "
    "\"green\"}]}";

#define LEVEL scratch_text("panes.level.json", level)
#define RENDER "render", LEVEL, "-o", "out.png"
#define SMALL "--size", "100x100", "--background", "000000"
#define render_small(...) picture_of(run_cleave(RENDER, SMALL, "--unlit", __VA_ARGS__))

static png_picture picture_of(outcome run)
{
    assert_string_equal(succeeded(run).out, "");
    assert_string_equal(run.err, "");
    return load_png(scratch_path("out.png"));
}

static void assert_pixel(png_picture picture, int x, int y, int red, int green, int blue)
{
    const uint8_t *at = picture.pixels + 3 * (y * picture.width + x);
    require(abs(at[0] - red) <= 1 && abs(at[1] - green) <= 1 && abs(at[2] - blue) <= 1,
            "pixel %d,%d is %d %d %d, not %d %d %d", x, y, at[0], at[1], at[2], red, green, blue);
}

TEST(the_defaults_are_1280x720_at_60_degrees_with_4_samples_in_hybrid)
{
    png_picture plain = picture_of(run_cleave(RENDER));
    png_picture spelled = picture_of(run_cleave(RENDER, "--size", "1280x720", "--fov", "60",
                                                "--samples", "4", "--mode", "hybrid"));
    assert_int_equal(wrong_pixels(plain, spelled), 0);
    assert_true(wrong_pixels(plain, picture_of(run_cleave(RENDER, "--samples", "1"))) > 100);
}

TEST(exact_modes_blend_back_to_front_and_the_others_in_file_order)
{
    assert_pixel(render_small("--mode", "hybrid"), 50, 50, 128, 0, 64);
    assert_pixel(render_small("--mode", "bsp"), 50, 50, 128, 0, 64);
    assert_pixel(render_small("--mode", "peel"), 50, 50, 128, 0, 64);
    assert_pixel(render_small("--mode", "zbuffer"), 50, 50, 64, 0, 128);
    assert_pixel(render_small("--mode", "none"), 50, 50, 64, 0, 128);
}

TEST(the_camera_is_right_handed_with_a_vertical_field_of_view)
{
    // At 90 degrees, a unit at distance 5 is a tenth of the height.
    assert_pixel(render_small("--fov", "90"), 70, 30, 0, 255, 0);
    assert_pixel(render_small("--fov", "90", "--size", "200x100"), 120, 30, 0, 255, 0);
    assert_pixel(render_small("--fov", "90", "--up", "0,0,-1"), 30, 70, 0, 255, 0);
    assert_pixel(render_small("--fov", "90", "--eye", "0,5,0"), 30, 30, 0, 255, 0);
    assert_pixel(render_small("--fov", "90", "--eye", "-1,-5,1", "--target", "-1,0,1"), 80, 40, 0,
                 255, 0);
}

TEST(background_opacity_and_lighting)
{
    assert_pixel(render_small("--background", "1080fF"), 0, 99, 0x10, 0x80, 0xff);
    png_picture xray = render_small("--fov", "90", "--opacity", "0.2");
    assert_pixel(xray, 70, 30, 0, 51, 0);
    assert_pixel(xray, 50, 50, 51, 0, 41);
    png_picture lit = picture_of(run_cleave(RENDER, SMALL, "--eye", "4,-3,1"));
    assert_true(wrong_pixels(lit, render_small("--eye", "4,-3,1")) > 100);
}

TEST(json_counts_what_culling_leaves)
{
    const char *showcase = source_path("data/showcase.level.json");
    json_t *culled = json_of(run_cleave("render", showcase, "-o", "culled.png", SMALL, "--json"));
    json_t *all =
        json_of(run_cleave("render", showcase, "-o", "all.png", SMALL, "--json", "--no-cull"));
    assert_true(number_in(culled, "fragments_drawn") < number_in(all, "fragments_drawn"));
    assert_int_equal(
        wrong_pixels(load_png(scratch_path("culled.png")), load_png(scratch_path("all.png"))), 0);

    json_t *panes = json_of(run_cleave(RENDER, SMALL, "--json", "--mode", "bsp"));
    assert_int_equal(number_in(panes, "fragments_drawn"), 3);
    assert_int_equal(number_in(panes, "draw_calls"), 1);
    assert_true(json_string_length(json_object_get(panes, "renderer")) > 0);
}

TEST(the_top_view_has_north_up_and_no_perspective)
{
    const char *path = scratch_text(
        "towers.level.json",
        "{\"cleave\": 1, \"materials\": {\"red\": {\"color\": [1, 0, 0]}, \"blue\": {\"color\": "
        "[0, 0, 1]}},"
        " \"objects\": [{\"box\": {\"min\": [0, 1, 0], \"max\": [2, 2, 9]}, \"material\": \"red\"},"
        "   {\"box\": {\"min\": [0, 0, 0], \"max\": [2, 1, 1]}, \"material\": \"blue\"}]}");
    png_picture top =
        picture_of(run_cleave("render", path, "-o", "out.png", SMALL, "--unlit", "--view", "top"));
    for (int x = 0; x < 100; x++) {
        assert_int_equal(top.pixels[3 * (45 * 100 + x)], top.pixels[3 * (54 * 100 + x) + 2]);
    }
    assert_pixel(top, 50, 45, 255, 0, 0);
}

// A tent of 20 cm, with one face given twice and one that has no area.
static png_picture tent_at(double east, double north)
{
    const double corners[][3] = {{0, 0, 0}, {0.2, 0.01, 0}, {0.07, 0, 0.2}, {0.1, 0.13, 0.06}};
    g_autoptr(GString) text = g_string_new("f 1 2 4\nf 2 3 4\nf 3 1 4\nf 2 3 4\nf 1 2 2\n");
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        g_string_append_printf(text, "v %.3f %.3f %.3f\n", east + corners[i][0], corners[i][1],
                               north + corners[i][2]);
    }
    g_autofree char *eye = g_strdup_printf("%.3f,0.3,%.3f", east + 0.15, north + 0.2);
    g_autofree char *target = g_strdup_printf("%.3f,0,%.3f", east + 0.1, north + 0.07);
    succeeded(run_cleave("render", scratch_text("tent.obj", text->str), "-o", "out.png", SMALL,
                         "--eye", eye, "--target", target));
    return load_png(scratch_path("out.png"));
}

TEST(survey_coordinates_draw_as_small_ones_do)
{
    png_picture near = tent_at(0, 0);
    assert_true(near.pixels[3 * (50 * 100 + 50)] > 0);
    assert_int_equal(wrong_pixels(near, tent_at(4512345.678, -5412345.001)), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_are_1280x720_at_60_degrees_with_4_samples_in_hybrid),
        cmocka_unit_test(exact_modes_blend_back_to_front_and_the_others_in_file_order),
        cmocka_unit_test(the_camera_is_right_handed_with_a_vertical_field_of_view),
        cmocka_unit_test(background_opacity_and_lighting),
        cmocka_unit_test(survey_coordinates_draw_as_small_ones_do),
        cmocka_unit_test(json_counts_what_culling_leaves),
        cmocka_unit_test(the_top_view_has_north_up_and_no_perspective),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
