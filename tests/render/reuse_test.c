// Orders, lists and pictures that reuse the last frame's, against those made from nothing.
#include "render/pictures.h"
#include "render/renderer_state.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

// Mostly small steps, with now and then a leap or a turn that culls.
static void wander(clv_camera *camera, int step, uint64_t *seed)
{
    camera->eye = step % 16 == 0
                      ? vec3_scale(random_direction(seed), step % 32 ? 2 : 6)
                      : vec3_add(camera->eye, random_point(seed, step % 3 ? 0.002 : 0.05));
    camera->target = vec3_add(camera->target, random_point(seed, step % 4 ? 0 : 0.1));
}

static void assert_same_indices(clv_indices actual, clv_indices expected)
{
    assert_int_equal(actual.count, expected.count);
    assert_true(actual.count == 0 ||
                memcmp(actual.items, expected.items, actual.count * sizeof *actual.items) == 0);
}

TEST(a_kept_order_is_the_order_found_afresh)
{
    clv_scene *scenes[] = {glass_knot(100, 12), scattered_bodies(2, 30), crossing_quads(1, 90, 5)};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        clv_tree *tree = checked_tree(scenes[i], (clv_tree_options){0});
        clv_order *kept = clv_order_create(tree);
        clv_camera camera = {.up = {0, 0, 1}, .fov = 50};
        for (int step = 0; step < 96; step++) {
            wander(&camera, step, &seed);
            clv_plane sides[4];
            camera_frustum(&camera, 100, 100, sides);
            clv_view view = {camera.eye, .frustum = sides, .frustum_plane_count = step % 7 ? 4 : 0};
            clv_order *fresh = clv_order_create(tree);
            assert_same_indices(clv_order_back_to_front(kept, &view),
                                clv_order_back_to_front(fresh, &view));
            clv_order_destroy(fresh);
        }
        clv_order_destroy(kept);
        clv_tree_destroy(tree);
        clv_scene_destroy(scenes[i]);
    }
}

static void assert_same_list(const triangle_list *actual, const triangle_list *expected)
{
    assert_same_indices((clv_indices){actual->indices.items, actual->indices.count},
                        (clv_indices){expected->indices.items, expected->indices.count});
    assert_int_equal(actual->part_count, expected->part_count);
    assert_int_equal(actual->batches.count, expected->batches.count);
    assert_memory_equal(actual->batches.items, expected->batches.items,
                        actual->batches.count * sizeof(clv_batch));
}

// Returns the share of the indices that were written again.
static double check_frame(stage *set, frame_builder *plain, frame_settings frame)
{
    frame_stats stats;
    list_memory_forget(&plain->merged.memory);
    require_ok(renderer_draw(set->drawer, &frame, &stats, &error) &&
               frame_build(plain, &frame, NULL, NULL, &error));
    const triangle_list *expected = &plain->lists[LIST_BACK_TO_FRONT];
    assert_same_list(&set->drawer->builder.lists[LIST_BACK_TO_FRONT], expected);

    size_t count = expected->indices.count, changed = 0;
    uint32_t *on_gpu = ALLOCATE(uint32_t, count);
    glBindBuffer(GL_COPY_READ_BUFFER, set->drawer->lists.all[LIST_BACK_TO_FRONT].buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)(count * sizeof *on_gpu), on_gpu);
    assert_same_indices((clv_indices){on_gpu, count},
                        (clv_indices){expected->indices.items, count});
    free(on_gpu);
    const list_memory *memory = &set->drawer->builder.merged.memory;
    for (size_t i = 0; i < memory->change_count; i++) {
        changed += memory->changes[i].count;
    }
    return count > 0 ? (double)changed / (double)count : 1;
}

TEST(a_kept_list_and_its_copy_on_the_gpu_are_the_list_written_afresh)
{
    clv_scene *scenes[] = {glass_knot(200, 20), crossing_tori(20), crossing_quads(1, 160, 2)};
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        stage set = stage_open(scenes[i]);
        frame_builder plain;
        mesh_options options = {set.drawer->shader.frame,
                                .row_of_polygon = set.drawer->table.row_of_polygon};
        require_ok(frame_builder_create(&plain, set.scene, set.tree, NULL, &error) &&
                   frame_builder_set_mesh(&plain, &options, &error) &&
                   frame_builder_set_movers(&plain, set.scene, NULL, &error));
        plain.from.has_batches = set.drawer->builder.from.has_batches = i != 1;
        frame_settings frame = plain_frame((clv_camera){.up = {0, 0, 1}, .fov = 50}, 16, 16);
        int mostly_kept = 0;
        for (int step = 0; step < 64; step++) {
            wander(&frame.camera, step, &seed);
            frame.mode = step % 13 == 12 ? MODE_ZBUFFER : step / 8 % 2 ? MODE_BSP : MODE_HYBRID;
            frame.xray = step / 5 % 3 == 0;
            frame.inspection.scrub = step % 29 == 28 ? SCRUB_BACK_TO_FRONT : SCRUB_OFF;
            mostly_kept += check_frame(&set, &plain, frame) < 0.5;
        }
        print_message("# %d of 64 frames kept most of their list\n", mostly_kept);
        assert_true(i == 2 || mostly_kept >= 8);
        frame_builder_free(&plain);
        stage_close(&set);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kept_order_is_the_order_found_afresh),
        cmocka_unit_test(a_kept_list_and_its_copy_on_the_gpu_are_the_list_written_afresh),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
