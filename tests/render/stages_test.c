// Stages, fog and physical shading: against their formulas, and against depth peeling.
#include "render/sheets.h"
#include "source/stages.h"
#include "support/check.h"
#include "support/scenes.h"

#include <stdio.h>

enum {
    FACTORS = CLV_FACTOR_ONE_MINUS_DST_COLOR + 1
};

static uint32_t add_material(clv_scene *scene, clv_material material, const clv_stage *stages,
                             size_t count)
{
    if (!material.physical) {
        material_fit_to_stages(&material, stages, count);
    }
    require_ok(source_add_stages(scene->own_source, &material, stages, count, &error));
    require_ok(source_add_material(scene->own_source, material, &error));
    return (uint32_t)scene->source->materials.count - 1;
}

static clv_stage colored(const double color[4], clv_factor source, clv_factor destination)
{
    clv_stage made = clv_plain_stage();
    vec3_to_floats((clv_vec3){color[0], color[1], color[2]}, made.color);
    made.opacity = (float)color[3];
    made.source = source;
    made.destination = destination;
    return made;
}

// A level's program has the features of all its materials, used or not. With this one, scenes share
// a program, which takes longer to compile than they take to draw.
static clv_scene *scene_with_unused(clv_material material, clv_stage_role role)
{
    clv_scene *scene = new_scene();
    clv_stage own = colored((double[]){1, 1, 1, 1}, CLV_FACTOR_DST_COLOR, CLV_FACTOR_ONE);
    own.role = role;
    material.nearest = !material.physical;
    material.blend = CLV_BLEND_ALPHA;
    material.transmission = 1;
    add_material(scene, material, &own, 1);
    return scene;
}

static uint32_t add_image(clv_scene *scene, int width, const uint8_t (*texels)[4])
{
    uint32_t material = add_texture(scene, width, 1, texels);
    return scene->source->materials.items[material].texture;
}

// OpenGL's blend equation, for one channel.
static double blended(const clv_stage *by, int k, double behind)
{
    double color = by->color[k], alpha = by->opacity;
    const double factors[] = {0, 1, color, 1 - color, alpha, 1 - alpha, behind, 1 - behind};
    return lesser(color * factors[by->source] + behind * factors[by->destination], 1);
}

// Each pair has a square of its own. The last two destination factors square what is behind, which
// is exact only over an opaque stage.
static void expect_every_pair(bool is_over_stage)
{
    const double floor[] = {0.6, 0.3, 0.1, 1}, own[] = {0.2, 0.5, 0.9, 0.3};
    const double cover[] = {0.1, 0.4, 0.2, 0.25};
    clv_scene *scene = scene_with_unused(clv_plain_material(), CLV_STAGE_BLENDED);
    add_sheet(scene, add_color(scene, floor[0], floor[1], floor[2], 1), 2, -0.5);
    clv_stage stages[FACTORS * FACTORS][3];
    int count = FACTORS * (is_over_stage ? FACTORS : FACTORS - 2);
    for (int i = 0; i < count; i++) {
        stages[i][0] = colored(floor, CLV_FACTOR_ONE, CLV_FACTOR_ZERO);
        stages[i][1] = colored(own, i % FACTORS, i / FACTORS);
        stages[i][2] = colored(cover, CLV_FACTOR_SRC_ALPHA, CLV_FACTOR_ONE_MINUS_SRC_ALPHA);
        int row = i / FACTORS;
        double x = i % FACTORS / 4.0 - 1, y = row / 4.0 - 1;
        add_face(
            scene,
            add_material(scene, clv_plain_material(), stages[i] + !is_over_stage,
                         2 + is_over_stage),
            4,
            (clv_vec3[]){{x, y, 0}, {x + 0.25, y, 0}, {x + 0.25, y + 0.25, 0}, {x, y + 0.25, 0}});
    }
    stage set = stage_open(finished(scene));
    const draw_mode modes[] = {MODE_HYBRID, MODE_BSP};
    for (size_t m = 0; m < COUNT_OF(modes); m++) {
        uint8_t *picture = stage_draw(&set, from_above(), modes[m]);
        for (int i = 0; i < 3 * count; i++) {
            int pair = i / 3, k = i % 3;
            double expected = blended(&stages[pair][2], k, blended(&stages[pair][1], k, floor[k]));
            int at = (pair / FACTORS * 8 + 4) * SIDE + pair % FACTORS * 8 + 4;
            require(fabs(picture[3 * at + k] - 255 * expected) <= 2, "pair %d has %d, not %g", pair,
                    picture[3 * at + k], 255 * expected);
        }
        free(picture);
    }
    assert_int_equal(set.stats.draw_calls, 1);
    stage_close(&set);
}

TEST(every_pair_of_factors_blends_as_opengl_does)
{
    expect_every_pair(true);
    expect_every_pair(false);
}

TEST(steps_come_to_the_same_as_taking_each_in_turn)
{
    clv_stage moving = clv_plain_stage();
    moving.steps[0] =
        (clv_uv_step){CLV_UV_TURBULENCE, .wave = {CLV_WAVE_SINE, 0, 0.2F, 0.25F, 0.5F}};
    moving.steps[1] = uv_scaling(2, 3);
    moving.steps[2] = (clv_uv_step){CLV_UV_ROTATE, .values = {45}};
    moving.steps[3] = (clv_uv_step){CLV_UV_STRETCH, .wave = {CLV_WAVE_TRIANGLE, 1, 2, 0, 0.0625F}};
    moving.steps[4] = (clv_uv_step){CLV_UV_SCROLL, .values = {0.625F, 0}};
    // At 2 seconds: a quarter turn, a stretch of 2, and a scroll of 1.25.
    const double angles[] = {0.4, 1.1};
    double u = 2 * (0.3 + 0.2 * cos(angles[0])), v = 3 * (0.7 + 0.2 * cos(angles[1]));
    const double expected[] = {0.5 + (v - 0.5) / 2 + 0.25, 0.5 - (u - 0.5) / 2};
    uv_map map = stage_uv_at(&moving, 2);
    for (size_t i = 0; i < 2; i++) {
        const double *row = map.rows[i], *wave = map.waves[i];
        assert_near(row[0] * 0.3 + row[1] * 0.7 + row[3] + wave[0] * sin(angles[0]) +
                        wave[1] * sin(angles[1]) + wave[2] * cos(angles[0]) +
                        wave[3] * cos(angles[1]),
                    expected[i], 1e-6);
    }
}

TEST(a_stage_scrolls_and_pulses_and_is_masked_by_the_first)
{
    clv_scene *scene = scene_with_unused(clv_plain_material(), CLV_STAGE_BLENDED);
    clv_stage stages[] = {clv_plain_stage(),
                          colored((double[]){0, 1, 0, 1}, CLV_FACTOR_ONE, CLV_FACTOR_ONE)};
    stages[0].texture = add_image(scene, 2, (const uint8_t[][4]){{255, 0, 0, 255}, {0, 0, 0, 0}});
    stages[0].cutoff = 0.5F;
    stages[0].steps[0] = (clv_uv_step){CLV_UV_SCROLL, .values = {0.5F, 0}};
    stages[1].color_wave = (clv_wave){CLV_WAVE_SAWTOOTH, 0, 1, 0.2F, 0.4F};
    stages[1].is_masked = true;
    clv_material material = clv_plain_material();
    material.nearest = true;
    add_sheet(scene, add_material(scene, material, stages, 2), 1, 0);
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    expect_pixel(&set, frame, MODE_HYBRID, 16, 30, (clv_vec3){255, 51, 0});
    expect_pixel(&set, frame, MODE_HYBRID, 48, 30, (clv_vec3){255, 0, 255});
    frame.time = 1;
    expect_pixel(&set, frame, MODE_HYBRID, 16, 30, (clv_vec3){255, 0, 255});
    expect_pixel(&set, frame, MODE_HYBRID, 48, 30, (clv_vec3){255, 153, 0});
    stage_close(&set);
}

TEST(an_opaque_surface_sways_only_under_a_depth_buffer)
{
    clv_scene *scene = new_scene();
    uint32_t index = add_color(scene, 0, 1, 0, 1);
    clv_material *material = &scene->source->materials.items[index];
    material->sway = (clv_wave){CLV_WAVE_SINE, 0, 0.5F, 0, 0.25F};
    material->sway_direction[0] = 1;
    add_sheet(scene, index, 0.2, 0);
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    frame.time = 1;
    expect_pixel(&set, frame, MODE_HYBRID, 48, 32, (clv_vec3){0, 255, 0});
    expect_pixel(&set, frame, MODE_HYBRID, 32, 32, (clv_vec3){255, 0, 255});
    expect_pixel(&set, frame, MODE_BSP, 32, 32, (clv_vec3){0, 255, 0});
    stage_close(&set);
}

TEST(a_ripple_moves_u_by_a_sine_of_v)
{
    clv_scene *scene = new_scene();
    uint32_t index =
        add_texture(scene, 2, 1, (const uint8_t[][4]){{0, 0, 0, 255}, {255, 255, 255, 255}});
    scene->source->materials.items[index].ripple = 0.125F;
    scene->source->materials.items[index].unlit = true;
    add_sheet(scene, index, 1, 0);
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    frame.time = 0.7;
    frame.unlit = false;
    for (int y = 4; y < SIDE; y += 18) {
        double u = 32.5 / SIDE + 0.125 * sin(radians(180) * (y + 0.5) / SIDE + frame.time);
        double grey = 255 * (2 * u - 0.5);
        expect_pixel(&set, frame, MODE_HYBRID, 32, y, (clv_vec3){grey, grey, grey});
    }
    stage_close(&set);
}

// Half-clear red glass at a depth of 0.5 before a green floor at 1, in blue fog.
static void expect_fog(fog_volume fog, double on_glass, double on_floor)
{
    clv_scene *scene = new_scene();
    add_sheet(scene, add_color(scene, 0, 1, 0, 1), 2, 0);
    add_sheet(scene, add_color(scene, 1, 0, 0, 0.5), 2, 0.5);
    for (size_t i = 0; i < scene->source->materials.count; i++) {
        scene->source->materials.items[i].unlit = true;
    }
    fog.color[2] = 1;
    assert_true(ARRAY_PUSH(scene->own_source->fogs, fog));
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    frame.unlit = false;
    clv_vec3 expected =
        vec3_scale((clv_vec3){1 - on_glass, 1 - on_floor, on_glass + on_floor}, 127.5);
    expect_pixel(&set, frame, MODE_HYBRID, 50, 20, expected);
    stage_close(&set);
}

TEST(fog_follows_its_falloff_and_its_box)
{
    clv_box low = {{-9, -9, -1}, {9, 9, 0.75}}, band = {{-9, -9, 0.1}, {9, 9, 0.4}};
    expect_fog((fog_volume){fog_everywhere(), .density = 1}, 1 - exp(-0.5), 1 - exp(-1));
    expect_fog((fog_volume){fog_everywhere(), .density = 1, .falloff = FOG_SQUARED}, 1 - exp(-0.25),
               1 - exp(-1));
    expect_fog((fog_volume){band, .density = 2}, 0, 1 - exp(-0.6));
    expect_fog((fog_volume){low, {{0, 0, 1}, 0.75}, .density = 1, .falloff = FOG_ROOT}, 0.5,
               sqrt(0.75));
    expect_fog((fog_volume){band, .density = 1, .falloff = FOG_ROOT}, 0, 0);
    expect_fog((fog_volume){low, .density = 0.4F, .falloff = FOG_TINT}, 0.4, 0.4);
    // The eye is in no water.
    expect_fog((fog_volume){low, .density = 1, .falloff = FOG_TINT, .liquid = CLV_CONTENTS_WATER},
               0, 0);
}

static clv_material physical(float metallic, float roughness)
{
    clv_material material = clv_plain_material();
    material.physical = true;
    material.metallic = metallic;
    material.roughness = roughness;
    material.specular[0] = material.specular[1] = material.specular[2] = 0.04F;
    return material;
}

// The middle pixel of a sheet with one map or none, on black, with Z up.
static clv_vec3 seen(clv_material material, const clv_stage *map, const uint8_t texel[4],
                     clv_vec3 eye, double tilt)
{
    clv_scene *scene = scene_with_unused(physical(0, 0), CLV_STAGE_NORMAL);
    clv_stage own = map ? *map : clv_plain_stage();
    own.texture = texel ? add_image(scene, 1, (const uint8_t(*)[4])texel) : NO_INDEX;
    add_sheet(scene, add_material(scene, material, &own, map != NULL), 1, 0);
    for (size_t i = 0; i < 4; i++) {
        vec3_to_floats(vec3_normalize((clv_vec3){tilt, 2 * tilt, 1}),
                       scene->own_source->mesh.vertices.items[i].normal);
    }
    stage set = stage_open(finished(scene));
    frame_settings frame = plain_frame((clv_camera){.eye = eye, .up.z = 1, .fov = 2}, 9, 9);
    memset(frame.background, 0, sizeof frame.background);
    uint8_t *picture = stage_draw(&set, frame, MODE_HYBRID), *middle = picture + 3 * 40;
    clv_vec3 color = {middle[0], middle[1], middle[2]};
    free(picture);
    stage_close(&set);
    return color;
}

TEST(a_normal_map_shades_as_the_normal_that_it_holds)
{
    clv_stage map = clv_plain_stage();
    map.role = CLV_STAGE_NORMAL;
    const clv_vec3 eye = {1, -2, 2};
    // Up the image is +Y here, and the texel is (0.2, 0.4, 1).
    clv_vec3 mapped = seen(physical(1, 0.3F), &map, (uint8_t[]){153, 179, 255, 255}, eye, 0);
    assert_true(vec3_distance(mapped, seen(physical(1, 0.3F), NULL, NULL, eye, 0.2)) <= 3);
    assert_true(vec3_distance(mapped, seen(physical(1, 0.3F), NULL, NULL, eye, 0)) > 20);
}

TEST(emission_is_light_and_occlusion_takes_it_away)
{
    const clv_vec3 eye = {1, -2, 2};
    clv_material black = physical(0, 1);
    memset(black.color, 0, sizeof black.color);
    memset(black.specular, 0, sizeof black.specular);
    clv_stage map = colored((double[]){0.5, 1, 0, 1}, CLV_FACTOR_ONE, CLV_FACTOR_ZERO);
    map.role = CLV_STAGE_EMISSION;
    // Half of white's light is 188 in sRGB.
    clv_vec3 emitted = seen(black, &map, (uint8_t[]){255, 100, 255, 255}, eye, 0);
    assert_near_point(emitted, 188, 100, 0, 2);
    map.role = CLV_STAGE_OCCLUSION;
    clv_vec3 occluded = seen(physical(0, 1), &map, (uint8_t[]){0, 255, 255, 255}, eye, 0);
    assert_near_point(occluded, 0, 0, 0, 0);
    map.role = CLV_STAGE_METALLIC_ROUGHNESS;
    assert_true(vec3_distance(seen(physical(1, 1), &map, (uint8_t[]){0, 51, 255, 255}, eye, 0),
                              seen(physical(1, 0.2F), NULL, NULL, eye, 0)) <= 2);
}

TEST(clear_glass_reflects_more_at_a_grazing_angle)
{
    clv_material glass = physical(0, 0);
    glass.blend = CLV_BLEND_ALPHA;
    glass.transmission = 1;
    assert_true(seen(glass, NULL, NULL, (clv_vec3){0.1, 0, 3}, 0).y < 40);
    assert_true(seen(glass, NULL, NULL, (clv_vec3){3, 0, 0.2}, 0).y > 150);
}

// Gives the glass stages that filter, add and brighten, or a physical finish, and adds fog.
static clv_scene *dressed(clv_scene *scene)
{
    clv_source *source = scene->own_source;
    for (size_t i = 1; i < source->materials.count; i++) {
        clv_material *material = &source->materials.items[i];
        const double color[] = {material->color[0], material->color[1], material->color[2], 0.4};
        clv_stage stages[] = {
            colored(color, CLV_FACTOR_DST_COLOR, i % 3 ? CLV_FACTOR_ZERO : CLV_FACTOR_SRC_ALPHA),
            colored(color, CLV_FACTOR_SRC_ALPHA, CLV_FACTOR_ONE_MINUS_SRC_ALPHA)};
        if (material_is_translucent(material) && i % 4 > 0) {
            require_ok(source_add_stages(source, material, stages, COUNT_OF(stages), &error));
        } else {
            material->physical = true;
            material->roughness = material->specular[0] = 0.5F;
            material->transmission = material_is_translucent(material) ? 0.8F : 0;
        }
    }
    const fog_volume fogs[] = {{fog_everywhere(), .color = {0.5F, 0.6F, 0.7F}, .density = 0.1F},
                               {{{-1, -1, -1}, {1, 1, 0}}, .color = {1, 0, 0}, .density = 0.5F}};
    assert_true(ARRAY_APPEND(source->fogs, fogs, COUNT_OF(fogs)));
    return scene;
}

static void measure_against_peeling(const char *name, clv_scene *scene, double worst[3])
{
    stage set = stage_open(scene);
    uint64_t seed = 1;
    for (int i = 0; i < 5; i++) {
        frame_settings frame = plain_frame(random_camera(scene, &seed, i == 4), 240, 180);
        frame.unlit = false;
        uint8_t *reference = stage_draw(&set, frame, MODE_PEEL);
        for (draw_mode mode = MODE_HYBRID; mode <= MODE_ZBUFFER; mode++) {
            uint8_t *picture = stage_draw(&set, frame, mode);
            worst[mode] = greater(worst[mode], 100 * share_wrong(picture, reference, &frame, NULL));
            free(picture);
        }
        free(reference);
    }
    stage_close(&set);
    printf("# %s, worst %% wrong: hybrid %.3f, bsp %.3f, zbuffer %.2f\n", name, worst[0], worst[1],
           worst[2]);
}

// The bound is that of plain glass, in exactness_test.c.
TEST(stages_and_fog_agree_with_peeling_as_plain_glass_does)
{
    double plain[3] = {0}, worst[3] = {0};
    measure_against_peeling("plain glass", crossing_quads(3, 40, 5), plain);
    measure_against_peeling("stages and fog", dressed(crossing_quads(3, 40, 5)), worst);
    assert_true(greater(plain[MODE_HYBRID], plain[MODE_BSP]) <= 0.1);
    assert_true(greater(worst[MODE_HYBRID], worst[MODE_BSP]) <= 0.1);
    assert_true(worst[MODE_ZBUFFER] > 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_factors_blends_as_opengl_does),
        cmocka_unit_test(steps_come_to_the_same_as_taking_each_in_turn),
        cmocka_unit_test(a_stage_scrolls_and_pulses_and_is_masked_by_the_first),
        cmocka_unit_test(an_opaque_surface_sways_only_under_a_depth_buffer),
        cmocka_unit_test(a_ripple_moves_u_by_a_sine_of_v),
        cmocka_unit_test(fog_follows_its_falloff_and_its_box),
        cmocka_unit_test(a_normal_map_shades_as_the_normal_that_it_holds),
        cmocka_unit_test(emission_is_light_and_occlusion_takes_it_away),
        cmocka_unit_test(clear_glass_reflects_more_at_a_grazing_angle),
        cmocka_unit_test(stages_and_fog_agree_with_peeling_as_plain_glass_does),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
