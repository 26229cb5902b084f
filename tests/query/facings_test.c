#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"
#include "view/facings.h"

// The viewer is put in a plane, or so near it that floats cannot tell the side.
static clv_view view_near_plane(const clv_tree *tree, size_t polygon_index, uint64_t *seed)
{
    clv_plane plane = tree->planes.items[polygon_index];
    clv_vec3 along = vec3_cross(plane.normal, random_direction(seed));
    double lift = random_point(seed, 1).x * pow(10, -4 - (double)(polygon_index % 14));
    clv_vec3 away = vec3_add_scaled(along, plane.normal, lift);
    if (polygon_index % 3 == 0) {
        return (clv_view){.eye = away, .parallel = true};
    }
    double reach = box_radius(tree->scene->bounds) * (polygon_index % 3 == 1 ? 1 : 1000);
    return (clv_view){
        .eye = vec3_add_scaled(tree_polygon_winding(tree, polygon_index).points[0], away, reach)};
}

static void check_facings(clv_scene *scene, uint64_t seed)
{
    clv_tree *tree = checked_tree(scene, (clv_tree_options){0});
    size_t count = scene->mesh.polygons.count;
    facings list;
    assert_true(facings_create(&list, tree, count));
    for (uint32_t i = 0; i < count; i++) {
        facings_add(&list, i);
    }
    for (size_t round = 0; round < 20 * count; round++) {
        clv_view view = view_near_plane(tree, round % count, &seed);
        size_t first = round % 11;
        facings_decide(&list, &view, first, count);
        for (size_t i = first; i < count; i++) {
            assert_int_equal(list.faces[i], view_faces(&view, tree->planes.items[i]));
        }
    }
    facings_free(&list);
    destroy_tree_and_scene(tree);
}

TEST(floats_never_change_the_side_that_doubles_give)
{
    check_facings(crossing_quads(1, 61, 0), 1);
    check_facings(moved_scene(crossing_quads(2, 61, 0), 1e5, (clv_vec3){0}), 2);
    check_facings(moved_scene(crossing_quads(3, 61, 0), 1, (clv_vec3){5e6, -3e7, 1e4}), 3);
    check_facings(moved_scene(crossing_quads(4, 61, 0), 1e-3, (clv_vec3){1e4, 2e4, -3e4}), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_never_change_the_side_that_doubles_give),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
