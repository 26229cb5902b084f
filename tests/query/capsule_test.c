// Swept spheres and capsules, against formulas and against distances found by brute force.
#include "base/hash.h"
#include "collide/collide.h"
#include "level/level.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

static clv_level level_of(clv_scene *scene)
{
    return (clv_level){scene, clv_tree_build(scene, NULL, NULL),
                       .cells = clv_cells_build(scene, NULL, NULL)};
}

static clv_hit swept(const clv_level *level, clv_shape shape, clv_vec3 start, clv_vec3 end)
{
    clv_hit found;
    require_ok(clv_level_sweep(level, NULL, shape, start, end, &found, &error));
    return found;
}

TEST(a_sphere_meets_a_face_an_edge_and_a_corner_where_it_should)
{
    clv_scene *scene = new_scene();
    add_box(scene, DEFAULT_MATERIAL, (clv_box){{-1, -1, -1}, {0, 0, 0}});
    clv_level level = level_of(finished(scene));
    clv_shape ball = {.radius = 0.5};
    double reach = 0.5 + scene->tolerance;
    assert_near(swept(&level, ball, (clv_vec3){-0.5, -0.5, 3}, (clv_vec3){-0.5, -0.5, -3}).point.z,
                reach, 1e-8);
    clv_hit edge = swept(&level, ball, (clv_vec3){0.3, -0.5, 3}, (clv_vec3){0.3, -0.5, -3});
    assert_near(edge.point.z, sqrt(reach * reach - 0.09), 1e-8);
    assert_near_point(edge.normal, 0.6, 0, 0.8, 1e-4);
    assert_near(swept(&level, ball, (clv_vec3){0.3, 0.3, 3}, (clv_vec3){0.3, 0.3, -3}).point.z,
                sqrt(reach * reach - 0.18), 1e-8);
    assert_false(swept(&level, ball, (clv_vec3){0.36, 0.36, 3}, (clv_vec3){0.36, 0.36, -3}).hit);
    assert_true(swept(&level, ball, (clv_vec3){0.2, 0.2, 0.2}, (clv_vec3){3, 3, 3}).stuck);
    level_free(&level);
}

TEST(a_capsule_slides_over_seams_and_leaves_what_it_touches)
{
    clv_scene *scene = new_scene();
    for (int i = 0; i < 4; i++) {
        add_box(scene, DEFAULT_MATERIAL, (clv_box){{i, -1, -1}, {i + 1, 1, 0}});
    }
    clv_level level = level_of(finished(scene));
    clv_shape body = {.radius = 0.25, .half_axis = {0.25, 0, 0.5}};
    clv_vec3 rest = swept(&level, body, (clv_vec3){0.5, 0, 2}, (clv_vec3){0.5, 0, 0}).point;
    for (int i = 0; i < 2; i++) {
        assert_false(swept(&level, body, rest, (clv_vec3){3.5, 0.3, rest.z}).hit);
        assert_false(swept(&level, body, rest, (clv_vec3){3.5, 0, 1}).hit);
        assert_true(swept(&level, body, rest, (clv_vec3){3.5, 0, 0.74}).hit);
        rest.z = 0.75;
    }
    level_free(&level);
}

static double distance_to_polygon(clv_vec3 point, winding face)
{
    clv_vec3 normal = vec3_normalize(polygon_area_vector(face));
    double least = fabs(line_meets_polygon(point, normal, face, 0));
    least = isnan(least) ? HUGE_VAL : least;
    for (size_t i = 0; i < face.count; i++) {
        clv_vec3 a = face.points[i], run = vec3_sub(face.points[ring_next(i, face.count)], a);
        least = lesser(
            least,
            vec3_distance(
                point,
                vec3_add_scaled(
                    a, run, clamp(vec3_dot(vec3_sub(point, a), run) / vec3_dot(run, run), 0, 1))));
    }
    return least;
}

// The distance is convex along the axis, so a search by thirds finds its least.
static double gap_at(const clv_tree *tree, clv_shape shape, clv_vec3 centre)
{
    double least = HUGE_VAL;
    for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
        double low = -1, high = 1, distances[2];
        for (int step = 0; step < 40; step++) {
            const double thirds[] = {(2 * low + high) / 3, (low + 2 * high) / 3};
            for (int k = 0; k < 2; k++) {
                distances[k] =
                    distance_to_polygon(vec3_add_scaled(centre, shape.half_axis, thirds[k]),
                                        tree_polygon_winding(tree, i));
            }
            *(distances[0] < distances[1] ? &high : &low) = thirds[distances[0] < distances[1]];
        }
        least = lesser(least, distances[0]);
    }
    return least - shape.radius;
}

TEST(a_capsule_stops_one_tolerance_from_the_first_thing_in_its_way)
{
    clv_level level = level_of(crossing_quads(4, 8, 0));
    double tolerance = level.scene->tolerance;
    uint64_t seed = 6;
    size_t hits = 0;
    for (int i = 0; i < 300; i++) {
        clv_shape shape = {.radius = random_between(&seed, 0.02, 0.3),
                           .half_axis = random_point(&seed, 0.25 * (i % 3))};
        clv_vec3 start = random_point(&seed, 3);
        clv_hit found = swept(&level, shape, start, random_point(&seed, 1.5));
        assert_int_equal(found.stuck, gap_at(level.tree, shape, start) < 0);
        for (int k = 1; !found.stuck && k <= 12; k++) {
            assert_true(gap_at(level.tree, shape, vec3_lerp(start, found.point, k / 12.0)) > 0);
        }
        if (found.hit && !found.stuck) {
            assert_near(gap_at(level.tree, shape, found.point), tolerance, tolerance / 10);
            hits++;
        }
    }
    assert_true(hits > 80);
    level_free(&level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_meets_a_face_an_edge_and_a_corner_where_it_should),
        cmocka_unit_test(a_capsule_slides_over_seams_and_leaves_what_it_touches),
        cmocka_unit_test(a_capsule_stops_one_tolerance_from_the_first_thing_in_its_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
