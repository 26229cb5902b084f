// Traces and sweeps among the fragments of crowded nodes, against brute force and a formula.
#include "base/hash.h"
#include "source/shapes.h"
#include "support/brushwork.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

#include <cleave/trace.h>

enum {
    TILES = 30
};

// A unit sphere, over a floor of many tiles at z = -2.
static world ball_over_tiles(void)
{
    clv_scene *scene = new_scene();
    transform place = transform_identity();
    require_ok(source_add_shape(scene->own_source, &(shape){SHAPE_SPHERE, 1, 0, 40, 20}, &place, 0,
                                &error));
    for (int i = 0; i < TILES * TILES; i++) {
        int column = i % TILES, row = i / TILES;
        clv_vec3 corner = {0.2 * column - 3, 0.2 * row - 3, -2}, tile[4];
        box_side((clv_box){corner, vec3_add(corner, (clv_vec3){0.2, 0.2, 0})}, 5, tile);
        add_face(scene, 0, 4, tile);
    }
    world built = world_open(scene);
    assert_true(built.tree->crowded.nodes.count > (size_t)2 * TILES * TILES);
    return built;
}

TEST(a_trace_meets_the_nearest_polygon)
{
    world built = ball_over_tiles();
    uint64_t seed = 1;
    int hits = 0;
    for (int i = 0; i < 600; i++) {
        clv_vec3 start = random_point(&seed, 3), end = random_point(&seed, 3);
        double nearest = HUGE_VAL;
        for (size_t k = 0; k < built.scene->mesh.polygons.count; k++) {
            double fraction = line_meets_polygon(start, vec3_sub(end, start),
                                                 tree_polygon_winding(built.tree, k), 0);
            nearest = fraction >= 0 && fraction <= 1 ? fmin(nearest, fraction) : nearest;
        }
        clv_hit found = clv_tree_trace(built.tree, start, end);
        assert_int_equal(found.hit, nearest <= 1);
        assert_int_equal(clv_tree_sees(built.tree, start, end), !found.hit);
        if (found.hit) {
            assert_near(found.fraction, nearest, 1e-4);
            hits++;
        }
    }
    assert_in_range(hits, 100, 500);
    world_close(&built);
}

TEST(a_falling_box_lands_on_the_ball_or_the_floor)
{
    world built = ball_over_tiles();
    const clv_vec3 half = {0.1, 0.1, 0.1};
    for (int i = 0; i < 2; i++) {
        clv_hit found = clv_tree_sweep(built.tree, built.cells, half, (clv_vec3){2.0 * i, 0, 3},
                                       (clv_vec3){2.0 * i, 0, -3});
        assert_near(found.point.z, i == 0 ? 1.1 : -1.9, 1e-4);
    }
    world_close(&built);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trace_meets_the_nearest_polygon),
        cmocka_unit_test(a_falling_box_lands_on_the_ball_or_the_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
