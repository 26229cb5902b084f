// Single pixels against the formulas.
#include "base/hash.h"
#include "render/gl.h"
#include "render/sheets.h"
#include "source/instance.h"
#include "support/check.h"
#include "support/scenes.h"

TEST(each_blend_mode_follows_its_formula)
{
    // c = (0.2, 0.4, 0) and a = 0.25, over a grey of 0.4, which is 102.
    const clv_vec3 expected[] = {[CLV_BLEND_OPAQUE] = {51, 102, 0},
                                 [CLV_BLEND_ALPHA] = {89.25, 102, 76.5},
                                 [CLV_BLEND_PREMULTIPLIED] = {127.5, 178.5, 76.5},
                                 [CLV_BLEND_ADDITIVE] = {114.75, 127.5, 102}};
    for (clv_blend blend = CLV_BLEND_OPAQUE; blend <= CLV_BLEND_ADDITIVE; blend++) {
        clv_scene *scene = new_scene();
        add_sheet(scene, add_color(scene, 0.4, 0.4, 0.4, 1), 1, 0);
        uint32_t glass = add_color(scene, 0.2, 0.4, 0, 0.25);
        scene->source->materials.items[glass].blend = blend;
        add_sheet(scene, glass, 1, 0.5);
        stage set = stage_open(finished(scene));
        for (draw_mode mode = 0; mode < MODE_COUNT; mode++) {
            expect_pixel(&set, from_above(), mode, 20, 30, expected[blend]);
        }
        stage_close(&set);
    }
}

TEST(each_mode_uses_just_what_its_name_says)
{
    // In file order: near red glass, far green glass, and an opaque blue floor over a white one.
    clv_scene *scene = new_scene();
    add_sheet(scene, add_color(scene, 1, 0, 0, 0.5), 1, 0.4);
    add_sheet(scene, add_color(scene, 0, 1, 0, 0.5), 1, 0.2);
    add_sheet(scene, add_color(scene, 0, 0, 1, 1), 1, 0.1);
    add_sheet(scene, add_color(scene, 1, 1, 1, 1), 1, 0);
    stage set = stage_open(finished(scene));
    clv_vec3 right = {127.5, 63.75, 63.75};
    expect_pixel(&set, from_above(), MODE_HYBRID, 20, 30, right);
    assert_int_equal(set.stats.draw_calls, 2);
    expect_pixel(&set, from_above(), MODE_BSP, 20, 30, right);
    assert_false(glIsEnabled(GL_DEPTH_TEST));
    expect_pixel(&set, from_above(), MODE_PEEL, 20, 30, right);
    expect_pixel(&set, from_above(), MODE_ZBUFFER, 20, 30, (clv_vec3){63.75, 127.5, 63.75});
    expect_pixel(&set, from_above(), MODE_NONE, 20, 30, (clv_vec3){127.5, 191.25, 63.75});
    stage_close(&set);
}

TEST(a_back_shows_only_in_x_ray)
{
    clv_scene *scene = new_scene();
    add_sheet(scene, add_color(scene, 0, 1, 0, 1), 9, 0);
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    frame.camera.eye.z = -1;
    frame.xray_opacity = 0.2;
    for (int i = 0; i < 2 * MODE_COUNT; i++) {
        frame.xray = i % 2;
        expect_pixel(&set, frame, i / 2, 20, 30,
                     frame.xray ? (clv_vec3){204, 51, 204} : (clv_vec3){255, 0, 255});
    }
    stage_close(&set);
}

TEST(coplanar_faces_draw_in_file_order_from_any_angle)
{
    // Green over red, and red glass under both, on a slanted plane.
    clv_scene *flat = new_scene(), *scene = new_scene();
    add_sheet(flat, add_color(flat, 1, 0, 0, 0.5), 0.5, 0);
    add_sheet(flat, add_color(flat, 1, 0, 0, 1), 0.9, 0);
    add_sheet(flat, add_color(flat, 0, 1, 0, 1), 1, 0);
    transform slant = transform_rotation(vec3_normalize((clv_vec3){1, 2, 0}), 0.7);
    require_ok(
        source_place(scene->own_source, flat->source, &(instancing){"", .place = slant}, &error));
    clv_scene_destroy(flat);
    stage set = stage_open(finished(scene));
    uint64_t seed = 1;
    size_t green = 0, red[MODE_COUNT] = {0};
    for (int i = 0; i < 90; i++) {
        frame_settings frame = plain_frame(random_camera(scene, &seed, i % 2), 2 * SIDE, 2 * SIDE);
        frame.camera.orthographic = i % 5 == 0;
        uint8_t *picture = stage_draw(&set, frame, i % 3);
        for (const uint8_t *at = picture; at < picture + 3 * frame.width * frame.height; at += 3) {
            green += at[0] == 0;
            // Seen from behind, the opaque sheets are culled and the glass is alone, over magenta.
            red[i % 3] += at[0] > 0 && at[2] == 0;
        }
        free(picture);
    }
    assert_true(green > 10000);
    assert_int_equal(red[MODE_HYBRID] + red[MODE_BSP], 0);
    assert_true(red[MODE_ZBUFFER] > 1000);
    stage_close(&set);
}

TEST(a_texture_is_upright_repeats_and_is_cut_out)
{
    clv_scene *scene = new_scene();
    uint32_t material = add_texture(
        scene, 2, 2,
        (const uint8_t[][4]){{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {9, 9, 9, 0}});
    scene->source->materials.items[material].cutoff = 0.5F;
    add_sheet(scene, material, 3, 0);
    stage set = stage_open(finished(scene));
    // The picture spans six texels, and these pixels are at the centres of texels.
    frame_settings frame = from_above();
    frame.width = frame.height = 90;
    frame.camera.eye.z = 3;
    for (int repeat = 0; repeat < 90; repeat += 30) {
        expect_pixel(&set, frame, MODE_HYBRID, repeat + 7, 37, (clv_vec3){255, 0, 0});
        expect_pixel(&set, frame, MODE_BSP, repeat + 22, 37, (clv_vec3){0, 255, 0});
        expect_pixel(&set, frame, MODE_PEEL, 37, repeat + 22, (clv_vec3){0, 0, 255});
        expect_pixel(&set, frame, MODE_HYBRID, 52, repeat + 22, (clv_vec3){255, 0, 255});
    }
    stage_close(&set);
}

TEST(a_distant_texture_is_its_own_mean_and_nothing_of_its_neighbour)
{
    static uint8_t stripes[12 * 24][4], red[16 * 16][4];
    for (size_t i = 0; i < COUNT_OF(stripes); i++) {
        memcpy(stripes[i], (uint8_t[]){0, i % 2 ? 200 : 0, 80, 255}, 4);
        memcpy(red[i % COUNT_OF(red)], (uint8_t[]){255, 0, 0, 255}, 4);
    }
    clv_scene *scene = new_scene();
    add_texture(scene, 16, 16, (const uint8_t(*)[4])red);
    add_sheet(scene, add_texture(scene, 12, 24, (const uint8_t(*)[4])stripes), 4000, 0);
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    for (int height = 11; height < 4000; height *= 2) {
        frame.camera.eye.z = height;
        expect_pixel(&set, frame, MODE_HYBRID, height % SIDE, 17, (clv_vec3){0, 100, 80});
    }
    stage_close(&set);
}

TEST(attributes_run_unbroken_across_cuts)
{
    // A pentagon whose colours, normals and texture fit no one gradient, cut by unseen walls.
    uint64_t seed = 2;
    clv_scene *scene = new_scene();
    uint32_t clips = add_color(scene, 0, 0, 0, 0);
    for (int i = 0; i < 6; i++) {
        clv_vec3 at = random_point(&seed, 0.5), along = {cos(i), sin(i), 0};
        at.z = -0.2;
        add_face(scene, clips, 3, (clv_vec3[]){at, vec3_add(at, along), {at.x, at.y, 0.2}});
    }
    vertex corners[5];
    for (int i = 0; i < 5; i++) {
        corners[i] = vertex_at((clv_vec3){cos(i * 2 * PI / 5), sin(i * 2 * PI / 5), 0});
        vec3_to_floats(vec3_normalize(vec3_add(vec3_axis(2), random_point(&seed, 0.8))),
                       corners[i].normal);
        corners[i].uv[i % 2] = (float)random_between(&seed, 0, 1);
        corners[i].color[i % 3] = 40;
    }
    uint32_t material =
        add_texture(scene, 2, 1, (const uint8_t[][4]){{255, 255, 90, 255}, {90, 255, 255, 255}});
    require_ok(mesh_add_face(&scene->own_source->mesh,
                             (polygon){.corner_count = 5, .material = material}, corners, &error));
    stage set = {.scene = finished(scene)};
    require_ok(set.tree = clv_tree_build(scene, &(clv_tree_options){.splitter = CLV_SPLITTER_FIRST},
                                         &error));
    require_ok(set.drawer = renderer_create(scene, set.tree, &error));

    frame_settings frame = plain_frame(from_above().camera, 300, 300);
    uint8_t *whole = stage_draw(&set, frame, MODE_ZBUFFER),
            *cut = stage_draw(&set, frame, MODE_BSP);
    size_t parts = 0;
    for (size_t i = 0; i < clv_tree_fragment_count(set.tree); i++) {
        parts += clv_tree_fragment(set.tree, i).polygon == 6;
    }
    assert_true(parts >= 8);
    assert_true(share_wrong(cut, whole, &frame, NULL) < 2e-4);
    free(whole);
    free(cut);
    stage_close(&set);
}

TEST(anti_aliasing_blends_an_edge_in_every_mode)
{
    // The edge runs through the middle of column 48.
    clv_scene *scene = new_scene();
    add_sheet(scene, add_color(scene, 0, 1, 0, 0.8), 16.5 / 32, 0);
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    frame.samples = 4;
    for (draw_mode mode = 0; mode < MODE_COUNT; mode++) {
        expect_pixel(&set, frame, mode, 48, 30, (clv_vec3){153, 102, 153});
    }
    stage_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_blend_mode_follows_its_formula),
        cmocka_unit_test(each_mode_uses_just_what_its_name_says),
        cmocka_unit_test(a_back_shows_only_in_x_ray),
        cmocka_unit_test(coplanar_faces_draw_in_file_order_from_any_angle),
        cmocka_unit_test(a_texture_is_upright_repeats_and_is_cut_out),
        cmocka_unit_test(a_distant_texture_is_its_own_mean_and_nothing_of_its_neighbour),
        cmocka_unit_test(attributes_run_unbroken_across_cuts),
        cmocka_unit_test(anti_aliasing_blends_an_edge_in_every_mode),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
