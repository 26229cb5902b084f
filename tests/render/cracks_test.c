// From inside a sealed level, the background must never show.
#include "base/hash.h"
#include "document/document.h"
#include "render/pictures.h"
#include "support/brushwork.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

static void expect_no_background(clv_scene *scene, clv_vec3 eye, int views)
{
    stage set = stage_open(scene);
    uint64_t seed = 1;
    for (int view = 0; view < views; view++) {
        clv_camera camera = {
            .eye = vec3_add(eye, random_point(&seed, 8)), .up = {0, 0, 1}, .fov = 90};
        camera.target = vec3_add(camera.eye, random_direction(&seed));
        frame_settings frame = plain_frame(camera, 400, 300);
        uint8_t *picture = stage_draw(&set, frame, view % 3);
        for (int i = 0; i < frame.width * frame.height; i++) {
            require(memcmp(picture + 3 * i, frame.background, 3) != 0, "view %d, pixel %d", view,
                    i);
        }
        free(picture);
    }
    stage_close(&set);
}

TEST(a_turned_room_full_of_t_junctions_has_no_cracks)
{
    uint64_t seed = 2;
    clv_scene *scene = new_scene();
    transform turn = transform_rotation(vec3_normalize((clv_vec3){1, 2, 3}), 0.5);
    add_room(scene, (clv_box){{-200, -200, -100}, {200, 200, 100}}, 0, &turn);
    for (int i = 0; i < 120; i++) {
        clv_vec3 at = random_point(&seed, 190);
        at.z = i % 2 ? 100 : -100;
        add_brush(scene, box_grown((clv_box){at, at}, random_between(&seed, 2, 9)),
                  CLV_CONTENTS_SOLID, BRUSH_STRUCTURAL, &turn);
    }
    add_entity(scene, (clv_vec3){0, 0, 0});
    scene->source->materials.items[DEFAULT_MATERIAL].two_sided = false;
    world built = world_open(scene);
    clv_cells_destroy(built.cells);
    clv_tree_destroy(built.tree);
    expect_no_background(scene, (clv_vec3){0, 0, 0}, 90);
}

TEST(a_real_map_has_no_cracks)
{
    const char *path = corpus_path("quake-map/librequake/lq1/maps/src/dm/lqdm8.map");
    document opened;
    require_ok(document_open(&opened, path, &(read_options){0}, &error) &&
               document_need_surfaces(&opened, NULL, &error));
    clv_scene *scene = g_steal_pointer(&opened.level.scene);
    expect_no_background(scene, scene->start.eye, 30);
    document_close(&opened);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turned_room_full_of_t_junctions_has_no_cracks),
        cmocka_unit_test(a_real_map_has_no_cracks),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
