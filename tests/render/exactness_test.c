// The tree's modes against depth peeling of the unsplit input.
#include "formats/formats.h"
#include "render/pictures.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

#include <stdio.h>

enum {
    CAMERAS = 10
};

typedef struct trial {
    bool xray;
    bool is_cad; // the bound is on the mean, not on the worst camera
} trial;

static void compare_with_peeling(const char *name, clv_scene *scene, trial rules)
{
    stage set = stage_open(scene);
    uint64_t seed = 1;
    double worst[MODE_ZBUFFER + 1] = {0}, mean[MODE_ZBUFFER + 1] = {0};
    for (int i = 0; i < CAMERAS; i++) {
        frame_settings frame = plain_frame(random_camera(scene, &seed, i % 5 == 4), 400, 300);
        frame.xray = rules.xray;
        frame.xray_opacity = 0.5;
        uint8_t *reference = stage_draw(&set, frame, MODE_PEEL);
        bool *left_out = rules.is_cad ? coincident_pixels(set.tree, &frame) : NULL;
        for (draw_mode mode = MODE_HYBRID; mode <= MODE_ZBUFFER; mode++) {
            uint8_t *picture = stage_draw(&set, frame, mode);
            double percent = 100 * share_wrong(picture, reference, &frame, left_out);
            worst[mode] = greater(worst[mode], percent);
            mean[mode] += percent / CAMERAS;
            free(picture);
        }
        free(left_out);
        free(reference);
    }
    stage_close(&set);
    printf("# %s, %% wrong, mean and worst: hybrid %.3f %.3f, bsp %.3f %.3f, zbuffer %.1f %.1f\n",
           name, mean[0], worst[0], mean[1], worst[1], mean[2], worst[2]);
    const double *judged = rules.is_cad ? mean : worst;
    double bound = rules.is_cad ? 0.15 : 0.1;
    assert_true(judged[MODE_HYBRID] <= bound);
    assert_true(judged[MODE_BSP] <= bound);
    assert_true(judged[MODE_ZBUFFER] > 10 * bound);
}

static clv_scene *scene_of_file(const char *path)
{
    clv_source *source;
    require_ok(source = read_source(path, &(read_options){0}, &error));
    return scene_owning(source);
}

static void compare_file(const char *path, trial rules)
{
    compare_with_peeling(strrchr(path, '/') + 1, scene_of_file(path), rules);
}

TEST(crossing_glass_quads)
{
    compare_with_peeling("glass quads", crossing_quads(1, 60, 0), (trial){0});
}

TEST(glass_among_opaque_quads_far_from_the_origin)
{
    compare_with_peeling("mixed quads",
                         moved_scene(crossing_quads(2, 60, 3), 1e-2, (clv_vec3){4e5, 5e6, 300}),
                         (trial){0});
}

TEST(crossing_glass_tori)
{
    compare_with_peeling("tori", crossing_tori(39), (trial){0});
}

TEST(a_smooth_model)
{
    compare_file(corpus_path("mesh/spot/spot_quadrangulated.obj"), (trial){.xray = true});
}

TEST(a_model_with_glass_and_textures)
{
    compare_file(corpus_path("mesh/gltf/GlassVaseFlowers/GlassVaseFlowers.glb"), (trial){0});
}

TEST(a_cad_house)
{
    compare_file(assimp_model_path("IFC/AC14-FZK-Haus.ifc"), (trial){.xray = true, .is_cad = true});
}

TEST(a_cad_engine)
{
    compare_file(assimp_model_path("glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"),
                 (trial){.xray = true, .is_cad = true});
}

TEST(culling_never_changes_a_picture)
{
    clv_scene *showcase = scene_of_file(source_path("data/showcase.level.json"));
    clv_scene *scenes[] = {showcase, crossing_quads(3, 100, 2)};
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        stage set = stage_open(scenes[i]);
        size_t drawn[2] = {0};
        for (int round = 0; round < 24; round++) {
            frame_settings frame = plain_frame(random_camera(set.scene, &seed, true), 200, 150);
            if (set.scene->start.given && round >= 8) {
                // The building is a small part of its landscape.
                frame.camera.eye = vec3_add(set.scene->start.target, random_point(&seed, 5));
            }
            frame.camera.target = vec3_add(frame.camera.eye, random_point(&seed, 1));
            frame.camera.orthographic = round % 3 == 0;
            frame.samples = round % 4 < 2 ? 1 : 4;
            uint8_t *pictures[2];
            for (int off = 0; off < 2; off++) {
                frame.no_cull = off;
                pictures[off] = stage_draw(&set, frame, round % 2 ? MODE_BSP : MODE_HYBRID);
                drawn[off] += set.stats.fragments_drawn;
            }
            assert_true(memcmp(pictures[0], pictures[1], 3 * 200 * 150) == 0);
            free(pictures[0]);
            free(pictures[1]);
        }
        assert_true(2 * drawn[0] < drawn[1]);
        stage_close(&set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossing_glass_quads),
        cmocka_unit_test(glass_among_opaque_quads_far_from_the_origin),
        cmocka_unit_test(crossing_glass_tori),
        cmocka_unit_test(a_smooth_model),
        cmocka_unit_test(a_model_with_glass_and_textures),
        cmocka_unit_test(a_cad_house),
        cmocka_unit_test(a_cad_engine),
        cmocka_unit_test(culling_never_changes_a_picture),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
