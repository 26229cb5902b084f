// Baked light against formulas, in level files.
#include "light/probe.h"
#include "support/program.h"

#define FLOOR "{'polygon': [[-8, -8, 0], [8, -8, 0], [8, 8, 0], [-8, 8, 0]]}"
#define DIRECT "'bake': {'texel': 0.25, 'ambient': [0, 0, 0], 'bounces': 0}"
#define NOON "'sun': {'color': [1, 1, 1], 'direction': [0, 0, -1], 'softness': 0}"
#define SHEET(z, material)                                                                         \
    "{'polygon': [[-2, -2, " #z "], [-2, 2, " #z "], [2, 2, " #z "], [2, -2, " #z                  \
    "]], 'material': '" material "'}"

PRINTF_LIKE(1) static const char *saved_level(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *keys = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *text = g_strdup_printf("{'cleave': 1, %s}", keys);
    return scratch_quoted("lit.level.json", text);
}

#define lit_level(...) opened_and_lit(saved_level(__VA_ARGS__))

TEST(a_point_falls_off_by_its_formula)
{
    const char *const names[] = {"linear", "inverse", "square", "softened", "none"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        double range = i == 0 ? 9 : 3;
        document level =
            lit_level(DIRECT ", 'objects': [" FLOOR
                             ", {'light': {'range': %g, 'falloff': '%s'}, 'translate': [0, 0, 3]}]",
                      range, names[i]);
        for (int x = 0; x < 8; x++) {
            double d = hypot(x, 3);
            const double shares[] = {1 - d / range, range / d, pow(range / d, 2),
                                     pow(range / (range + d), 2), 1};
            assert_near(floor_light(&level, x, 0), 3 / d * shares[i], 2 * ONE_STEP);
        }
        document_close(&level);
    }
}

TEST(a_shadow_ends_within_a_texel_of_where_it_should)
{
    for (int i = 0; i < 7; i++) {
        double height = 4 + 0.37 * i, edge = 2 * height / (height - 2);
        document level =
            lit_level(DIRECT ", 'materials': {'slab': {}}, 'objects': [" FLOOR
                             ", " SHEET(2, "slab") ", {'light': {'falloff': 'none', 'shadows': "
                                                   "true}, 'translate': [0, 0, %g]}]",
                      height);
        assert_near(floor_light(&level, edge - 0.25, 1), 0, ONE_STEP / 100);
        assert_near(floor_light(&level, edge + 0.25, 0), height / hypot(edge + 0.25, height),
                    2 * ONE_STEP);
        document_close(&level);
    }
}

TEST(a_spotlight_keeps_to_its_cone)
{
    document level =
        lit_level(DIRECT ", 'objects': [" FLOOR ", {'light': {'falloff': 'none', 'direction': [0, "
                         "0, -1], 'angle': 90}, 'translate': [0, 0, 4]}]");
    assert_near(floor_light(&level, 3, 0), 0.8, 2 * ONE_STEP);
    assert_near(floor_light(&level, 4.25, 0), 0, ONE_STEP / 100);
    document_close(&level);
}

TEST(a_soft_sun_is_half_hidden_under_an_edge)
{
    document level = lit_level(
        DIRECT ", 'sun': {'color': [1, 1, 1], 'direction': [0, 0, -1], 'softness': 10},"
               " 'materials': {'slab': {}}, 'objects': [" FLOOR ", " SHEET(4, "slab") "]");
    assert_near(floor_light(&level, 1.25, 0), 0, ONE_STEP / 100);
    assert_near(floor_light(&level, 2, 0), 0.5, 0.07);
    assert_near(floor_light(&level, 2.75, 0), 1, 2 * ONE_STEP);
    document_close(&level);
}

// The share of a floor's light that comes from the square of SHEET, at a height above it.
static double form_factor(double height)
{
    double side = 2 / hypot(2, height);
    return 4 / PI * side * atan(side);
}

TEST(the_sky_and_a_glowing_sheet_follow_the_form_factor)
{
    document level =
        lit_level("'bake': {'texel': 0.5, 'ambient': [0, 0, 0], 'bounces': 0, 'sky': [1, 1, 1]},"
                  " 'materials': {'slab': {}}, 'objects': [" FLOOR ", " SHEET(2, "slab") "]");
    assert_near(floor_light(&level, 0, 0), 1 - form_factor(2), 0.04);
    document_close(&level);
    level = lit_level(DIRECT ", 'materials': {'lamp': {'emits': [1, 1, 1]}}, 'objects': [" FLOOR
                             ", " SHEET(2, "lamp") "]");
    assert_near(floor_light(&level, 0, 0), form_factor(2), 0.04);
    document_close(&level);
    level = lit_level(DIRECT ", 'materials': {'lamp': {'emits': [1, 1, 1]}}, 'objects': [" FLOOR
                             ", {'walls': [[-8, 0], [8, 0]], 'top': 1, 'material': 'lamp'}]");
    assert_near(floor_light(&level, 0, 1), (1 - sqrt(0.5)) / 2, 0.02);
    assert_near(floor_light(&level, 0, -1), (1 - sqrt(0.5)) / 2, 0.02);
    document_close(&level);
}

TEST(occlusion_darkens_only_what_is_near_something)
{
    document level = lit_level(
        "'bake': {'texel': 0.25, 'ambient': [1, 1, 1], 'occlusion': 1}, 'objects': [" FLOOR
        ", {'box': {'min': [-9, 0, -1], 'max': [9, 9, 5]}}]");
    assert_near(floor_light(&level, 0, -1.25), 1, ONE_STEP);
    // The mean share of its length that a ray runs, over rays that are even in both angles.
    double open = 0;
    for (int i = 0; i < 88 * 360; i++) {
        int tilt = i / 360;
        open += 1 / greater(sin(radians(tilt + 0.5)) * cos(radians(i)) / 0.25, 1) / (88 * 360);
    }
    assert_near(floor_light(&level, 0, -0.25), open, 0.03);
    document_close(&level);
}

TEST(two_panes_multiply_their_colours)
{
    document level =
        lit_level(DIRECT ", " NOON ", 'materials': {'red': {'color': [1, 0.2, 0], 'opacity': 0.5},"
                         " 'blue': {'color': [0.5, 0.5, 1], 'opacity': 0.8}}, 'objects': [" FLOOR
                         ", " SHEET(1, "red") ", " SHEET(2, "blue") "]");
    for (int i = -6; i <= 6; i++) {
        clv_vec3 light = light_at(&level, (clv_vec3){i / 4.0, i / 4.0, 0}, UP);
        assert_near_point(light, 0.6, 0.6 * 0.6, 0.5, ONE_STEP);
    }
    document_close(&level);
}

TEST(light_passes_the_holes_of_a_fence)
{
    // One solid pixel and one clear one.
    const uint8_t targa[] = {0, 0, 2, 0,  0, 0, 0, 0, 0,   0, 0, 0, 2,
                             0, 1, 0, 32, 8, 9, 9, 9, 255, 9, 9, 9, 0};
    scratch_bytes("bars.tga", targa, sizeof targa);
    document level = lit_level(
        DIRECT ", " NOON
               ", 'materials': {'bars': {'texture': 'bars.tga', 'cutoff': 0.5}}, 'objects': [" FLOOR
               ", {'polygon': [[-2, -2, 1], [2, -2, 1], [2, 2, 1], [-2, 2, 1]], 'uv': [[0, 0], [1, "
               "0], [1, 1], [0, 1]], 'material': 'bars'}]");
    assert_near(floor_light(&level, -1, 0), 0, ONE_STEP / 100);
    assert_near(floor_light(&level, 1, 0), 1, ONE_STEP);
    document_close(&level);
}

// Over the inside of the box from -1 to 1.
static double mean_in_box(const document *level)
{
    double sum = 0;
    for (int i = 0; i < 6 * 400; i++) {
        int axis = i / 400 % 3, column = i % 20, row = i / 20 % 20;
        clv_vec3 out = vec3_scale(vec3_axis(axis), i < 3 * 400 ? 1 : -1);
        clv_vec3 point = vec3_with(vec3_with(out, (axis + 1) % 3, column / 10.0 - 0.95),
                                   (axis + 2) % 3, row / 10.0 - 0.95);
        sum += light_at(level, point, vec3_scale(out, -1)).x;
    }
    return sum / (6 * 400);
}

// A lamp that gives c at a distance of 1 sends out 4 pi c, and each bounce adds what the last one
// left.
TEST(a_closed_box_conserves_energy)
{
    const double albedos[] = {1, 1, 1, 0.5}, color = 0.2;
    const int bounces[] = {0, 1, 8, 8};
    for (size_t i = 0; i < COUNT_OF(bounces); i++) {
        double albedo = albedos[i], expected = 0;
        document level = lit_level(
            "'bake': {'texel': 0.05, 'ambient': [0, 0, 0], 'bounces': %d}, 'materials': {'paint': "
            "{'two_sided': true, 'color': [%g, %g, %g]}},"
            " 'objects': [{'walls': [[-1, -1], [-1, 1], [1, 1], [1, -1], [-1, -1]], 'bottom': -1, "
            "'top': 1, 'material': 'paint'},"
            " {'polygon': [[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]], 'material': "
            "'paint'},"
            " {'polygon': [[-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]], 'material': 'paint'},"
            " {'light': {'color': [%g, %g, %g], 'range': 1, 'falloff': 'square', 'shadows': true}, "
            "'translate': [0.2, 0.1, 0]}]",
            bounces[i], albedo, albedo, albedo, color, color, color);
        for (int k = 0; k <= bounces[i]; k++) {
            expected += 4 * PI * color / 24 * pow(albedo, k);
        }
        print_message("# %d bounces: %.4f, and %.4f by the formula\n", bounces[i],
                      mean_in_box(&level), expected);
        assert_near(mean_in_box(&level), expected, 0.03 * expected);
        assert_near(light_at(&level, (clv_vec3){0.99, 0.99, 1}, UP).x, 0, 0);
        document_close(&level);
    }
}

TEST(no_light_gets_into_a_sealed_room_and_no_corner_is_black)
{
    document level = lit_level(
        "'bake': {'texel': 0.3, 'ambient': [0, 0, 0], 'bounces': 2}, 'plan': ["
        "{'outline': [[0, 0], [4.07, 0], [3.57, 4], [0, 4]], 'floor': 0, 'ceiling': 3},"
        "{'outline': [[4.1, 0], [8, 0], [8, 4], [3.6, 4]], 'floor': 0, 'ceiling': 3}],"
        " 'objects': [{'light': {'falloff': 'none', 'shadows': true}, 'translate': [2, 2, 1.5]}]");
    for (int i = 0; i <= 40; i++) {
        double y = 0.001 + i * 0.0999;
        assert_near(floor_light(&level, 4.101 - y / 8, y), 0, ONE_STEP / 100);
        assert_true(floor_light(&level, 4.069 - y / 8, y) > 1.5 / 3.3);
        assert_true(floor_light(&level, 0.001, y) > 1.5 / 3.3);
    }
    document_close(&level);
}

TEST(faces_in_one_plane_agree_along_their_seam)
{
    document level = lit_level(
        DIRECT
        ", 'objects': [{'polygon': [[-8, -8, 0], [-1.13, -8, 0], [2.07, 8, 0], [-8, 8, 0]]},"
        " {'polygon': [[-1.13, -8, 0], [8, -8, 0], [8, 5, 0], [1.47, 5, 0]]},"
        " {'light': {'range': 1, 'falloff': 'square', 'shadows': true}, 'translate': [0, 0, 1]}]");
    for (int i = -20; i <= 20; i++) {
        double y = i / 7.0, x = 0.47 + y / 5;
        assert_near(floor_light(&level, x - 1e-6, y), floor_light(&level, x + 1e-6, y), 1e-4);
    }
    document_close(&level);
}

// Seen from any side, a knot passes over itself.
TEST(a_curved_mesh_is_lit_by_its_smooth_normals_and_shares_no_samples)
{
    document level = lit_level("'bake': {'texel': 0.04, 'ambient': [0, 0, 0], 'bounces': 0}, "
                               "'objects': [{'knot': {'radius': 1, 'tube_radius': 0.2}},"
                               " {'light': {'falloff': 'none'}, 'translate': [0.5, 0, 1]}]");
    const clv_scene *scene = level.level.scene;
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        const vertex *at = scene_corner(scene, &scene->mesh.polygons.items[i], 0);
        const image *picture = &scene->source->images.items[scene_material_of(scene, i)->lightmap];
        double cosine = vec3_dot(vec3_from_floats(at->normal),
                                 vec3_normalize(vec3_sub((clv_vec3){0.5, 0, 1}, at->position)));
        assert_near(
            2 * blended_texels(picture, (clv_vec3){at->lightmap_uv[0], at->lightmap_uv[1], 0}).x,
            greater(cosine, 0), 0.15);
    }
    document_close(&level);
}

static png_picture light_from_above(const char *path, const char *option)
{
    succeeded(run_cleave("render", path, "-o", "light.png", "--size=64x64", "--view=orthographic",
                         "--eye=4,-4,4", "--target=4,-4,0", "--up=0,1,0", "--fov=90",
                         "--light-alone", option));
    return load_png(scratch_path("light.png"));
}

// The ridge is 2 high at x = 2, so a sun at 1 in 2 shades the ground up to x = 6.
TEST(a_terrain_shades_itself_and_a_clv_keeps_that)
{
    const char *path =
        saved_level("'bake': {'texel': 0.1, 'ambient': [0.25, 0.25, 0.25], 'bounces': 0},"
                    " 'sun': {'color': [1, 1, 1], 'direction': [2, 0, -1], 'softness': 0},"
                    " 'terrain': {'heights': [[0, 2, 0, 0, 0], [0, 2, 0, 0, 0], [0, 2, 0, 0, 0], "
                    "[0, 2, 0, 0, 0], [0, 2, 0, 0, 0]], 'tile_size': 2, 'height_scale': 1}");
    png_picture seen = light_from_above(path, NULL);
    const uint8_t *row = seen.pixels + 3 * (size_t)(64 * 32);
    assert_near(row[3 * (size_t)45], 127.5 * 0.25, 2);
    assert_near(row[3 * (size_t)56], 127.5 * (0.25 + 1 / sqrt(5)), 2);
    assert_near(light_from_above(path, "--gamma=2").pixels[3 * (size_t)(64 * 32 + 45)],
                255 * sqrt(0.125), 3);
    succeeded(run_cleave("compile", path, "-o", "lit.clv"));
    assert_int_equal(wrong_pixels(light_from_above("lit.clv", NULL), seen), 0);
    assert_contains(
        succeeded(run_cleave("compile", "lit.clv", "-o", "again.clv", "--vis=fast")).err,
        "loses the baked light");
}

TEST(a_glb_carries_the_light)
{
    const char *path = saved_level(DIRECT ", 'objects': [" FLOOR
                                          ", {'light': {'range': 9}, 'translate': [0, 0, 3]}]");
    succeeded(run_cleave("export", path, "-o", "lit.glb"));
    document level = opened_and_lit(scratch_path("lit.glb"));
    assert_near(light_at(&level, (clv_vec3){4, 0, 0}, (clv_vec3){0, 1, 0}).x, 0.6 * 4 / 9,
                2 * ONE_STEP);
    document_close(&level);
}

TEST(a_level_that_does_not_ask_is_not_baked)
{
    document level = lit_level("'objects': [" FLOOR ", {'light': {}, 'translate': [0, 0, 3]}]");
    assert_int_equal(scene_material_of(level.level.scene, 0)->lightmap, NO_INDEX);
    document_close(&level);
}

TEST(too_fine_a_texel_is_refused_with_the_remedy)
{
    const char *path = saved_level("'bake': {'texel': 0.0001}, 'objects': [" FLOOR "]");
    outcome run = run_cleave("compile", path, "-o", "lit.clv");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "raise \"texel\"");
    succeeded(run_cleave("compile", path, "-o", "lit.clv", "--light=none"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_point_falls_off_by_its_formula),
        cmocka_unit_test(a_shadow_ends_within_a_texel_of_where_it_should),
        cmocka_unit_test(a_spotlight_keeps_to_its_cone),
        cmocka_unit_test(a_soft_sun_is_half_hidden_under_an_edge),
        cmocka_unit_test(the_sky_and_a_glowing_sheet_follow_the_form_factor),
        cmocka_unit_test(occlusion_darkens_only_what_is_near_something),
        cmocka_unit_test(two_panes_multiply_their_colours),
        cmocka_unit_test(light_passes_the_holes_of_a_fence),
        cmocka_unit_test(a_closed_box_conserves_energy),
        cmocka_unit_test(no_light_gets_into_a_sealed_room_and_no_corner_is_black),
        cmocka_unit_test(faces_in_one_plane_agree_along_their_seam),
        cmocka_unit_test(a_curved_mesh_is_lit_by_its_smooth_normals_and_shares_no_samples),
        cmocka_unit_test(a_terrain_shades_itself_and_a_clv_keeps_that),
        cmocka_unit_test(a_glb_carries_the_light),
        cmocka_unit_test(a_level_that_does_not_ask_is_not_baked),
        cmocka_unit_test(too_fine_a_texel_is_refused_with_the_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
