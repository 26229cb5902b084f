// The portals that the inspector draws, against a sort of them all.
#include "support/check.h"
#include "support/scenes.h"
#include "viewer/inspector/near_portals.h"

TEST(among_sheets_the_portals_found_are_the_nearest_of_all)
{
    enum {
        WANTED = 32
    };
    clv_scene *scene = crossing_quads(3, 12, 0);
    clv_cells *cells = NULL;
    require_ok(cells = clv_cells_build(scene, NULL, &error));
    assert_true(cells->portals.count > 4 * WANTED);
    near_portal_array found = {0};
    point_array shape[3] = {{0}};
    uint64_t seed = 1;
    for (int trial = 0; trial < 10; trial++) {
        clv_vec3 eye = random_point(&seed, 0.5);
        assert_true(
            find_near_portals(cells, clv_cells_locate(cells, eye).cell, eye, WANTED, &found));
        assert_int_equal(found.count, WANTED);
        double furthest = 0;
        for (size_t i = 0; i < found.count; i++) {
            furthest = greater(furthest, found.items[i].distance);
        }
        // A straight line to a nearer corner crosses only portals that are nearer still.
        for (uint32_t i = 0; i < cells->portals.count; i++) {
            size_t times = 0;
            for (size_t k = 0; k < found.count; k++) {
                times += found.items[k].portal == i;
            }
            assert_true(times <= 1 && cells_portal_shape(cells, &cells->portals.items[i], shape));
            for (size_t k = 0; times == 0 && k < shape[0].count; k++) {
                assert_true(vec3_distance(shape[0].items[k], eye) >= furthest - 1e-9);
            }
        }
    }
    for (size_t i = 0; i < COUNT_OF(shape); i++) {
        ARRAY_FREE(shape[i]);
    }
    ARRAY_FREE(found);
    clv_cells_destroy(cells);
    clv_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(among_sheets_the_portals_found_are_the_nearest_of_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
