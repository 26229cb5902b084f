#include "base/hash.h"
#include "geometry/triangulate.h"
#include "support/check.h"
#include "support/scenes.h"

TEST(neighbours_get_the_same_cut_point)
{
    uint64_t seed = 1;
    point_array front = {0}, back = {0}, other_front = {0};
    for (int round = 0; round < 500; round++) {
        clv_vec3 a = random_point(&seed, 1), b = random_point(&seed, 1);
        clv_vec3 left[] = {a, b, random_point(&seed, 1)}, right[] = {b, a, random_point(&seed, 1)};
        clv_plane plane = plane_through(vec3_lerp(a, b, 0.3), vec3_sub(a, b));
        assert_true(polygon_split((winding){right, 3}, plane, 1e-9, &other_front, &back));
        assert_true(polygon_split((winding){left, 3}, plane, 1e-9, &front, &back));
        assert_memory_equal(&front.items[1], &other_front.items[0], sizeof(clv_vec3));
        assert_near(polygon_area(winding_of(front)) + polygon_area(winding_of(back)),
                    polygon_area((winding){left, 3}), 1e-14);
    }
    ARRAY_FREE(front);
    ARRAY_FREE(back);
    ARRAY_FREE(other_front);
}

TEST(only_flat_convex_faces_pass)
{
    clv_vec3 with_collinear[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}};
    clv_vec3 warped[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0.01}, {0, 1, 0}};
    clv_vec3 dart[] = {{0, 0, 0}, {2, 1, 0}, {0, 2, 0}, {1, 1, 0}};
    clv_vec3 star[5], bean[4000];
    for (int i = 0; i < 5; i++) {
        star[i] = (clv_vec3){cos(i * 4 * PI / 5), sin(i * 4 * PI / 5), 0};
    }
    for (int i = 0; i < 4000; i++) {
        double angle = i * 2 * PI / 4000, reach = 1 + 0.3 * cos(2 * angle);
        bean[i] = (clv_vec3){reach * cos(angle), reach * sin(angle), 0};
    }
    assert_true(polygon_is_flat_and_convex((winding){with_collinear, 5}, 1e-5));
    assert_false(polygon_is_flat_and_convex((winding){warped, 4}, 1e-5));
    assert_false(polygon_is_flat_and_convex((winding){dart, 4}, 1e-5));
    assert_false(polygon_is_flat_and_convex((winding){star, 5}, 1e-5));
    assert_false(polygon_is_flat_and_convex((winding){bean, 4000}, 1e-5));
}

// A triangle outside the face, or two that overlap, would make the sum too large.
static double triangulated_area(winding face)
{
    index_array triangles = {0};
    require(polygon_triangulate(face, &triangles), "out of memory");
    double area = 0;
    for (const uint32_t *at = triangles.items; at < triangles.items + triangles.count; at += 3) {
        clv_vec3 corners[] = {face.points[at[0]], face.points[at[1]], face.points[at[2]]};
        area += polygon_area((winding){corners, 3});
    }
    ARRAY_FREE(triangles);
    return area;
}

TEST(jagged_faces_keep_their_area)
{
    uint64_t seed = 2;
    for (int round = 0; round < 300; round++) {
        clv_vec3 u = random_direction(&seed), v = vec3_perpendicular(u), corners[40];
        size_t count = 4 + random_below(&seed, 37);
        for (size_t i = 0; i < count; i++) {
            double angle = 2 * PI * i / count, reach = random_between(&seed, 0.1, 1);
            corners[i] = vec3_add_scaled(vec3_scale(u, reach * cos(angle)), v, reach * sin(angle));
        }
        winding face = {corners, count};
        assert_near(triangulated_area(face), polygon_area(face), 1e-12);
    }
}

TEST(a_hole_reached_through_a_slit_stays_open)
{
    clv_vec3 ring[] = {{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}, {0, 0, 0},
                       {1, 1, 0}, {1, 3, 0}, {3, 3, 0}, {3, 1, 0}, {1, 1, 0}};
    for (size_t start = 0; start < 10; start++) {
        clv_vec3 turned[10];
        for (size_t i = 0; i < 10; i++) {
            turned[i] = ring[(start + i) % 10];
        }
        assert_near(triangulated_area((winding){turned, 10}), 12, 1e-12);
    }
}

TEST(touching_polygons_do_not_overlap)
{
    clv_vec3 lower[] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}},
             upper[] = {{2, 0, 0}, {2, 2, 0}, {0, 2, 0}};
    clv_vec3 clockwise_inside[] = {{0.2, 0.2, 0}, {0.2, 0.6, 0}, {0.6, 0.2, 0}};
    clv_vec3 up = {0, 0, 1};
    assert_false(polygons_overlap((winding){lower, 3}, (winding){upper, 3}, up, 1e-6));
    assert_true(polygons_overlap((winding){lower, 3}, (winding){clockwise_inside, 3}, up, 1e-6));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_get_the_same_cut_point),
        cmocka_unit_test(only_flat_convex_faces_pass),
        cmocka_unit_test(jagged_faces_keep_their_area),
        cmocka_unit_test(a_hole_reached_through_a_slit_stays_open),
        cmocka_unit_test(touching_polygons_do_not_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
