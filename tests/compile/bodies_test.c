#include "base/hash.h"
#include "source/instance.h"
#include "source/shapes.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

static void add_sphere(clv_scene *scene, clv_vec3 centre, double radius, uint32_t sides)
{
    shape form = {SHAPE_SPHERE, radius, 0, 2 * sides, sides};
    transform place = transform_translation(centre);
    require_ok(source_add_shape(scene->own_source, &form, &place, DEFAULT_MATERIAL, &error));
}

// Turns the scene off the axes, and rounds it to floats as a file would.
static clv_scene *turned(clv_scene *scene, uint64_t seed)
{
    clv_scene *result = new_scene();
    transform turn = transform_rotation(random_direction(&seed), 1);
    require_ok(
        source_place(result->own_source, scene->source, &(instancing){"", .place = turn}, &error));
    for (size_t i = 0; i < result->own_source->mesh.vertices.count; i++) {
        volatile float rounded[3];
        clv_vec3 *at = &result->own_source->mesh.vertices.items[i].position;
        rounded[0] = (float)at->x, rounded[1] = (float)at->y, rounded[2] = (float)at->z;
        *at = (clv_vec3){rounded[0], rounded[1], rounded[2]};
    }
    clv_scene_destroy(scene);
    return result;
}

// Returns the number of nodes.
static size_t expect_no_split(clv_scene *scene)
{
    clv_tree *tree = checked_tree(finished(scene), (clv_tree_options){0});
    assert_int_equal(clv_tree_fragment_count(tree), clv_scene_polygon_count(scene));
    size_t count = clv_tree_node_count(tree);
    destroy_tree_and_scene(tree);
    return count;
}

TEST(a_large_sphere_is_one_leaf)
{
    clv_scene *scene = new_scene();
    add_sphere(scene, (clv_vec3){1, 2, 3}, 1, 100);
    assert_int_equal(expect_no_split(turned(scene, 1)), 1);
}

TEST(a_hundred_spheres_on_a_grid_are_not_split)
{
    for (uint64_t turn = 0; turn < 3; turn++) {
        clv_scene *scene = new_scene();
        for (int i = 0; i < 100; i++) {
            add_sphere(scene, (clv_vec3){2.1 * (i % 10), 2.1 * (i - i % 10) / 10, 0}, 1, 12);
        }
        assert_int_equal(expect_no_split(turn ? turned(scene, turn) : scene), 199);
    }
}

TEST(nested_spheres_are_a_chain_of_inner_children)
{
    clv_scene *scene = new_scene();
    add_sphere(scene, (clv_vec3){0.1, 0, 0}, 2, 40);
    add_sphere(scene, (clv_vec3){0, 0, 0}, 2.2, 30);
    add_sphere(scene, (clv_vec3){0.5, 0.3, 0}, 1, 20);
    assert_int_equal(expect_no_split(scene), 3);
}

TEST(small_spheres_rounded_to_six_decimals_are_still_convex)
{
    clv_scene *scene = new_scene();
    for (int i = 0; i < 3; i++) {
        add_sphere(scene, (clv_vec3){0, 0, 0}, 0.05 - 0.01 * i, 16);
    }
    for (size_t i = 0; i < scene->own_source->mesh.vertices.count; i++) {
        clv_vec3 *at = &scene->own_source->mesh.vertices.items[i].position;
        *at = (clv_vec3){round(at->x * 1e6) / 1e6, round(at->y * 1e6) / 1e6,
                         round(at->z * 1e6) / 1e6};
    }
    assert_int_equal(expect_no_split(scene), 3);
}

TEST(bodies_are_parted_where_no_axis_or_face_would_do)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        clv_scene *scene = new_scene();
        add_sphere(scene, (clv_vec3){0, 0, 0}, 1, 14);
        add_sphere(scene, (clv_vec3){1.001, 1.001, 0.5005}, 0.5, 14);
        add_box(scene, 0, (clv_box){{-3, -3, -2}, {3, 3, -1}});
        add_face(scene, 0, 3, (clv_vec3[]){{-0.2, 0, 0}, {0.2, 0, 0}, {0, 0.1, 0.3}});
        expect_no_split(turned(scene, seed));
    }
}

TEST(a_shallow_dent_or_a_double_wrap_is_no_convex_body)
{
    // No single edge of the dent bends by as much as the tolerance.
    clv_scene *dented = new_scene(), *star = new_scene();
    add_sphere(dented, (clv_vec3){0, 0, 0}, 1, 60);
    for (size_t i = 0; i < dented->own_source->mesh.vertices.count; i++) {
        clv_vec3 *at = &dented->own_source->mesh.vertices.items[i].position;
        at->z = at->z > 0.6 ? 0.6 - 1e-4 * (at->z - 0.6) : at->z;
    }
    for (int i = 0; i < 5; i++) {
        double from = 4 * PI * i / 5, to = 4 * PI * ((i + 1) % 5) / 5;
        clv_vec3 a = {cos(from), sin(from), 0}, b = {cos(to), sin(to), 0};
        add_face(star, 0, 3, (clv_vec3[]){a, b, {0, 0, 1}});
        add_face(star, 0, 3, (clv_vec3[]){b, a, {0, 0, -1}});
    }
    clv_scene *scenes[] = {dented, star};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        clv_tree *tree = checked_tree(finished(scenes[i]), (clv_tree_options){0});
        assert_true(clv_tree_node_count(tree) > 1);
        destroy_tree_and_scene(tree);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_sphere_is_one_leaf),
        cmocka_unit_test(a_hundred_spheres_on_a_grid_are_not_split),
        cmocka_unit_test(nested_spheres_are_a_chain_of_inner_children),
        cmocka_unit_test(small_spheres_rounded_to_six_decimals_are_still_convex),
        cmocka_unit_test(bodies_are_parted_where_no_axis_or_face_would_do),
        cmocka_unit_test(a_shallow_dent_or_a_double_wrap_is_no_convex_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
