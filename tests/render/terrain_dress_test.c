// A terrain's light, sun, sky, drape and splat map as they are drawn, stored and exported.
#include "formats/formats.h"
#include "render/pictures.h"
#include "support/check.h"
#include "support/files.h"
#include "support/landscapes.h"
#include "support/program.h"
#include "support/scenes.h"

#include <glib.h>
#include <stb_image_write.h>
#include <stdio.h>

enum {
    SIDE = 64
};

// With an atlas of one grey tile, of 128.
static const char *level_with(const char *members)
{
    assert_true(stbi_write_png(scratch_path("grey.png"), 1, 1, 3, "\x80\x80\x80", 0));
    g_autofree char *text = g_strdup_printf(
        "{'cleave': 1, 'terrain': {'atlas': 'grey.png', 'tile_pixels': 1, %s}}", members);
    return scratch_quoted("land.level.json", text);
}

static uint8_t *picture_of(const char *path, const clv_camera *camera)
{
    clv_source *source;
    require_ok(source = read_source(path, NULL, &error));
    stage set = stage_open(scene_owning(source));
    // From above, with a pixel for each unit.
    camera_request above = {
        .view = VIEW_OBLIQUE,
        .oblique = {.has_scroll = true, .has_lift = true, .zoom = 1, .pixel_rows = SIDE}};
    uint8_t *pixels = stage_draw(
        &set, plain_frame(camera ? *camera : camera_resolve(set.scene, &above, 1), SIDE, SIDE),
        MODE_HYBRID);
    stage_close(&set);
    return pixels;
}

static clv_vec3 color_at(const uint8_t *picture, int x, int y)
{
    const uint8_t *pixel = picture + 3 * ((SIDE - 1 - y) * SIDE + x);
    return (clv_vec3){pixel[0], pixel[1], pixel[2]};
}

static double grey_on_slope_up_to_east(const char *light)
{
    g_autofree char *members =
        g_strconcat("'heights': [[0,32], [0,32]], 'tile_size': 64, ", light, NULL);
    g_autofree uint8_t *picture = picture_of(level_with(members), NULL);
    return color_at(picture, 30, 30).x;
}

TEST(the_light_comes_from_any_side)
{
    assert_near(grey_on_slope_up_to_east("'light_range': 64"), 128, 0);
    assert_near(grey_on_slope_up_to_east("'light_range': 64, 'light_direction': 'east'"), 64, 0);
    assert_near(grey_on_slope_up_to_east("'light_range': 64, 'light_direction': [3, 0]"), 153.5,
                0.5);
    assert_near(grey_on_slope_up_to_east("'light_range': 64, 'light_direction': 150"), 96, 0);
    // The slope faces away from this sun, so it has only the sky's light.
    assert_near(grey_on_slope_up_to_east("'sun': {'azimuth': 90, 'elevation': 20, 'shadow': 0.4}"),
                128 * 0.6 * (0.25 + 0.75 / hypot(1, 0.5)), 0.6);
}

// How far the ray to the sun passes above the ground, at its nearest beyond the first tile.
static double clearance_to_sun(const terrain *ground, clv_vec3 from, clv_vec3 way)
{
    double least = HUGE_VAL, step = ground->scale.x / 4 / hypot(way.x, way.y);
    for (int i = 4; i < 800; i++) {
        clv_vec3 at = vec3_add_scaled(from, way, -i * step);
        least = fmin(least, at.z - terrain_surface_at(ground, at));
    }
    return least;
}

TEST(shadows_lie_where_a_ray_to_the_sun_meets_the_ground)
{
    clv_scene *scene = new_scene();
    add_hills(scene, 120, 130, 0);
    terrain *ground = scene->source->terrains.items;
    size_t wrong = 0, shaded = 0, count = 0;
    for (int azimuth = 0; azimuth < 360; azimuth += 30) {
        clv_vec3 way = {sin(radians(azimuth)), cos(radians(azimuth)), -0.3};
        ground->dress = (terrain_dress){.light_direction = way, .shadow = 0.5};
        require_ok(terrain_finish(ground, &error));
        for (uint32_t i = 0; i < 121 * 131; i += 29, count++) {
            clv_vec3 node = terrain_point(ground, i / 131, i % 131, ground->heights[i]);
            double clearance = clearance_to_sun(ground, node, way);
            // Within a tile's descent of a shadow's top, either is right.
            wrong += fabs(clearance) > 0.01 && (clearance > 0) != (ground->sunlight[i] > 127);
            shaded += clearance < 0;
        }
    }
    printf("# %zu of %zu nodes are in shadow, and %zu are wrong\n", shaded, count, wrong);
    assert_in_range(shaded, count / 4, 3 * count / 4);
    assert_in_range(wrong, 0, count / 200);
    clv_scene_destroy(scene);
}

TEST(a_wall_casts_a_shadow_of_the_right_length)
{
    // It is 24 high at x = 8, and the sun is at 45 degrees.
    const char *row = "[0,0,24,0,0,0,0,0,0,0,0,0,0,0,0,0,0]";
    g_autofree char *members = g_strdup_printf(
        "'heights': [%s, %s], 'tile_size': 4, 'light_direction': 'west', 'sun': {'elevation': 45}",
        row, row);
    g_autofree uint8_t *picture = picture_of(level_with(members), NULL);
    assert_near(color_at(picture, 26, 2).x, 64, 0);
    assert_near(color_at(picture, 31, 2).x + color_at(picture, 32, 2).x, 64 + 128, 1);
    assert_near(color_at(picture, 37, 2).x, 128, 0);
}

// The splat map's nodes are: all first, half first, all second, and both at full weight.
static const char *dressed_level(void)
{
    assert_true(
        stbi_write_png(scratch_path("map.png"), 2, 2, 3, "\xff\0\0\x80\0\0\0\xff\0\xff\xff\0", 0));
    assert_true(stbi_write_png(scratch_path("red.png"), 1, 1, 3, "\xc8\0\0", 0));
    assert_true(
        stbi_write_png(scratch_path("stripes.png"), 2, 2, 3, "\0\xc8\0\0\0\0\0\xc8\0\0\0\0", 0));
    uint8_t drape[8 * 8][4] = {0};
    for (int i = 0; i < 8 * 8; i++) {
        memcpy(drape[i], i / 8 < 2 && i % 8 >= 4 ? "\0\0\xff\xff" : "\xff\xff\xff", 4);
    }
    assert_true(stbi_write_png(scratch_path("drape.png"), 8, 8, 4, drape, 0));
    return level_with("'heights': [[0,0], [0,0]], 'tile_size': 64, 'sun': true, 'sky': true, "
                      "'drape': 'drape.png',"
                      "'splat': {'map': 'map.png', 'textures': ['red.png', {'texture': "
                      "'stripes.png', 'size': 16}]}");
}

static clv_vec3 dressed_by_formula(int x, int y)
{
    double east = (x + 0.5) / SIDE, south = (y + 0.5) / SIDE;
    double first = (1 - south) * (1 - east / 2) + south * east, total = first + south;
    double stripe = 200 * (1 - fabs(remainder(x + 0.5 - 4, 16)) / 8),
           rest = 128 * greater(1 - total, 0);
    clv_vec3 color = vec3_scale((clv_vec3){200 * first + rest, stripe * south + rest, rest},
                                1 / greater(total, 1));
    return vec3_lerp(color, (clv_vec3){0, 0, 255},
                     clamp(8 * east - 3.5, 0, 1) * clamp(2.5 - 8 * south, 0, 1));
}

TEST(the_splat_map_mixes_its_layers_and_the_drape_lies_over_them)
{
    const char *level = dressed_level();
    succeeded(run_cleave("compile", level, "-o", "land.clv"));
    const char *outer =
        scratch_quoted("outer.level.json", "{'cleave': 1, 'materials': {'a': {'texture': "
                                           "'map.png'}}, 'objects': [{'file': 'land.clv'}]}");
    const char *paths[] = {level, outer};
    for (size_t k = 0; k < COUNT_OF(paths); k++) {
        g_autofree uint8_t *picture = picture_of(paths[k], NULL);
        for (int i = 0; i < SIDE * SIDE; i++) {
            clv_vec3 expected = dressed_by_formula(i % SIDE, i / SIDE);
            assert_near_point(color_at(picture, i % SIDE, i / SIDE), expected.x, expected.y,
                              expected.z, 3);
        }
    }
}

TEST(an_export_and_an_svg_show_the_dress)
{
    succeeded(run_cleave("export", dressed_level(), "-o", "land.obj"));
    png_picture painted = load_png(scratch_path("land_texture_0.png"));
    assert_int_equal(painted.width, 4 * SIDE);
    for (int i = 0; i < SIDE * SIDE; i += 7) {
        int x = i % SIDE, y = i / SIDE;
        const uint8_t *at = painted.pixels + 3 * ((4 * y + 1) * painted.width + 4 * x + 1);
        const uint8_t *next = at + 3 * (painted.width + 1);
        clv_vec3 mean = {(at[0] + next[0]) / 2.0, (at[1] + next[1]) / 2.0, (at[2] + next[2]) / 2.0};
        clv_vec3 expected = dressed_by_formula(x, y);
        assert_near_point(mean, expected.x, expected.y, expected.z, 2);
    }
    succeeded(run_cleave("render", level_with("'heights': [[0,0], [0,0]], 'drape': 'red.png'"),
                         "-o", "a.svg"));
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(scratch_path("a.svg"), &text, NULL, NULL));
    assert_contains(text, "#c80000");
}

TEST(the_sky_runs_from_the_horizon_to_the_zenith_and_shows_the_sun)
{
    const char *level =
        level_with("'heights': [[0,0], [0,0]], 'sun': {'azimuth': 90, 'elevation': 45},"
                   "'sky': {'zenith': [0,0,1], 'horizon': [1,0,0]}");
    clv_camera camera = {
        .eye = {0.5, -0.5, 0.2}, .target = {-1, -0.5, 0.2}, .up = {0, 0, 1}, .fov = 120};
    g_autofree uint8_t *west = picture_of(level, &camera);
    assert_near_point(color_at(west, 32, 31), 229, 0, 26, 1);
    assert_near_point(color_at(west, 32, 0), 8, 0, 247, 1);
    assert_near_point(color_at(west, 32, 63), 128, 128, 128, 0);
    camera = (clv_camera){.eye = {0, 0, 1}, .target = {1, 0, 2}, .up = {0, 0, 1}, .fov = 10};
    g_autofree uint8_t *east = picture_of(level, &camera);
    assert_near_point(color_at(east, 32, 32), 255, 250, 235, 1);
}

// The largest step between pixels that are side by side.
static double largest_step(const char *level, clv_vec3 target, double height)
{
    clv_camera camera = {.eye = vec3_add(target, (clv_vec3){0, 0, height}),
                         .target = target,
                         .up = {0, 1, 0},
                         .fov = 30};
    g_autofree uint8_t *picture = picture_of(level, &camera);
    double largest = 0;
    for (int i = 0; i < SIDE * (SIDE - 1); i++) {
        int x = i / SIDE, y = i % SIDE;
        largest = greater(largest, fabs(color_at(picture, x, y).y - color_at(picture, x + 1, y).y));
        largest = greater(largest, fabs(color_at(picture, y, x).y - color_at(picture, y, x + 1).y));
    }
    return largest;
}

TEST(no_seam_shows_between_tiles_from_close_by)
{
    const char *chosen = scratch_quoted(
        "chosen.level.json",
        "{'cleave': 1, 'terrain': {'heights': [[9,9,0], [9,9,9], [9,9,5]], 'tile_size': 10}}");
    assert_true(largest_step(chosen, (clv_vec3){10, -10, 9}, 1) <= 2);
    dressed_level();
    const char *own =
        scratch_quoted("own.level.json", "{'cleave': 1, 'terrain': {'heights': [[0,0,0], [0,0,0]], "
                                         "'atlas': 'stripes.png', 'tile_pixels': 2}}");
    assert_true(largest_step(own, (clv_vec3){1, -0.5, 0}, 1) <= 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_light_comes_from_any_side),
        cmocka_unit_test(shadows_lie_where_a_ray_to_the_sun_meets_the_ground),
        cmocka_unit_test(a_wall_casts_a_shadow_of_the_right_length),
        cmocka_unit_test(the_splat_map_mixes_its_layers_and_the_drape_lies_over_them),
        cmocka_unit_test(an_export_and_an_svg_show_the_dress),
        cmocka_unit_test(the_sky_runs_from_the_horizon_to_the_zenith_and_shows_the_sun),
        cmocka_unit_test(no_seam_shows_between_tiles_from_close_by),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
