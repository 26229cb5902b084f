// What materials add to a plain texture, pixel by pixel against the formulas.
#include "render/sheets.h"
#include "support/check.h"
#include "support/scenes.h"

typedef const uint8_t texel[4];

static const clv_vec3 RED = {255, 0, 0}, GREEN = {0, 255, 0}, BLUE = {0, 0, 255},
                      BACKGROUND = {255, 0, 255};

static uint32_t add_image(clv_scene *scene, int width, int height, texel *texels)
{
    uint32_t look = add_texture(scene, width, height, texels);
    return scene->materials.items[look].texture;
}

static uint32_t add_plain_image(clv_scene *scene, clv_vec3 color)
{
    return add_image(scene, 1, 1,
                     (texel[]){{(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z, 255}});
}

static uint32_t add_look(clv_scene *scene, material look)
{
    require_ok(scene_add_material(scene, look, &error));
    return (uint32_t)scene->materials.count - 1;
}

static stage one_sheet(clv_scene *scene, material look)
{
    add_sheet(scene, add_look(scene, look), 1, 0);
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
static material masked_red(clv_scene *scene)
{
    material look = material_plain();
    look.nearest = true;
    look.texture =
        add_image(scene, 4, 1,
                  (texel[]){{255, 0, 0, 51}, {255, 0, 0, 102}, {255, 0, 0, 153}, {255, 0, 0, 204}});
    return look;
}

TEST(every_blend_mode_mixes_in_one_draw_call)
{
    clv_scene *scene = new_scene();
    const blend_mode modes[] = {BLEND_OPAQUE, BLEND_ALPHA, BLEND_MULTIPLY, BLEND_ADDITIVE,
                                BLEND_PREMULTIPLIED};
    const double colors[][3] = {
        {0.8, 0.6, 0.4}, {0, 1, 0}, {0.2, 0.6, 1}, {0.4, 0, 0.2}, {0.1, 0.2, 0.3}};
    for (size_t i = COUNT_OF(modes); i-- > 0;) {
        uint32_t look = add_color(scene, colors[i][0], colors[i][1], colors[i][2], 0.5);
        scene->materials.items[look].blend = modes[i];
        add_sheet(scene, look, 1, 0.1 * (double)i);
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
    const clv_vec3 expected[][4] = {[ALPHA_GREATER] = {BACKGROUND, BACKGROUND, RED, RED},
                                    [ALPHA_LESS] = {RED, RED, BACKGROUND, BACKGROUND},
                                    [ALPHA_EQUAL] = {BACKGROUND, RED, BACKGROUND, BACKGROUND}};
    for (alpha_test test = ALPHA_GREATER; test <= ALPHA_EQUAL; test++) {
        clv_scene *scene = new_scene();
        material look = masked_red(scene);
        look.test = test;
        look.cutoff = test == ALPHA_EQUAL ? 0.4F : 0.5F;
        stage set = one_sheet(scene, look);
        expect_columns(&set, 0, expected[test]);
        stage_close(&set);
    }
}

TEST(a_dissolve_has_a_start_a_middle_and_an_end)
{
    clv_scene *scene = new_scene();
    material look = masked_red(scene);
    look.dissolved = add_plain_image(scene, BLUE);
    look.last_cutoff = 1;
    look.cutoff_seconds = 4;
    stage set = one_sheet(scene, look);
    expect_columns(&set, 0, (clv_vec3[]){RED, RED, RED, RED});
    expect_columns(&set, 2, (clv_vec3[]){BLUE, BLUE, RED, RED});
    expect_columns(&set, 4, (clv_vec3[]){BLUE, BLUE, BLUE, BLUE});
    expect_columns(&set, 7, (clv_vec3[]){BLUE, RED, RED, RED});
    stage_close(&set);
}

TEST(a_lightmap_multiplies_and_a_glow_adds)
{
    clv_scene *scene = new_scene();
    material look = material_plain();
    look.texture = add_plain_image(scene, (clv_vec3){100, 200, 50});
    look.lightmap = add_image(scene, 1, 2, (texel[]){{51, 51, 51, 255}, {255, 102, 0, 255}});
    look.lightmap_gain = 2;
    look.glow = add_plain_image(scene, (clv_vec3){0, 0, 30});
    stage set = one_sheet(scene, look);
    expect_pixel(&set, lit_at(0), MODE_HYBRID, 30, 3, (clv_vec3){40, 80, 50});
    expect_pixel(&set, lit_at(0), MODE_HYBRID, 30, 60, (clv_vec3){200, 160, 30});
    expect_pixel(&set, from_above(), MODE_HYBRID, 30, 60, (clv_vec3){100, 200, 80});
    stage_close(&set);
}

TEST(sector_light_falls_with_depth)
{
    clv_scene *scene = new_scene();
    material look = material_plain();
    look.sector_light = true;
    add_sheet(scene, add_look(scene, look), 2000, 0);
    for (size_t i = 0; i < scene->vertices.count; i++) {
        memset(scene->vertices.items[i].color, 160, 3);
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
    material look = material_plain();
    uint32_t frames[] = {add_image(scene, 2, 1, (texel[]){{255, 0, 0, 255}, {0, 255, 0, 255}}),
                         add_plain_image(scene, BLUE)};
    require_ok(scene_add_frames(scene, &look, frames, 2, &error));
    look.frame_seconds = 2;
    look.scroll[0] = 0.25F;
    look.nearest = true;
    stage set = one_sheet(scene, look);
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
        material look = material_plain();
        *(over_glass ? &look.reflection : &look.texture) = add_ramp(scene);
        look.sphere_mapped = !over_glass;
        look.reflectivity = 0.5F;
        look.blend = over_glass ? BLEND_ALPHA : BLEND_OPAQUE;
        look.opacity = over_glass ? 0.2F : 1;
        add_sheet(scene, add_color(scene, 0, 0, 0, 1), 2, -0.1);
        add_sheet(scene, add_look(scene, look), 1, 0);
        for (size_t i = 0; i < scene->vertices.count; i++) {
            vec3_to_floats((clv_vec3){0.48, 0.6, 0.64}, scene->vertices.items[i].normal);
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

static stage inside_sky(clv_scene *scene, material look)
{
    look.sky = look.two_sided = true;
    add_box(scene, add_look(scene, look), (clv_box){{-1, -2, -3}, {3, 2, 1}});
    return stage_open(finished(scene));
}

static void expect_sight(stage *set, clv_vec3 sight, clv_vec3 expected)
{
    camera lens = {.target = sight, .up = {0, 0, 1}, .fov = 1};
    expect_pixel(set, plain_frame(lens, 3, 3), MODE_HYBRID, 1, 1, expected);
}

TEST(a_panorama_follows_the_line_of_sight)
{
    clv_scene *scene = new_scene();
    material look = material_plain();
    look.texture = add_ramp(scene);
    look.sky_shape = SKY_PANORAMA;
    look.sky_repeats = 4;
    stage set = inside_sky(scene, look);
    expect_sight(&set, (clv_vec3){cos(PI / 8), sin(PI / 8), 0.25}, (clv_vec3){63.5, 119.5, 0});
    stage_close(&set);
}

TEST(a_dome_has_its_repeats_from_horizon_to_horizon)
{
    clv_scene *scene = new_scene();
    material look = material_plain();
    look.texture = add_ramp(scene);
    look.sky_repeats = look.scroll[0] = look.scroll[1] = 0.5F;
    stage set = inside_sky(scene, look);
    frame_settings frame =
        plain_frame((camera){.target = {1, 2, 0}, .up = {0, 0, 1}, .fov = 1}, 1, 1);
    frame.time = 1; // which puts the ramp's middle overhead
    uint8_t *seen = stage_draw(&set, frame, MODE_HYBRID);
    assert_near(hypot(seen[0] - 127.5, seen[1] - 127.5), 64, 2);
    free(seen);
    stage_close(&set);
}

TEST(a_far_grating_of_square_texels_keeps_its_share_of_holes)
{
    clv_scene *scene = new_scene();
    material look = masked_red(scene);
    look.cutoff = 0.3F;
    add_sheet(scene, add_look(scene, look), 1, 0);
    for (size_t i = 0; i < scene->vertices.count; i++) {
        scene->vertices.items[i].uv[0] *= 5 * SIDE + 1;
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
    material look = material_plain();
    uint32_t faces[6];
    for (uint8_t i = 0; i < 6; i++) {
        uint8_t blue = (uint8_t)(40 * i);
        faces[i] = add_image(scene, 2, 2,
                             (texel[]){{0, 0, blue, 255},
                                       {255, 0, blue, 255},
                                       {0, 255, blue, 255},
                                       {255, 255, blue, 255}});
    }
    require_ok(scene_add_frames(scene, &look, faces, 6, &error));
    look.sky_shape = SKY_BOX;
    stage set = inside_sky(scene, look);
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
    scene->materials.items[ceiling].overhead = true;
    add_sheet(scene, ceiling, 1, 0.5);
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    expect_pixel(&set, frame, MODE_HYBRID, 30, 30, RED);
    frame.camera.parallel = true;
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
