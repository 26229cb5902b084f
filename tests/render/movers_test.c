// Movers and sprites in the tree's order, against depth peeling and against formulas.
#include "base/hash.h"
#include "render/sheets.h"
#include "source/add_mover.h"
#include "source/instance.h"
#include "source/lighting.h"
#include "source/marching_cubes.h"
#include "source/shapes.h"
#include "support/check.h"
#include "support/landscapes.h"
#include "support/movers.h"
#include "support/scenes.h"

#define MOST_WRONG 0.001

static const clv_vec3 BACKGROUND = {255, 0, 255};

// Each moment is seen from somewhere else. Unsorted drawing must fail, or the scene proves nothing.
static void expect_exact(const char *name, clv_scene *scene, int moments, bool xray)
{
    stage set = stage_open(finished(scene));
    uint64_t seed = 7;
    double worst = 0, unsorted = 0;
    for (int i = 0; i < moments; i++) {
        clv_camera camera = {.eye = vec3_scale(random_direction(&seed), 3.4),
                             .up = {0, 0, 1},
                             .fov = 55,
                             .orthographic = i % 5 == 4};
        camera.eye.z = scene->source->terrains.items ? fabs(camera.eye.z) + 0.7 : camera.eye.z;
        frame_settings frame = plain_frame(camera, 240, 180);
        frame.time = 0.013 + 4.0 * i / moments;
        frame.xray = xray;
        frame.xray_opacity = 0.5;
        uint8_t *reference = stage_draw(&set, frame, MODE_PEEL);
        for (draw_mode mode = MODE_HYBRID; mode <= MODE_ZBUFFER; mode++) {
            uint8_t *picture = stage_draw(&set, frame, mode);
            double *most = mode == MODE_ZBUFFER ? &unsorted : &worst;
            *most = greater(*most, share_wrong(picture, reference, &frame, NULL));
            free(picture);
        }
        free(reference);
    }
    stage_close(&set);
    print_message("# %s: at worst %.4f%% wrong, and %.1f%% unsorted\n", name, 100 * worst,
                  100 * unsorted);
    assert_true(worst <= MOST_WRONG);
    assert_true(unsorted > 0.01);
}

static void add_moving_pane(clv_scene *scene, uint32_t material, course path)
{
    size_t polygons = scene->source->mesh.polygons.count,
           vertices = scene->source->mesh.vertices.count;
    add_face(scene, material, 4,
             (clv_vec3[]){{-1.2, -1, -0.8}, {-0.7, 1, -0.8}, {-0.9, 1, 0.9}, {-1.4, -1, 0.9}});
    require_ok(source_detach_mover(scene->own_source, polygons, vertices, path, &error));
}

static const course ACROSS = {.move = {{2.2, 0, 0}, 4}};

TEST(a_pane_passes_through_still_panes)
{
    clv_scene *scene = new_scene();
    clv_scene *panes = crossing_quads(3, 12, 4);
    require_ok(source_place(scene->own_source, panes->source,
                            &(instancing){"", .place = transform_identity()}, &error));
    clv_scene_destroy(panes);
    add_moving_pane(scene, add_color(scene, 0.1, 0.9, 0.3, 0.5), ACROSS);
    expect_exact("a pane through panes", scene, 20, false);
}

TEST(two_movers_pass_through_each_other)
{
    clv_scene *scene = new_scene();
    add_moving_shape(scene, (shape){SHAPE_KNOT, 0.7, 0.2, 48, 6},
                     add_color(scene, 0.9, 0.2, 0.1, 0.5), (clv_vec3){-0.7, 0, 0},
                     (course){.axis = {0.6, 0, 0.8}, .turn_seconds = 5, .move = {{1.4, 0, 0}, 4}});
    add_moving_shape(scene, (shape){SHAPE_SPHERE, 0.7, 0, 16, 8},
                     add_color(scene, 0.1, 0.5, 0.9, 0.5), (clv_vec3){0.7, 0.1, 0},
                     (course){.grow = {{0.3, 0, -0.5}, 1.5}, .move = {{-1.4, 0, 0}, 4}});
    expect_exact("two movers", scene, 20, false);
}

// A glass ball, which the tree keeps as one convex leaf, and one of each kind of thing that moves.
static clv_scene *everything(void)
{
    clv_scene *scene = new_scene();
    transform place = transform_translation((clv_vec3){0.3, 0.2, 0.1});
    require_ok(source_add_shape(scene->own_source, &(shape){SHAPE_SPHERE, 0.7, 0, 16, 8}, &place,
                                add_color(scene, 0.9, 0.9, 0.1, 0.4), &error));
    add_moving_pane(scene, add_color(scene, 0.1, 0.9, 0.3, 0.5), ACROSS);
    add_moving_shape(scene, (shape){SHAPE_TORUS, 0.6, 0.15, 12, 6},
                     add_color(scene, 0.2, 0.2, 0.2, 1), (clv_vec3){0, -0.5, 0},
                     (course){.axis = {1, 0, 0}, .turn_seconds = -3});
    add_four_metaballs(scene, add_color(scene, 0.1, 0.4, 1, 0.5), 14);
    billboard_view view = {add_color(scene, 1, 0.5, 0.1, 0.6), -0.4F, -0.3F, 0.8F, 0.9F, false};
    require_ok(source_add_billboard_views(scene->own_source, &view, 1, &error));
    uint64_t seed = 5;
    for (int i = 0; i < 8; i++) {
        billboard thing = {
            random_point(&seed, 1), {255, (uint8_t)(30 * i), 255, 255}, 0, 1, 0, i % 2,
            {{0, 0, 0.3}, 1}};
        require_ok(source_add_billboard(scene->own_source, thing, &error));
    }
    return scene;
}

TEST(metaballs_sprites_and_solids_mix)
{
    expect_exact("everything", everything(), 10, false);
}

TEST(a_mirrored_copy_keeps_its_fronts_and_its_order)
{
    clv_scene *scene = new_scene(), *other = finished(everything());
    transform mirror = transform_scaling((clv_vec3){-1, 0.9, 1.1});
    require_ok(
        source_place(scene->own_source, other->source, &(instancing){"", .place = mirror}, &error));
    clv_scene_destroy(other);
    expect_exact("mirrored", scene, 4, false);
}

TEST(movers_pass_through_terrain)
{
    for (int xray = 0; xray < 2; xray++) {
        clv_scene *scene = everything();
        add_hills(scene, 24, 24, 0);
        expect_exact(xray ? "terrain in X-ray" : "terrain", scene, 5, xray);
    }
}

TEST(a_mover_is_where_its_course_says_in_every_mode)
{
    clv_scene *scene = new_scene();
    add_sheet(scene, add_color(scene, 0, 1, 0, 1), 0.2, 0);
    require_ok(
        source_detach_mover(scene->own_source, 0, 0, (course){.move = {{0.75, 0, 0}, 3}}, &error));
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    const int column_at[] = {32, 40, 48, 56, 48, 40, 32};
    for (size_t i = 0; i < COUNT_OF(column_at); i++) {
        frame.time = (double)i;
        draw_mode mode = (draw_mode)(i % MODE_COUNT);
        expect_pixel(&set, frame, mode, column_at[i] - 5, 30, (clv_vec3){0, 255, 0});
        expect_pixel(&set, frame, mode, column_at[i] - 8, 30, BACKGROUND);
    }
    stage_close(&set);
}

TEST(a_sprite_stands_on_its_point_and_shows_the_side_that_faces_the_eye)
{
    clv_scene *scene = new_scene();
    for (uint8_t i = 0; i < 8; i++) {
        uint32_t material = add_texture(
            scene, 2, 1, (const uint8_t[][4]){{0, (uint8_t)(30 * i), 0, 255}, {0, 0, 200, 255}});
        scene->source->materials.items[material].nearest = true;
        require_ok(source_add_billboard_views(
            scene->own_source, &(billboard_view){material, -0.5F, 0, 1, 0.5F, i == 3}, 1, &error));
    }
    require_ok(source_add_billboard(
        scene->own_source,
        (billboard){.color = {255, 255, 255, 255}, .view_count = 8, .heading = 90}, &error));
    stage set = stage_open(finished(scene));
    for (int i = 0; i < 8; i++) {
        double angle = radians(90 + 45 * i - 15);
        frame_settings frame = plain_frame(
            (clv_camera){.eye = {cos(angle), sin(angle), 0}, .up = {0, 0, 1}, .fov = 90}, SIDE,
            SIDE);
        frame.unlit = true;
        draw_mode mode = (draw_mode)(i % MODE_COUNT);
        expect_pixel(&set, frame, mode, i == 3 ? 46 : 17, 17, (clv_vec3){0, 30 * i, 0});
        expect_pixel(&set, frame, mode, 24, 33, BACKGROUND);
        expect_pixel(&set, frame, mode, 14, 24, BACKGROUND);
    }
    stage_close(&set);
}

TEST(a_light_brightens_a_lightmap_as_it_passes)
{
    clv_scene *scene = new_scene();
    lit_patch face = {add_color(scene, 0.5, 0.5, 0.5, 1),
                      {-1, 1, 0},
                      {2, 0, 0},
                      {0, -2, 0},
                      {0, 0, 1},
                      {0.2, 0.2, 0.2}};
    require_ok(source_add_lit_patch(scene->own_source, &face, SIDE, &error));
    add_sheet(scene, face.material, 1, 0);
    assert_true(ARRAY_PUSH(scene->own_source->lights,
                           (point_light){{-4, 0, 0.5}, {2, 1, 0}, 1.5, {{4, 0, 0}, 1}}));
    stage set = stage_open(finished(scene));
    frame_settings frame = from_above();
    frame.unlit = false;
    double distance = vec3_length((clv_vec3){16.5 / 32, 0.5 / 32, 0.5});
    for (int time = 0; time < 3; time++) {
        frame.time = time;
        double light = time == 1 ? 0.5 / distance * (1 - distance / 1.5) : 0;
        expect_pixel(&set, frame, MODE_HYBRID, 48, 32,
                     vec3_scale((clv_vec3){0.2 + 2 * light, 0.2 + light, 0.2}, 127.5));
    }
    stage_close(&set);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pane_passes_through_still_panes),
        cmocka_unit_test(two_movers_pass_through_each_other),
        cmocka_unit_test(metaballs_sprites_and_solids_mix),
        cmocka_unit_test(a_mirrored_copy_keeps_its_fronts_and_its_order),
        cmocka_unit_test(movers_pass_through_terrain),
        cmocka_unit_test(a_mover_is_where_its_course_says_in_every_mode),
        cmocka_unit_test(a_sprite_stands_on_its_point_and_shows_the_side_that_faces_the_eye),
        cmocka_unit_test(a_light_brightens_a_lightmap_as_it_passes),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
