// Leaving out what walls hide must save much, and change no picture.
#include "base/hash.h"
#include "document/document.h"
#include "render/pictures.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

#include <glib.h>

enum {
    WIDTH = 160,
    HEIGHT = 120,
    VIEWS = 240, // the share drawn differs greatly from view to view
};

// At a player's height above a random floor, looking any way.
static clv_camera camera_above_floor(const stage *set, uint64_t *seed)
{
    size_t floor;
    do {
        floor = (size_t)random_between(seed, 0, (double)set->scene->mesh.polygons.count);
    } while (set->tree->planes.items[floor].normal.z < 0.9);
    clv_camera camera = {
        .eye = polygon_centre(tree_polygon_winding(set->tree, floor)), .up = {0, 0, 1}, .fov = 75};
    camera.eye.z += 41;
    clv_vec3 way = random_direction(seed);
    camera.target = vec3_add(camera.eye, (clv_vec3){way.x, way.y, way.z / 3});
    return camera;
}

static void check_level(const char *path, const char *map)
{
    document opened;
    require_ok(document_open(&opened, path, &(read_options){.map = map}, &error) &&
               document_need_surfaces(&opened, NULL, &error));
    stage set = stage_open(g_steal_pointer(&opened.level.scene));
    uint64_t seed = 1;
    size_t drawn[2] = {0}, changed = 0;
    for (int view = 0; view < VIEWS; view++) {
        frame_settings frame = plain_frame(camera_above_floor(&set, &seed), WIDTH, HEIGHT);
        frame.samples = view % 4 < 2 ? 1 : 4;
        uint8_t *pictures[2];
        for (int off = 0; off < 2; off++) {
            frame.no_occlusion = off;
            pictures[off] = stage_draw(&set, frame, view % 2 ? MODE_BSP : MODE_HYBRID);
            drawn[off] += set.stats.fragments_drawn;
        }
        for (int i = 0; i < 3 * WIDTH * HEIGHT; i += 3) {
            changed += memcmp(pictures[0] + i, pictures[1] + i, 3) != 0;
        }
        free(pictures[0]);
        free(pictures[1]);
    }
    print_message("# %zu drawn of %zu\n", drawn[0], drawn[1]);
    assert_true(4 * drawn[0] < drawn[1]);
    assert_int_equal(changed, 0);
    stage_close(&set);
    document_close(&opened);
}

TEST(a_doom_map_with_sprites_skies_and_gratings)
{
    check_level(freedoom_path(2), "MAP12");
}

TEST(a_quake_map_with_water)
{
    check_level(corpus_path("quake-map/librequake/lq1/maps/src/e1/lq_e1m7.map"), NULL);
}

TEST(a_quake_iii_level_with_patches_and_decals)
{
    check_level(openarena_maps_path(), "oa_dm4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_doom_map_with_sprites_skies_and_gratings),
        cmocka_unit_test(a_quake_map_with_water),
        cmocka_unit_test(a_quake_iii_level_with_patches_and_decals),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
