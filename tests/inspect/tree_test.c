// What the inspector says of a tree, against the tree's own fragments and brute force.
#include "document/document.h"
#include "inspect/cuts.h"
#include "inspect/nodes.h"
#include "inspect/paint.h"
#include "inspect/pick.h"
#include "inspect/slice.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

static double area_of(winding shape)
{
    return vec3_length(polygon_area_vector(shape));
}

static document open_plan(void)
{
    document opened;
    require_ok(
        document_open(&opened, source_path("data/plan.level.json"), &(read_options){0}, &error) &&
        document_need_surfaces(&opened, NULL, &error) &&
        document_need_tree(&opened, NULL, &error) && document_need_cells(&opened, NULL, &error));
    return opened;
}

TEST(the_cuts_that_are_named_make_the_fragment_and_come_from_their_faces)
{
    clv_tree *tree = checked_tree(crossing_quads(3, 30, 0), (clv_tree_options){0});
    double tolerance = tree->scene->tolerance;
    cut_array cuts = {0};
    point_array left = {0}, halves[2] = {{0}};
    size_t from_faces = 0;
    for (uint32_t i = 0; i < tree->fragments.count; i++) {
        winding part = tree_fragment_winding(tree, &tree->fragments.items[i]),
                whole = tree_polygon_winding(tree, tree->fragments.items[i].polygon);
        left.count = 0;
        assert_true(fragment_cuts(tree, i, &cuts) && ARRAY_APPEND(left, whole.points, whole.count));
        for (size_t k = 0; k < cuts.count; k++) {
            const cut *made = &cuts.items[k];
            assert_true(polygon_split(winding_of(left), made->plane, tolerance, &halves[FRONT],
                                      &halves[BACK]));
            assert_true(halves[FRONT].count >= 3 && halves[BACK].count >= 3);
            SWAP(point_array, left, halves[plane_distance(made->plane, polygon_centre(part)) < 0]);
            if (made->face != NO_INDEX) {
                winding face = tree_polygon_winding(tree, made->face);
                assert_int_equal(side_of_points(made->plane, face.points, face.count, tolerance),
                                 SIDE_ON);
                from_faces++;
            }
        }
        assert_near(area_of(winding_of(left)), area_of(part), 1e-12);
    }
    assert_true(from_faces > 100);
    ARRAY_FREE(cuts);
    ARRAY_FREE(left);
    ARRAY_FREE(halves[FRONT]);
    ARRAY_FREE(halves[BACK]);
    destroy_tree_and_scene(tree);
}

TEST(a_plans_cuts_lie_along_the_lines_that_they_name)
{
    document opened = open_plan();
    cut_array cuts = {0};
    size_t count = 0;
    for (uint32_t i = 0; i < opened.level.tree->fragments.count; i++) {
        assert_true(fragment_cuts(opened.level.tree, i, &cuts));
        for (size_t k = 0; k < cuts.count; k++) {
            const cut *made = &cuts.items[k];
            assert_near(plane_distance(made->plane, made->ends[1]), 0, 1e-9);
            if (made->linedef != NO_INDEX) {
                const plan_point *ends =
                    opened.level.scene->source->plans.items->lines.items[made->linedef].ends;
                assert_near(plan_distance(made->plane, ends[0]), 0, 1e-9);
                assert_near(plan_distance(made->plane, ends[1]), 0, 1e-9);
                count++;
            }
        }
    }
    assert_true(count > 10);
    ARRAY_FREE(cuts);
    document_close(&opened);
}

static void assert_region_holds(const polyhedron *region, winding shape)
{
    assert_true(region->faces.count >= 4);
    for (size_t i = 0; i < region->faces.count; i++) {
        winding face = polyhedron_winding(region, i);
        assert_true(
            area_of(face) < 1e-6 ||
            !(side_of_points(polygon_plane(face), shape.points, shape.count, 1e-4) & SIDE_FRONT));
    }
}

TEST(a_nodes_region_holds_its_fragments_and_its_plane_parts_the_childrens)
{
    clv_tree *tree = checked_tree(crossing_quads(5, 20, 0), (clv_tree_options){0});
    polyhedron region = {0};
    point_array facet = {0};
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const node *at = &tree->nodes.items[i];
        assert_true(node_region(tree, i, &region) && node_facet(tree, i, &facet));
        for (uint32_t k = at->first_fragment; k < at->first_fragment + at->fragment_count; k++) {
            assert_region_holds(&region, tree_fragment_winding(tree, &tree->fragments.items[k]));
            assert_int_equal(node_of_fragment(tree, k), i);
        }
        assert_int_equal(facet.count >= 3, at->kind == CLV_NODE_PLANE);
        assert_region_holds(&region, winding_of(facet));
        double rest = polyhedron_measure(&region).volume;
        uint32_t fragments = at->fragment_count;
        for (int side = FRONT; side <= BACK; side++) {
            if (at->child[side] != NO_INDEX) {
                assert_int_equal(node_parent(tree, at->child[side]), i);
                assert_int_equal(node_depth(tree, at->child[side]), node_depth(tree, i) + 1);
                assert_true(node_region(tree, at->child[side], &region));
                rest -= polyhedron_measure(&region).volume;
                fragments += node_subtree_fragments(tree, at->child[side]);
            }
        }
        assert_int_equal(node_subtree_fragments(tree, i), fragments);
        assert_true(at->child[FRONT] == NO_INDEX || at->child[BACK] == NO_INDEX ||
                    fabs(rest) < 1e-4);
    }
    polyhedron_free(&region);
    ARRAY_FREE(facet);
    destroy_tree_and_scene(tree);
}

TEST(a_pick_is_the_nearest_polygon_that_is_shown)
{
    clv_tree *tree = checked_tree(crossing_quads(7, 40, 0), (clv_tree_options){0});
    bool hidden[40] = {[3] = true, [11] = true, [12] = true};
    uint64_t seed = 1;
    size_t hits = 0;
    for (int i = 0; i < 500; i++) {
        clv_vec3 start = vec3_scale(random_direction(&seed), 5),
                 way = vec3_scale(vec3_sub(random_point(&seed, 1), start), 2);
        uint32_t nearest = NO_INDEX;
        double least = 1;
        for (uint32_t k = 0; k < COUNT_OF(hidden); k++) {
            double along = line_meets_polygon(start, way, tree_polygon_winding(tree, k), 0);
            if (!hidden[k] && along < least) {
                least = along;
                nearest = k;
            }
        }
        pick found = pick_surface(
            tree, NULL, &(pick_ray){start, vec3_add(start, way), .hides_polygon = hidden});
        assert_int_equal(found.kind == PICKED_FRAGMENT ? found.polygon : NO_INDEX, nearest);
        hits += nearest != NO_INDEX;
    }
    assert_true(hits > 250);
    destroy_tree_and_scene(tree);
}

TEST(a_section_of_the_plan_is_as_long_as_its_walls)
{
    document opened = open_plan();
    slice_lines lines = {0};
    assert_true(slice_fragments(opened.level.tree, (clv_plane){{0, 0, 1}, 2}, &lines));
    double length = 0;
    for (size_t i = 0; i < lines.count; i++) {
        length += vec3_distance(lines.items[i].ends[0], lines.items[i].ends[1]);
    }
    // The hall, its pillar, the passage and the far room, less the openings between them.
    assert_near(length, (26 + 4 * sqrt(2)) + 2.4 + 8 + 20, 1e-6);
    ARRAY_FREE(lines);
    document_close(&opened);
}

TEST(colours_by_cell_cover_each_fragment_and_follow_the_cell_in_front)
{
    document opened = open_plan();
    paint_coat coat = {0};
    assert_true(paint_by_cell(opened.level.tree, opened.level.cells, &coat));
    double area = 0;
    for (size_t i = 0; i < coat.parts.count; i++) {
        const painted_part *part = &coat.parts.items[i];
        winding shape = {coat.points.items + part->first_point, part->point_count};
        clv_location front = clv_cells_locate(
            opened.level.cells,
            vec3_add_scaled(polygon_centre(shape),
                            opened.level.tree->planes.items[part->polygon].normal, 1e-3));
        if (front.contents == CLV_CONTENTS_EMPTY) {
            assert_int_equal(part->color, color_of_number(front.cell));
        }
        area += area_of(shape);
    }
    assert_near(area, tree_fragment_area(opened.level.tree), 1e-6);
    paint_free(&coat);
    document_close(&opened);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cuts_that_are_named_make_the_fragment_and_come_from_their_faces),
        cmocka_unit_test(a_plans_cuts_lie_along_the_lines_that_they_name),
        cmocka_unit_test(a_nodes_region_holds_its_fragments_and_its_plane_parts_the_childrens),
        cmocka_unit_test(a_pick_is_the_nearest_polygon_that_is_shown),
        cmocka_unit_test(a_section_of_the_plan_is_as_long_as_its_walls),
        cmocka_unit_test(colours_by_cell_cover_each_fragment_and_follow_the_cell_in_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
