#include "source/instance.h"
#include "source/shapes.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

TEST(convex_faces_stay_whole_and_others_are_divided)
{
    clv_scene *scene = new_scene();
    add_face(scene, 0, 5, (clv_vec3[]){{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 2, 0}, {0, 1, 0}});
    add_face(scene, 0, 4, (clv_vec3[]){{0, 0, 1}, {2, 1, 1}, {0, 2, 1}, {1, 1, 1}});
    finished(scene);
    assert_int_equal(clv_scene_polygon_count(scene), 3);
    assert_int_equal(scene->mesh.polygons.items[0].corner_count, 5);
    assert_near(scene->area, 3 + 1, 1e-12);
    assert_int_equal(scene->source->warnings.all.count, 0);
    clv_scene_destroy(scene);
}

TEST(unusable_faces_are_left_out_with_a_warning)
{
    clv_scene *scene = new_scene();
    add_face(scene, 0, 4, (clv_vec3[]){{0, 0, 0}, {1, 0, 0}, {1, 0, 0}, {0, 1, 0}});
    add_face(scene, 0, 3, (clv_vec3[]){{0, 0, 0}, {5, 5, 5}, {9, 9, 9}});
    add_face(scene, 0, 3, (clv_vec3[]){{0, 0, 0}, {NAN, 0, 0}, {0, 7, 0}});
    finished(scene);
    assert_int_equal(clv_scene_polygon_count(scene), 1);
    assert_int_equal(scene->mesh.polygons.items[0].corner_count, 3);
    assert_near_point(clv_scene_bounds(scene).max, 1, 1, 0, 0);
    assert_int_equal(scene->source->warnings.all.count, 2);
    assert_contains(scene->source->warnings.all.items[0].message, "not a number");
    assert_contains(scene->source->warnings.all.items[1].message, "no area (face 2)");

    clv_error error;
    assert_false(clv_scene_add_face(scene, (clv_vec3[3]){{0, 0, 0}}, 3, &error));
    assert_int_equal(error.code, CLV_ERROR_ARGUMENT);
    clv_scene_destroy(scene);
}

TEST(a_mirrored_box_still_faces_outward)
{
    clv_scene *box = new_scene(), *scene = new_scene();
    add_box(box, 0, (clv_box){{0, 0, 0}, {1, 2, 3}});
    transform mirror = transform_scaling((clv_vec3){-2, 1, 1});
    require_ok(
        source_place(scene->own_source, box->source, &(instancing){"", .place = mirror}, &error));
    assert_near(enclosed_volume(box), 6, 1e-12);
    assert_near(enclosed_volume(scene), 12, 1e-12);
    clv_scene_destroy(box);
    clv_scene_destroy(scene);
}

TEST(shapes_have_the_volumes_of_their_formulas)
{
    shape forms[] = {{SHAPE_SPHERE, 2, 0, 128, 64}, {SHAPE_TORUS, 2, 0.5, 128, 64}};
    double volumes[] = {4 * PI * 8 / 3, 2 * PI * 2 * PI * 0.25};
    for (size_t i = 0; i < 4; i++) {
        clv_scene *scene = new_scene();
        transform place = transform_scaling((clv_vec3){1, i < 2 ? 1 : -1, 1});
        require_ok(
            source_add_shape(scene->own_source, &forms[i % 2], &place, DEFAULT_MATERIAL, &error));
        assert_near(enclosed_volume(finished(scene)) / volumes[i % 2], 1, 0.003);
        assert_int_equal(scene->source->warnings.all.count, 0);
        clv_scene_destroy(scene);
    }
}

TEST(images_are_limited_in_all)
{
    clv_scene *scene = new_scene();
    clv_error error;
    image large = {.name = "", .width = 10000, .height = 10000}; // its pixels are never read
    for (int i = 0; i < 5; i++) {
        assert_true(source_add_image(scene->own_source, large, &error));
    }
    assert_false(
        source_add_image(scene->own_source, (image){.name = "", .width = 1, .height = 1}, &error));
    assert_contains(error.message, "500 million pixels");
    clv_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_faces_stay_whole_and_others_are_divided),
        cmocka_unit_test(unusable_faces_are_left_out_with_a_warning),
        cmocka_unit_test(a_mirrored_box_still_faces_outward),
        cmocka_unit_test(shapes_have_the_volumes_of_their_formulas),
        cmocka_unit_test(images_are_limited_in_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
