#include "base/hash.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"
#include "view/clearance.h"
#include "view/coplanar.h"
#include "view/order.h"

static void add_wall(clv_scene *scene, double x0, double y0, double x1, double y1)
{
    add_face(scene, 0, 4, (clv_vec3[]){{x0, y0, 0}, {x1, y1, 0}, {x1, y1, 1}, {x0, y0, 1}});
}

// Seen from above:
//
//       |     |     far halves
//       | --- |     the middle wall, whose plane y = 0 cuts the other two
//       |     |     near halves
//         eye
TEST(far_halves_come_first_then_the_middle_wall_then_near_halves)
{
    clv_scene *scene = new_scene();
    add_wall(scene, -1, 0, 1, 0);
    add_wall(scene, -2, -2, -2, 2);
    add_wall(scene, 2, -2, 2, 2);
    clv_tree *tree =
        checked_tree(finished(scene), (clv_tree_options){.splitter = CLV_SPLITTER_FIRST});
    clv_order *order = clv_order_create(tree);
    clv_indices drawn = clv_order_back_to_front(order, &(clv_view){.eye = {0, -5, 0.5}});

    double expected_y[] = {1, 1, 0, -1, -1};
    assert_int_equal(drawn.count, 5);
    for (size_t i = 0; i < 5; i++) {
        clv_fragment part = clv_tree_fragment(tree, drawn.items[i]);
        assert_near(polygon_centre((winding){part.corners, part.corner_count}).y, expected_y[i], 0);
        assert_int_equal(part.polygon == 0, i == 2);
    }
    clv_order_destroy(order);
    destroy_tree_and_scene(tree);
}

// Along a ray, each fragment must be no further than the one drawn before, and there must be one
// for each polygon that the ray meets. Returns the number met.
static size_t check_ray(const clv_tree *tree, clv_indices drawn, clv_vec3 origin,
                        clv_vec3 direction)
{
    double tolerance = tree->scene->tolerance, previous = HUGE_VAL, previous_slack = 0;
    size_t met = 0, surely_met = 0, maybe_met = 0;
    for (size_t i = 0; i < drawn.count; i++) {
        const fragment *part = &tree->fragments.items[drawn.items[i]];
        winding shape = tree_fragment_winding(tree, part);
        met += line_meets_polygon(origin, direction, shape, 0) > 0;
        double distance = line_meets_polygon(origin, direction, shape, 100 * tolerance);
        if (distance > 0) {
            double slack =
                2 * tolerance / fabs(vec3_dot(direction, tree->planes.items[part->polygon].normal));
            require(distance <= previous + previous_slack + slack, "%g drawn after %g", distance,
                    previous);
            previous = distance;
            previous_slack = slack;
        }
    }
    for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
        winding whole = tree_polygon_winding(tree, i);
        surely_met += line_meets_polygon(origin, direction, whole, tolerance) > 0;
        maybe_met += line_meets_polygon(origin, direction, whole, -tolerance) > 0;
    }
    assert_in_range(met, surely_met, maybe_met);
    return met;
}

static void check_order(clv_scene *scene, clv_splitter rule, uint64_t seed)
{
    clv_tree *tree = checked_tree(scene, (clv_tree_options){.splitter = rule});
    clv_order *order = clv_order_create(tree);
    clv_vec3 centre = box_centre(scene->bounds);
    double radius = box_radius(scene->bounds);
    size_t layered_rays = 0;
    for (int camera = 0; camera < 6; camera++) {
        clv_vec3 offset = random_point(&seed, camera % 2 ? 3 * radius : radius / 2);
        clv_view view = {.parallel = camera >= 4,
                         .eye = camera >= 4 ? offset : vec3_add(centre, offset)};
        clv_indices drawn = clv_order_back_to_front(order, &view);
        assert_int_equal(drawn.count, clv_tree_fragment_count(tree));
        for (int ray = 0; ray < 25; ray++) {
            clv_vec3 aim = vec3_add(centre, random_point(&seed, radius / 2));
            clv_vec3 origin =
                view.parallel ? vec3_add_scaled(aim, vec3_normalize(offset), 3 * radius) : view.eye;
            layered_rays +=
                check_ray(tree, drawn, origin, vec3_normalize(vec3_sub(aim, origin))) > 1;
        }
    }
    assert_true(layered_rays > 20);
    clv_order_destroy(order);
    destroy_tree_and_scene(tree);
}

TEST(the_order_agrees_with_ray_casts_at_any_scale_and_place)
{
    const struct {
        double scale;
        clv_vec3 offset;
    } places[] = {{1, {0, 0, 0}},
                  {1e-3, {0, 0, 0}},
                  {1e5, {0, 0, 0}},
                  {1, {5e6, -3e7, 1e4}},
                  {1e-3, {1e4, 2e4, -3e4}}};
    for (uint64_t i = 0; i < COUNT_OF(places); i++) {
        clv_scene *scenes[] = {crossing_quads(i, 40, 0), crossing_tori(8), lattice_triangles(i, 40),
                               glass_knot(60, 8), scattered_bodies(i, 9)};
        for (size_t k = 0; k < COUNT_OF(scenes); k++) {
            check_order(moved_scene(scenes[k], places[i].scale, places[i].offset),
                        CLV_SPLITTER_TUNED, i + 10 * k);
        }
    }
}

TEST(the_textbook_rules_order_correctly_too)
{
    for (clv_splitter rule = CLV_SPLITTER_FIRST; rule <= CLV_SPLITTER_MOST_SPLITS; rule++) {
        check_order(crossing_quads(rule, 40, 0), rule, rule);
        check_order(lattice_triangles(rule, 40), rule, rule);
    }
}

TEST(culling_drops_only_what_is_outside_and_keeps_the_order)
{
    uint64_t seed = 7;
    clv_tree *tree = checked_tree(crossing_quads(7, 80, 2), (clv_tree_options){0});
    clv_order *all = clv_order_create(tree), *some = clv_order_create(tree);
    size_t dropped = 0;
    for (int round = 0; round < 40; round++) {
        bool whole = round % 2;
        clv_indices (*list)(clv_order *, const clv_view *) =
            whole ? order_opaque_polygons : order_translucent_fragments;
        clv_plane plane = plane_through(random_point(&seed, 1), random_direction(&seed));
        clv_view view = {.eye = random_point(&seed, 3), .frustum = &plane};
        clv_indices everything = list(all, &view);
        view.frustum_plane_count = 1;
        clv_indices kept = list(some, &view);
        assert_true(!whole || everything.count == 40);
        size_t matched = 0;
        for (size_t i = 0; i < everything.count; i++) {
            uint32_t index = everything.items[i];
            assert_int_equal((whole ? index : tree->fragments.items[index].polygon) % 2, !whole);
            if (matched < kept.count && kept.items[matched] == index) {
                matched++;
                continue;
            }
            winding shape = whole ? tree_polygon_winding(tree, index)
                                  : tree_fragment_winding(tree, &tree->fragments.items[index]);
            assert_int_equal(side_of_points(plane, shape.points, shape.count, 0), SIDE_BACK);
            dropped++;
        }
        assert_int_equal(matched, kept.count);
    }
    assert_true(dropped > 1000);
    clv_order_destroy(all);
    clv_order_destroy(some);
    destroy_tree_and_scene(tree);
}

TEST(coplanar_polygons_come_in_file_order_from_both_sides)
{
    clv_scene *scene = new_scene();
    add_wall(scene, 0, 0, 2, 0);
    add_wall(scene, 3, 0, 1, 0);
    add_wall(scene, 1.5, 0, 4, 0);
    add_wall(scene, 4, 0, 5, 0);
    clv_tree *tree = checked_tree(finished(scene), (clv_tree_options){0});
    clv_order *order = clv_order_create(tree);
    for (int y = -1; y <= 1; y += 2) {
        clv_indices drawn = clv_order_back_to_front(order, &(clv_view){.eye = {0, y, 0}});
        for (uint32_t i = 0; i < 4; i++) {
            assert_int_equal(clv_tree_fragment(tree, drawn.items[i]).polygon, i);
        }
    }
    uint8_t layers[4] = {0};
    assert_true(tree_find_layers(tree, layers));
    assert_memory_equal(layers, ((uint8_t[]){0, 1, 2, 0}), 4);
    clv_order_destroy(order);
    destroy_tree_and_scene(tree);
}

TEST(no_ray_meets_anything_within_the_clearance)
{
    uint64_t seed = 8;
    clv_tree *tree = checked_tree(crossing_tori(8), (clv_tree_options){0});
    for (int round = 0; round < 20; round++) {
        clv_vec3 point = random_point(&seed, 3);
        double nearest = HUGE_VAL;
        for (int ray = 0; ray < 200; ray++) {
            clv_vec3 direction = random_direction(&seed);
            for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
                nearest = fmin(nearest, fabs(line_meets_polygon(point, direction,
                                                                tree_polygon_winding(tree, i), 0)));
            }
        }
        assert_near(tree_clearance(tree, point) / nearest, 0.55, 0.45);
        assert_near(scene_clearance(tree->scene, point) / nearest, 0.55, 0.45);
    }
    destroy_tree_and_scene(tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_halves_come_first_then_the_middle_wall_then_near_halves),
        cmocka_unit_test(the_order_agrees_with_ray_casts_at_any_scale_and_place),
        cmocka_unit_test(the_textbook_rules_order_correctly_too),
        cmocka_unit_test(culling_drops_only_what_is_outside_and_keeps_the_order),
        cmocka_unit_test(coplanar_polygons_come_in_file_order_from_both_sides),
        cmocka_unit_test(no_ray_meets_anything_within_the_clearance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
