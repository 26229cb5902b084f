// Terrain among other geometry, against depth peeling; and its level of detail.
#include "formats/formats.h"
#include "render/pictures.h"
#include "render/terrain_uploads.h"
#include "source/instance.h"
#include "source/shapes.h"
#include "support/check.h"
#include "support/files.h"
#include "support/landscapes.h"
#include "support/scenes.h"

#include <stdio.h>

enum {
    WIDTH = 320,
    HEIGHT = 240,
    CAMERAS = 8,
};

// Crossing quads, a lake, a solid block and a glass one, all of which the hills run through.
static clv_scene *busy_hills(uint32_t tiles, uint32_t voids_every)
{
    clv_scene *scene = new_scene(), *quads = crossing_quads(5, 12, 3);
    transform place = transform_scaling((clv_vec3){1, 1, 0.4});
    require_ok(
        source_place(scene->own_source, quads->source, &(instancing){"", .place = place}, &error));
    clv_scene_destroy(quads);
    add_face(scene, add_color(scene, 0, 0.3, 1, 0.5), 4,
             (clv_vec3[]){
                 {-1.7, -1.2, -0.03}, {1.9, -1.2, -0.03}, {1.9, 1.7, -0.03}, {-1.7, 1.7, -0.03}});
    add_box(scene, add_color(scene, 1, 0.2, 0, 1), (clv_box){{1.2, -1, -0.2}, {1.6, -0.5, 0.4}});
    add_box(scene, add_color(scene, 1, 1, 0, 0.4), (clv_box){{-1.6, 0.4, -0.2}, {-1, 1, 0.5}});
    transform ball = transform_translation((clv_vec3){-1.2, -1.6, 0});
    shape sphere = {.kind = SHAPE_SPHERE, .radius = 0.35, .segments = 12, .sides = 8};
    require_ok(source_add_shape(scene->own_source, &sphere, &ball, add_color(scene, 0, 1, 1, 0.5),
                                &error));
    add_hills(scene, tiles, tiles + 7, voids_every);
    return finished(scene);
}

static clv_camera camera_numbered(const clv_scene *scene, int number, uint64_t *seed)
{
    if (number < 3) {
        const view_kind views[] = {VIEW_PERSPECTIVE, VIEW_OBLIQUE, VIEW_TOP};
        return camera_resolve(scene, &(camera_request){.view = views[number]}, 4.0 / 3);
    }
    return random_camera(scene, seed, number % 2);
}

// Consumes the scene.
static void compare_with_peeling(const char *name, clv_scene *scene, bool xray)
{
    stage set = stage_open(scene);
    uint64_t seed = 1;
    double worst[MODE_NONE + 1] = {0};
    for (int i = 0; i < CAMERAS; i++) {
        frame_settings frame = plain_frame(camera_numbered(scene, i, &seed), WIDTH, HEIGHT);
        frame.xray = xray;
        frame.xray_opacity = 0.5;
        uint8_t *reference = stage_draw(&set, frame, MODE_PEEL);
        for (draw_mode mode = MODE_HYBRID; mode <= MODE_NONE; mode++) {
            uint8_t *picture = stage_draw(&set, frame, mode);
            worst[mode] = greater(worst[mode], 100 * share_wrong(picture, reference, &frame, NULL));
            free(picture);
        }
        free(reference);
    }
    stage_close(&set);
    printf("# %s, worst %% wrong: hybrid %.3f, bsp %.3f, zbuffer %.1f, none %.1f\n", name, worst[0],
           worst[1], worst[2], worst[3]);
    assert_true(worst[MODE_HYBRID] <= 0.1);
    assert_true(worst[MODE_BSP] <= 0.1);
    assert_true(worst[MODE_NONE] > 1);
}

TEST(a_lake_and_buildings_in_hills)
{
    compare_with_peeling("coarse hills with holes", busy_hills(24, 40), false);
    compare_with_peeling("hills at several levels of detail", busy_hills(600, 0), false);
}

TEST(the_same_under_xray)
{
    compare_with_peeling("X-ray", busy_hills(40, 0), true);
}

TEST(the_valley)
{
    clv_scene *scene = NULL;
    clv_source *valley;
    require_ok(valley = read_source(source_path("data/valley.level.json"), NULL, &error));
    scene = scene_owning(valley);
    assert_int_equal(scene->source->warnings.all.count, 0);
    compare_with_peeling("valley", scene, false);
}

TEST(a_polygon_that_lies_on_the_ground_is_drawn_over_it)
{
    clv_scene *scene = new_scene();
    add_hills(scene, 40, 40, 0);
    scene->source->terrains.items->scale.z = 0;
    add_face(scene, add_color(scene, 1, 0, 0, 1), 4,
             (clv_vec3[]){{-1.5, -1, 0}, {1.5, -1, 0}, {1.5, 1, 0}, {-1.5, 1, 0}});
    stage set = stage_open(finished(scene));
    clv_camera camera = {.eye = {0.1, -0.7, 0.5}, .up = {0, 0, 1}, .fov = 25};
    frame_settings frame = plain_frame(camera, WIDTH, HEIGHT);
    frame.unlit = true;
    for (draw_mode mode = MODE_HYBRID; mode <= MODE_BSP; mode++) {
        uint8_t *picture = stage_draw(&set, frame, mode);
        for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
            assert_memory_equal(picture + 3 * i, "\xff\0\0", 3);
        }
        free(picture);
    }
    stage_close(&set);
}

TEST(culling_never_changes_a_picture)
{
    stage set = stage_open(busy_hills(500, 5000));
    uint64_t seed = 2;
    for (int round = 0; round < 12; round++) {
        frame_settings frame = plain_frame(random_camera(set.scene, &seed, true), WIDTH, HEIGHT);
        frame.camera.orthographic = round % 3 == 0;
        frame.camera.fov = 30;
        uint8_t *culled = stage_draw(&set, frame, round % 2 ? MODE_BSP : MODE_HYBRID);
        size_t drawn = set.stats.fragments_drawn;
        frame.no_cull = true;
        uint8_t *all = stage_draw(&set, frame, round % 2 ? MODE_BSP : MODE_HYBRID);
        assert_true(memcmp(culled, all, (size_t)3 * WIDTH * HEIGHT) == 0);
        assert_true(drawn < set.stats.fragments_drawn);
        free(culled);
        free(all);
    }
    stage_close(&set);
}

TEST(distant_patches_have_less_detail_and_no_cracks)
{
    clv_scene *scene = new_scene();
    add_hills(scene, 1500, 2000, 0);
    stage set = stage_open(finished(scene));
    // Every ray of this view meets the ground.
    clv_camera camera = {
        .eye = {0, -1.2, 0.4}, .target = {0, -0.75, 0}, .up = {0, 0, 1}, .fov = 45};
    frame_settings frame = plain_frame(camera, WIDTH, HEIGHT);
    uint8_t *picture = stage_draw(&set, frame, MODE_HYBRID);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) {
        assert_memory_not_equal(picture + 3 * i, frame.background, 3);
    }
    size_t near = set.stats.fragments_drawn;
    assert_true(near < (size_t)WIDTH * HEIGHT);

    // Far more pages than are kept, and back again.
    frame_settings close_up = plain_frame(camera, WIDTH, HEIGHT);
    close_up.camera.fov = 10;
    for (int i = 0; i < 48; i++) {
        int row = i / 8, column = i % 8;
        close_up.camera.target = (clv_vec3){0.5 * column - 1.75, 0.5 * row - 1.25, 0};
        close_up.camera.eye = vec3_add(close_up.camera.target, (clv_vec3){0, -0.1, 1});
        free(stage_draw(&set, close_up, MODE_HYBRID));
    }
    uint8_t *again = stage_draw(&set, frame, MODE_HYBRID);
    assert_true(memcmp(picture, again, (size_t)3 * WIDTH * HEIGHT) == 0);
    free(picture);
    free(again);

    frame.camera.eye = (clv_vec3){0, -20, 20};
    free(stage_draw(&set, frame, MODE_HYBRID));
    assert_true(10 * set.stats.fragments_drawn < near);
    stage_close(&set);
}

TEST(terrain_that_has_been_seen_stays_on_the_gpu_and_takes_one_draw_call)
{
    clv_scene *scene = new_scene();
    add_hills(scene, 300, 300, 2000);
    stage set = stage_open(finished(scene));
    clv_camera camera = {.eye = {0, -1.2, 0.4}, .up = {0, 0, 1}, .fov = 45};
    for (draw_mode mode = MODE_HYBRID; mode <= MODE_BSP; mode++) {
        size_t bytes[2];
        for (size_t lap = 0; lap < COUNT_OF(bytes); lap++) {
            uploads_begin();
            for (int i = 0; i < 3; i++) {
                camera.eye.x = 0.3 * i;
                free(stage_draw(&set, plain_frame(camera, WIDTH, HEIGHT), mode));
                assert_int_equal(set.stats.draw_calls, 1);
            }
            bytes[lap] = uploads_end();
        }
        assert_true(bytes[0] > 50000);
        assert_in_range(bytes[1], 0, 1000);
    }
    stage_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lake_and_buildings_in_hills),
        cmocka_unit_test(the_same_under_xray),
        cmocka_unit_test(the_valley),
        cmocka_unit_test(a_polygon_that_lies_on_the_ground_is_drawn_over_it),
        cmocka_unit_test(culling_never_changes_a_picture),
        cmocka_unit_test(distant_patches_have_less_detail_and_no_cracks),
        cmocka_unit_test(terrain_that_has_been_seen_stays_on_the_gpu_and_takes_one_draw_call),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
