// What a ray from the eye reaches must show.
#include "base/hash.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"
#include "view/occlusion.h"

static occlusion_view view_towards(clv_vec3 eye, clv_vec3 forward)
{
    clv_vec3 right = vec3_normalize(vec3_perpendicular(forward));
    return (occlusion_view){eye, right, vec3_cross(right, forward), forward, 400, 300, 200, 1e-4};
}

static clv_vec3 random_ray(const occlusion_view *view, uint64_t *seed)
{
    double across = random_between(seed, -0.5, 0.5) * view->width / view->focal_length;
    double up = random_between(seed, -0.5, 0.5) * view->height / view->focal_length;
    return vec3_add_scaled(vec3_add_scaled(view->forward, view->right, across), view->up, up);
}

// NAN unless the ray meets a side that is drawn.
static double depth_of(const clv_tree *tree, const occlusion_view *view, clv_vec3 ray, size_t index)
{
    double depth = line_meets_polygon(view->eye, ray, tree_polygon_winding(tree, index), 0);
    bool is_drawn = vec3_dot(tree->planes.items[index].normal, ray) < 0 ||
                    material_shows_back(scene_material_of(tree->scene, index));
    return is_drawn && depth > view->near ? depth : NAN;
}

static void check_ray(occlusion *walls, clv_vec3 ray, const bool *absent, uint64_t *seed)
{
    const clv_tree *tree = walls->tree;
    double reach = 10;
    for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
        if (!absent[i] && material_hides_all(scene_material_of(tree->scene, i))) {
            reach = fmin(reach, depth_of(tree, &walls->view, ray, i));
        }
    }
    for (size_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
        require(walls->shows_polygon[i] || absent[i] ||
                    !(depth_of(tree, &walls->view, ray, i) <= reach),
                "polygon %zu is in sight", i);
    }
    clv_vec3 point = vec3_add_scaled(walls->view.eye, ray, random_between(seed, 0.5, 1) * reach);
    assert_false(occlusion_hides_box(walls, box_grown((clv_box){point, point}, 1e-3)));
}

static void check_scene(clv_scene *scene, uint64_t seed)
{
    size_t count = scene->mesh.polygons.count;
    bool *absent = ALLOCATE(bool, count);
    for (size_t i = 0; i < scene->source->materials.count; i++) {
        clv_material *material = &scene->source->materials.items[i];
        material->blend = i % 5 == 1 ? CLV_BLEND_ALPHA : CLV_BLEND_OPAQUE;
        material->cutoff = i % 5 == 2 ? 0.5F : 0;
        material->two_sided = i % 2;
    }
    for (size_t i = 0; i < count; i += 17) {
        absent[i] = true;
    }
    clv_tree *tree = checked_tree(scene, (clv_tree_options){0});
    occlusion walls;
    assert_true(occlusion_create(&walls, tree, NULL));
    for (int view = 0; view < 20; view++) {
        assert_true(occlusion_begin(
            &walls, view_towards(random_point(&seed, 1), random_direction(&seed)), absent));
        for (int i = 0; i < 150; i++) {
            check_ray(&walls, random_ray(&walls.view, &seed), absent, &seed);
        }
    }
    occlusion_free(&walls);
    free(absent);
    destroy_tree_and_scene(tree);
}

TEST(nothing_that_a_ray_reaches_is_left_out)
{
    check_scene(crossing_quads(1, 120, 0), 1);
    check_scene(scattered_bodies(2, 12), 2);
}

static void add_wall(clv_scene *scene, double x, double left, double right)
{
    add_face(scene, DEFAULT_MATERIAL, 4,
             (clv_vec3[]){{x, right, -9}, {x, left, -9}, {x, left, 9}, {x, right, 9}});
}

// The slit is a fiftieth of a pixel wide.
TEST(walls_hide_together_but_not_through_a_slit)
{
    clv_scene *scene = new_scene();
    add_wall(scene, 1, -9, -0.499);
    add_wall(scene, 1, -0.5, 0.5);
    add_wall(scene, 1, 0.5001, 9);
    add_wall(scene, 2, -1.2, -0.8);
    add_wall(scene, 2, 0.8, 1.2);
    clv_tree *tree = checked_tree(finished(scene), (clv_tree_options){0});
    occlusion walls;
    assert_true(occlusion_create(&walls, tree, NULL));
    assert_true(occlusion_begin(&walls, view_towards((clv_vec3){0}, (clv_vec3){1, 0, 0}), NULL));
    assert_memory_equal(walls.shows_polygon, ((bool[]){true, true, true, false, true}), 5);
    assert_true(occlusion_hides_box(&walls, (clv_box){{1.1, -0.7, 0}, {1.2, -0.3, 0.1}}));
    assert_false(occlusion_hides_box(&walls, (clv_box){{0.9, -0.7, 0}, {1.2, -0.3, 0.1}}));
    assert_false(occlusion_hides_box(&walls, (clv_box){{1.1, 0.3, 0}, {1.2, 0.7, 0.1}}));
    occlusion_free(&walls);
    destroy_tree_and_scene(tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_that_a_ray_reaches_is_left_out),
        cmocka_unit_test(walls_hide_together_but_not_through_a_slit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
