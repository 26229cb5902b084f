#include "base/hash.h"
#include "compile/tree/batch.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

#include <pthread.h>

TEST(fragment_area_equals_polygon_area_under_every_rule)
{
    clv_scene *scenes[] = {crossing_quads(1, 60, 3), crossing_tori(10), lattice_triangles(2, 80)};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        for (clv_splitter rule = 0; rule <= CLV_SPLITTER_MOST_SPLITS; rule++) {
            clv_tree *tree = checked_tree(scenes[i], (clv_tree_options){.splitter = rule});
            assert_true(clv_tree_fragment_count(tree) > clv_scene_polygon_count(scenes[i]));
            assert_near(tree_fragment_area(tree) / scenes[i]->area, 1, 1e-12);
            clv_tree_destroy(tree);
        }
        clv_scene_destroy(scenes[i]);
    }
}

TEST(effort_saves_fragments_and_threads_change_nothing)
{
    clv_scene *scene = crossing_tori(20);
    uint64_t hashes[CLV_EFFORT_BEST + 1];
    size_t fragments[CLV_EFFORT_BEST + 1];
    for (clv_effort effort = 0; effort <= CLV_EFFORT_BEST; effort++) {
        for (int threads = 1; threads <= 8; threads += threads < 3 ? 1 : 5) {
            clv_tree *tree =
                checked_tree(scene, (clv_tree_options){.effort = effort, .threads = threads});
            hashes[effort] = threads == 1 ? clv_tree_hash(tree) : hashes[effort];
            assert_int_equal(clv_tree_hash(tree), hashes[effort]);
            fragments[effort] = clv_tree_fragment_count(tree);
            clv_tree_destroy(tree);
        }
    }
    assert_true(fragments[CLV_EFFORT_BEST] < fragments[CLV_EFFORT_NORMAL]);
    assert_true(fragments[CLV_EFFORT_NORMAL] < fragments[CLV_EFFORT_FAST]);
    clv_scene_destroy(scene);
}

static uint32_t root_polygon(const clv_scene *scene, clv_splitter rule)
{
    clv_tree *tree = checked_tree(scene, (clv_tree_options){.splitter = rule});
    uint32_t polygon_index = tree->nodes.items[0].plane;
    clv_tree_destroy(tree);
    return polygon_index;
}

TEST(each_textbook_rule_picks_its_own_root)
{
    // A shelf whose plane cuts everything, then five walls in a row, of which the last is largest.
    clv_scene *scene = new_scene();
    add_face(scene, 0, 3, (clv_vec3[]){{-3, 0, 0.5}, {-2, 0, 0.5}, {-2, 1, 0.5}});
    add_face(scene, 0, 3, (clv_vec3[]){{-5, 0, 0}, {-5, 1, 0}, {-5, 0, 0.25}});
    for (int x = 0; x < 5; x++) {
        add_face(scene, 0, 3, (clv_vec3[]){{x, 0, 0}, {x, x == 4 ? 9 : 1, 0}, {x, 0, 1}});
    }
    finished(scene);
    assert_int_equal(root_polygon(scene, CLV_SPLITTER_FIRST), 0);
    assert_int_equal(root_polygon(scene, CLV_SPLITTER_FEWEST_SPLITS), 1);
    assert_int_equal(root_polygon(scene, CLV_SPLITTER_BALANCED), 3);
    assert_int_equal(root_polygon(scene, CLV_SPLITTER_LARGEST), 6);
    clv_scene_destroy(scene);
}

TEST(a_box_is_one_convex_leaf)
{
    clv_scene *scene = new_scene();
    add_box(scene, 0, (clv_box){{0, 0, 0}, {1, 2, 3}});
    clv_tree *tree = checked_tree(finished(scene), (clv_tree_options){0});
    assert_int_equal(clv_tree_node_count(tree), 1);
    assert_int_equal(tree->nodes.items[0].kind, CLV_NODE_CONVEX);
    assert_near_point(tree->boxes.items[0].max, 1, 2, 3, 0);
    destroy_tree_and_scene(tree);
}

TEST(an_empty_scene_gives_an_empty_tree)
{
    clv_tree *tree = checked_tree(finished(new_scene()), (clv_tree_options){0});
    assert_int_equal(clv_tree_node_count(tree) + clv_tree_fragment_count(tree), 0);
    destroy_tree_and_scene(tree);
}

static void *build_by_first_polygon(void *scene)
{
    return clv_tree_build(scene, &(clv_tree_options){.splitter = CLV_SPLITTER_FIRST}, NULL);
}

TEST(a_tree_thousands_deep_builds_on_a_small_stack)
{
    enum {
        SHEETS = 6000
    };
    clv_scene *scene = new_scene();
    for (int z = 0; z < SHEETS; z++) {
        add_face(scene, 0, 3, (clv_vec3[]){{0, 0, z}, {1, 0, z}, {0, 1, z}});
    }
    pthread_attr_t small;
    pthread_t thread;
    void *tree;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 << 10);
    assert_int_equal(pthread_create(&thread, &small, build_by_first_polygon, finished(scene)), 0);
    pthread_join(thread, &tree);
    pthread_attr_destroy(&small);
    assert_int_equal(clv_tree_depth(tree), SHEETS);
    destroy_tree_and_scene(tree);
}

TEST(the_fragment_budget_is_exact)
{
    clv_scene *scene = crossing_quads(3, 100, 0);
    clv_tree *tree = checked_tree(scene, (clv_tree_options){0});
    size_t needed = clv_tree_fragment_count(tree);
    clv_tree_destroy(checked_tree(scene, (clv_tree_options){.max_fragments = needed}));
    clv_error error;
    assert_null(clv_tree_build(scene, &(clv_tree_options){.max_fragments = needed - 1}, &error));
    assert_int_equal(error.code, CLV_ERROR_BUDGET);
    assert_contains(error.message, "cross each other");
    destroy_tree_and_scene(tree);
}

TEST(an_exhaustive_rule_refuses_a_large_mesh)
{
    clv_scene *scene = glass_knot(1100, 50);
    clv_error error;
    assert_null(
        clv_tree_build(scene, &(clv_tree_options){.splitter = CLV_SPLITTER_BALANCED}, &error));
    assert_int_equal(error.code, CLV_ERROR_BUDGET);
    clv_scene_destroy(scene);
}

TEST(a_batch_counts_as_one_test_at_a_time_does)
{
    uint64_t seed = 4;
    static clv_vec3 points[BATCH_CAPACITY][6];
    static batch loaded;
    draft_fragment fragments[BATCH_CAPACITY];
    for (size_t count = 1; count <= BATCH_CAPACITY; count += 5) {
        clv_plane plane = plane_through(random_point(&seed, 0.5), random_direction(&seed));
        uint32_t expected[4] = {0};
        for (size_t i = 0; i < count; i++) {
            clv_vec3 centre = random_point(&seed, 1);
            fragments[i] =
                (draft_fragment){.points = points[i], .point_count = 3 + random_below(&seed, 4)};
            for (size_t k = 0; k < 6; k++) {
                points[i][k] = vec3_add(centre, random_point(&seed, 0.3));
            }
            expected[side_of_points(plane, points[i], fragments[i].point_count, 0.1)]++;
        }
        batch_fill(&loaded, (fragment_set){fragments, count}, 0.1);
        side_counts sides = batch_count_sides(&loaded, plane);
        uint32_t found[4] = {sides.on, sides.front, sides.back, sides.split};
        assert_memory_equal(found, expected, sizeof found);
    }
}

TEST(the_validator_notices_damage)
{
    for (int damage = 0; damage < 4; damage++) {
        clv_tree *tree = checked_tree(crossing_quads(5, 20, 0), (clv_tree_options){0});
        clv_plane *root_plane = &tree->planes.items[tree->nodes.items[0].plane];
        if (damage == 0) {
            *root_plane = plane_flipped(*root_plane);
        } else if (damage == 1) {
            tree->boxes.items[0].max.x -= 0.1;
        } else if (damage == 2) {
            tree->nodes.items[0].child[FRONT] = 0;
        } else {
            tree->fragments.items[tree->fragments.count - 1].point_count--;
        }
        assert_false(clv_tree_validate(tree, NULL));
        destroy_tree_and_scene(tree);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fragment_area_equals_polygon_area_under_every_rule),
        cmocka_unit_test(effort_saves_fragments_and_threads_change_nothing),
        cmocka_unit_test(each_textbook_rule_picks_its_own_root),
        cmocka_unit_test(a_box_is_one_convex_leaf),
        cmocka_unit_test(an_empty_scene_gives_an_empty_tree),
        cmocka_unit_test(a_tree_thousands_deep_builds_on_a_small_stack),
        cmocka_unit_test(the_fragment_budget_is_exact),
        cmocka_unit_test(an_exhaustive_rule_refuses_a_large_mesh),
        cmocka_unit_test(a_batch_counts_as_one_test_at_a_time_does),
        cmocka_unit_test(the_validator_notices_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
