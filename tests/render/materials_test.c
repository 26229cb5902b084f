// What materials add to a plain texture, pixel by pixel against the formulas.
#include "render/sheets.h"
#include "support/check.h"
#include "support/scenes.h"

typedef const uint8_t texel[4];

static const clv_vec3 RED = {255, 0, 0}, GREEN = {0, 255, 0}, BLUE = {0, 0, 255},
                      BACKGROUND = {255, 0, 255};

static uint32_t add_image(clv_scene *scene, int width, int height, texel *texels)
{
    uint32_t material = add_texture(scene, width, height, texels);
    return scene->source->materials.items[material].texture;
}

static uint32_t add_plain_image(clv_scene *scene, clv_vec3 color)
{
    return add_image(scene, 1, 1,
                     (texel[]){{(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255}});
}

static uint32_t add_look(clv_scene *scene, clv_material material)
{
    require_ok(source_add_material(scene->own_source, material, &error));
    return (uint32_t)scene->source->materials.count - 1;
}

static stage one_sheet(clv_scene *scene, clv_material material)
{
    add_sheet(scene, add_look(scene, material), 1, 0);
    return stage_open(finished(scene));
}

static frame_settings lit_at(double time)
{
    frame_settings frame = from_above();
    frame.unlit = false;
    frame.time = time;
    return frame;
}

// Four columns, each a quarter of the picture.
static void expect_columns(stage *set, double time, const clv_vec3 expected[4])
{
    frame_settings frame = from_above();
    frame.time = time;
    for (int i = 0; i < 4; i++) {
        expect_pixel(set, frame, MODE_HYBRID, SIDE / 4 * i + 2, 30, expected[i]);
    }
}

// Red, with an alpha of 0.2, 0.4, 0.6 and 0.8 from left to right.
static clv_material masked_red(clv_scene *scene)
{
    clv_material material = clv_plain_material();
    material.nearest = true;
    material.texture =
        add_image(scene, 4, 1,
                  (texel[]){{255, 0, 0, 51}, {255, 0, 0, 102}, {255, 0, 0, 153}, {255, 0, 0, 204}});
    return material;
}

TEST(every_blend_mode_mixes_in_one_draw_call)
{
    clv_scene *scene = new_scene();
    const clv_blend modes[] = {CLV_BLEND_OPAQUE, CLV_BLEND_ALPHA, CLV_BLEND_MULTIPLY,
                               CLV_BLEND_ADDITIVE, CLV_BLEND_PREMULTIPLIED};
    const double colors[][3] = {
        {0.8, 0.6, 0.4}, {0, 1, 0}, {0.2, 0.6, 1}, {0.4, 0, 0.2}, {0.1, 0.2, 0.3}};
    for (size_t i = COUNT_OF(modes); i-- > 0;) {
        uint32_t material = add_color(scene, colors[i][0], colors[i][1], colors[i][2], 0.5);
        scene->source->materials.items[material].blend = modes[i];
        add_sheet(scene, material, 1, 0.1 * (double)i);
    }
    double sum[3];
    for (int k = 0; k < 3; k++) {
        double alpha = colors[1][k] * 0.5 + colors[0][k] * 0.5;
        double added = alpha * (colors[2][k] * 0.5 + 0.5) + colors[3][k] * 0.5;
        sum[k] = 255 * (colors[4][k] + added * 0.5);
    }
    stage set = stage_open(finished(scene));
    const draw_mode exact[] = {MODE_PEEL, MODE_PEEL, MODE_HYBRID, MODE_BSP};
    // The second peeling starts in the state that the first left.
    for (size_t i = 0; i < COUNT_OF(exact); i++) {
        expect_pixel(&set, from_above(), exact[i], 30, 20, (clv_vec3){sum[0], sum[1], sum[2]});
    }
    assert_int_equal(set.stats.draw_calls, 1);
    stage_close(&set);
}

TEST(alpha_tests_keep_what_is_greater_less_or_equal)
{
    const clv_vec3 expected[][4] = {[CLV_ALPHA_GREATER] = {BACKGROUND, BACKGROUND, RED, RED},
                                    [CLV_ALPHA_LESS] = {RED, RED, BACKGROUND, BACKGROUND},
                                    [CLV_ALPHA_EQUAL] = {BACKGROUND, RED, BACKGROUND, BACKGROUND}};
    for (clv_alpha_test test = CLV_ALPHA_GREATER; test <= CLV_ALPHA_EQUAL; test++) {
        clv_scene *scene = new_scene();
        clv_material material = masked_red(scene);
        material.test = test;
        material.cutoff = test == CLV_ALPHA_EQUAL ? 0.4F : 0.5F;
        stage set = one_sheet(scene, material);
        expect_columns(&set, 0, expected[test]);
        stage_close(&set);
    }
}

TEST(a_dissolve_has_a_start_a_middle_and_an_end)
{
    clv_scene *scene = new_scene();
    clv_material material = masked_red(scene);
    material.dissolved = add_plain_image(scene, BLUE);
    material.last_cutoff = 1;
    material.cutoff_seconds = 4;
    stage set = one_sheet(scene, material);
    expect_columns(&set, 0, (clv_vec3[]){RED, RED, RED, RED});
    expect_columns(&set, 2, (clv_vec3[]){BLUE, BLUE, RED, RED});
    expect_columns(&set, 4, (clv_vec3[]){BLUE, BLUE, BLUE, BLUE});
    expect_columns(&set, 7, (clv_vec3[]){BLUE, RED, RED, RED});
    stage_close(&set);
}

TEST(a_lightmap_multiplies_and_a_glow_adds)
{
    clv_scene *scene = new_scene();
    clv_material material = clv_plain_material();
    material.texture = add_plain_image(scene, (clv_vec3){100, 200, 50});
    material.lightmap = add_image(scene, 1, 2, (texel[]){{51, 51, 51, 255}, {255, 102, 0, 255}});
    material.lightmap_gain = 2;
    material.glow = add_plain_image(scene, (clv_vec3){0, 0, 30});
    stage set = one_sheet(scene, material);
    expect_pixel(&set, lit_at(0), MODE_HYBRID, 30, 3, (clv_vec3){40, 80, 50});
    expect_pixel(&set, lit_at(0), MODE_HYBRID, 30, 60, (clv_vec3){200, 160, 30});
    expect_pixel(&set, from_above(), MODE_HYBRID, 30, 60, (clv_vec3){100, 200, 80});
    stage_close(&set);
}

TEST(sector_light_falls_with_depth)
{
    clv_scene *scene = new_scene();
    clv_material material = clv_plain_material();
    material.sector_light = true;
    add_sheet(scene, add_look(scene, material), 2000, 0);
    for (size_t i = 0; i < scene->own_source->mesh.vertices.count; i++) {
        memset(scene->own_source->mesh.vertices.items[i].color, 160, 3);
    }
    stage set = stage_open(finished(scene));
    frame_settings frame = lit_at(0);
    for (int depth = 80; depth <= 1280; depth *= 4) {
        frame.camera.eye.z = depth;
        double grey = 255 * (1 - (20 - 1280.0 / depth) / 32);
        expect_pixel(&set, frame, MODE_HYBRID, 10, 20, (clv_vec3){grey, grey, grey});
    }
    stage_close(&set);
}

TEST(textures_scroll_and_frames_take_turns)
{
    clv_scene *scene = new_scene();
    clv_material material = clv_plain_material();
    uint32_t frames[] = {add_image(scene, 2, 1, (texel[]){{255, 0, 0, 255}, {0, 255, 0, 255}}),
                         add_plain_image(scene, BLUE)};
    require_ok(source_add_frames(scene->own_source, &material, frames, 2, &error));
    material.frame_seconds = 2;
    material.scroll[0] = 0.25F;
    material.nearest = true;
    stage set = one_sheet(scene, material);
    expect_columns(&set, 0, (clv_vec3[]){RED, RED, GREEN, GREEN});
    expect_columns(&set, 3, (clv_vec3[]){BLUE, BLUE, BLUE, BLUE});
    expect_columns(&set, 4e8 + 1, (clv_vec3[]){RED, GREEN, GREEN, RED});
    expect_columns(&set, -1, (clv_vec3[]){BLUE, BLUE, BLUE, BLUE});
    stage_close(&set);
}

// Red rises with u and green with v, from 0 to 255.
static uint32_t add_ramp(clv_scene *scene)
{
    static uint8_t texels[256 * 256][4];
    for (size_t i = 0; i < COUNT_OF(texels); i++) {
        memcpy(texels[i], (uint8_t[]){(uint8_t)i, (uint8_t)(i / 256), 0, 255}, 4);
    }
    return add_image(scene, 256, 256, (texel *)texels);
}

TEST(sphere_maps_follow_the_normal_alone_and_over_glass)
{
    for (int over_glass = 0; over_glass < 2; over_glass++) {
        clv_scene *scene = new_scene();
        clv_material material = clv_plain_material();
        *(over_glass ? &material.reflection : &material.texture) = add_ramp(scene);
        material.sphere_mapped = !over_glass;
        material.reflectivity = 0.5F;
        material.blend = over_glass ? CLV_BLEND_ALPHA : CLV_BLEND_OPAQUE;
        material.opacity = over_glass ? 0.2F : 1;
        add_sheet(scene, add_color(scene, 0, 0, 0, 1), 2, -0.1);
        add_sheet(scene, add_look(scene, material), 1, 0);
        for (size_t i = 0; i < scene->own_source->mesh.vertices.count; i++) {
            vec3_to_floats((clv_vec3){0.48, 0.6, 0.64},
                           scene->own_source->mesh.vertices.items[i].normal);
        }
        stage set = stage_open(finished(scene));
        // With +X up the picture, the view's x is -Y.
        frame_settings frame = from_above();
        frame.camera.up = vec3_axis(0);
        clv_vec3 read = {255 * (1 - 0.6) / 2, 255 * (1 - 0.48) / 2, 0};
        expect_pixel(&set, frame, MODE_HYBRID, 20, 40,
                     over_glass ? vec3_add_scaled((clv_vec3){51, 51, 51}, read, 0.5) : read);
        stage_close(&set);
    }
}

static stage inside_sky(clv_scene *scene, clv_material material)
{
    material.sky = material.two_sided = true;
    add_box(scene, add_look(scene, material), (clv_box){{-1, -2, -3}, {3, 2, 1}});
    return stage_open(finished(scene));
}

static void expect_sight(stage *set, clv_vec3 sight, clv_vec3 expected)
{
    clv_camera camera = {.target = sight, .up = {0, 0, 1}, .fov = 1};
    expect_pixel(set, plain_frame(camera, 3, 3), MODE_HYBRID, 1, 1, expected);
}

TEST(a_panorama_follows_the_line_of_sight)
{
    clv_scene *scene = new_scene();
    clv_material material = clv_plain_material();
    material.texture = add_ramp(scene);
    material.sky_shape = CLV_SKY_PANORAMA;
    material.sky_repeats = 4;
    stage set = inside_sky(scene, material);
    expect_sight(&set, (clv_vec3){cos(PI / 8), sin(PI / 8), 0.25}, (clv_vec3){63.5, 119.5, 0});
    stage_close(&set);
}

TEST(a_dome_has_its_repeats_from_horizon_to_horizon)
{
    clv_scene *scene = new_scene();
    clv_material material = clv_plain_material();
    material.texture = add_ramp(scene);
    material.sky_repeats = material.scroll[0] = material.scroll[1] = 0.5F;
    stage set = inside_sky(scene, material);
    frame_settings frame =
        plain_frame((clv_camera){.target = {1, 2, 0}, .up = {0, 0, 1}, .fov = 1}, 1, 1);
    frame.time = 1; // which puts the ramp's middle overhead
    uint8_t *seen = stage_draw(&set, frame, MODE_HYBRID);
    assert_near(hypot(seen[0] - 127.5, seen[1] - 127.5), 64, 2);
    free(seen);
    stage_close(&set);
}

TEST(a_far_grating_of_square_texels_keeps_its_share_of_holes)
{
    clv_scene *scene = new_scene();
    clv_material material = masked_red(scene);
    material.cutoff = 0.3F;
    add_sheet(scene, add_look(scene, material), 1, 0);
    for (size_t i = 0; i < scene->own_source->mesh.vertices.count; i++) {
        scene->own_source->mesh.vertices.items[i].uv[0] *= 5 * SIDE + 1;
    }
    stage set = stage_open(finished(scene));
    uint8_t *seen = stage_draw(&set, from_above(), MODE_HYBRID);
    int holes = 0;
    for (size_t x = 0; x < SIDE; x++) {
        holes += seen[3 * (SIDE * SIDE / 2 + x) + 2] == 255;
    }
    assert_int_equal(holes, SIDE / 4);
    free(seen);
    stage_close(&set);
}

TEST(a_sky_box_shows_each_face_the_right_way_up)
{
    clv_scene *scene = new_scene();
    clv_material material = clv_plain_material();
    uint32_t faces[6];
    for (uint8_t i = 0; i < 6; i++) {
        uint8_t blue = (uint8_t)(40 * i);
        faces[i] = add_image(scene, 2, 2,
                             (texel[]){{0, 0, blue, 255},
                                       {255, 0, blue, 255},
                                       {0, 255, blue, 255},
                                       {255, 255, blue, 255}});
    }
    require_ok(source_add_frames(scene->own_source, &material, faces, 6, &error));
    material.sky_shape = CLV_SKY_BOX;
    stage set = inside_sky(scene, material);
    const clv_vec3 top_right[] = {{1, -0.8, 0.8},  {-1, 0.8, 0.8},  {0.8, 1, 0.8},
                                  {-0.8, -1, 0.8}, {-0.8, -0.8, 1}, {0.8, -0.8, -1}};
    for (int i = 0; i < 6; i++) {
        expect_sight(&set, top_right[i], (clv_vec3){255, 0, 40 * i});
    }
    stage_close(&set);
}

TEST(the_top_view_leaves_out_ceilings)
{
    clv_scene *scene = new_scene();
    add_sheet(scene, add_color(scene, 0, 1, 0, 1), 1, 0);
    uint32_t ceiling = add_color(scene, 1, 0, 0, 1);
    scene->source->materials.items[ceiling].overhead = true;
    add_sheet(scene, ceiling, 1, 0.5);
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    expect_pixel(&set, frame, MODE_HYBRID, 30, 30, RED);
    frame.camera.orthographic = true;
    expect_pixel(&set, frame, MODE_HYBRID, 30, 30, GREEN);
    stage_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_blend_mode_mixes_in_one_draw_call),
        cmocka_unit_test(alpha_tests_keep_what_is_greater_less_or_equal),
        cmocka_unit_test(a_dissolve_has_a_start_a_middle_and_an_end),
        cmocka_unit_test(a_lightmap_multiplies_and_a_glow_adds),
        cmocka_unit_test(sector_light_falls_with_depth),
        cmocka_unit_test(textures_scroll_and_frames_take_turns),
        cmocka_unit_test(sphere_maps_follow_the_normal_alone_and_over_glass),
        cmocka_unit_test(a_panorama_follows_the_line_of_sight),
        cmocka_unit_test(a_dome_has_its_repeats_from_horizon_to_horizon),
        cmocka_unit_test(a_far_grating_of_square_texels_keeps_its_share_of_holes),
        cmocka_unit_test(a_sky_box_shows_each_face_the_right_way_up),
        cmocka_unit_test(the_top_view_leaves_out_ceilings),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
