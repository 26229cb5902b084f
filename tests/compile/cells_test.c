// The cells of meshes.
#include "base/hash.h"
#include "source/shapes.h"
#include "support/brushwork.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

// The surface of the unit cubes at the #s of a 3 x 3 picture, in triangles, turned by the seed.
static clv_scene *blocks(const char picture[9], uint64_t seed)
{
    clv_scene *scene = new_scene();
    transform turn = transform_rotation(random_direction(&seed), seed % 4 ? 1 : 0);
    for (int i = 0; i < 9 * 6; i++) {
        int x = i / 6 % 3, y = i / 18, side = i % 6;
        int next_x = x + (side == 1) - (side == 0), next_y = y + (side == 3) - (side == 2);
        bool is_covered = side < 4 && next_x >= 0 && next_x < 3 && next_y >= 0 && next_y < 3 &&
                          picture[3 * next_y + next_x] == '#';
        if (picture[3 * y + x] == '#' && !is_covered) {
            clv_vec3 corners[5];
            box_side((clv_box){{x, y, 0}, {x + 1, y + 1, 1}}, side, corners);
            for (int k = 0; k < 4; k++) {
                corners[k] = transform_point(&turn, corners[k]);
            }
            corners[4] = corners[0];
            add_face(scene, 0, 3, corners);
            add_face(scene, 0, 3, corners + 2);
        }
    }
    // Any order of faces must do.
    for (uint32_t i = 1; i < scene->own_source->mesh.polygons.count; i++) {
        uint32_t other = random_below(&seed, i + 1);
        SWAP(polygon, scene->own_source->mesh.polygons.items[i],
             scene->own_source->mesh.polygons.items[other]);
    }
    return scene;
}

static void expect_pieces(clv_scene *scene, size_t pieces, double volume, double margin)
{
    world built = world_open(scene);
    size_t count;
    assert_near(volume_of(built.cells, CLV_CONTENTS_SOLID, &count) / volume, 1, margin);
    assert_true(pieces == 0 || count == pieces);
    assert_int_equal(built.cells->warnings.all.count, 0);
    world_close(&built);
}

TEST(an_l_gives_two_pieces_and_a_frame_four)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        expect_pieces(blocks("#  #  ###", seed), 2, 5, 1e-9);
        expect_pieces(blocks("#### ####", seed), 4, 8, 1e-9);
    }
}

TEST(a_closed_mesh_has_its_own_volume)
{
    clv_scene *sphere = new_scene();
    transform place = transform_identity();
    require_ok(source_add_shape(sphere->own_source, &(shape){SHAPE_SPHERE, 1, 0, 140, 70}, &place,
                                0, &error));
    expect_pieces(sphere, 1, enclosed_volume(sphere), 1e-6);

    const double scales[] = {1, 1e-3, 1e5};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        clv_scene *knot = glass_knot(120, 12);
        double volume = enclosed_volume(knot) * pow(scales[i], 3);
        expect_pieces(moved_scene(knot, scales[i], (clv_vec3){1e4, -3e4, 2e3}), 0, volume, 1e-6);
    }
}

// Divides the face of an icosahedron, and blows it up to the sphere, with six decimals.
static void add_geodesic(clv_scene *scene, const clv_vec3 face[3], double radius, int steps)
{
    for (int i = 0; i < 2 * steps * steps; i++) {
        int row = i / 2 / steps, column = i / 2 % steps, is_upper = i % 2;
        const int places[][2] = {
            {row + 1, column}, {row + is_upper, column + 1}, {row, column + is_upper}};
        clv_vec3 corners[3];
        for (int k = 0; k < 3; k++) {
            clv_vec3 at = vec3_scale(face[0], steps - places[k][0] - places[k][1]);
            at = vec3_add_scaled(vec3_add_scaled(at, face[1], places[k][0]), face[2], places[k][1]);
            at = vec3_scale(vec3_normalize(at), 1e6 * radius);
            corners[k] = vec3_scale((clv_vec3){round(at.x), round(at.y), round(at.z)}, 1e-6);
        }
        if (row + column + is_upper < steps) {
            add_face(scene, 0, 3, corners);
        }
    }
}

// It faces inward if the radius is negative.
static void add_icosphere(clv_scene *scene, double radius, int steps)
{
    clv_vec3 tips[12];
    for (int i = 0; i < 12; i++) {
        tips[i] = vec3_add_scaled(vec3_scale(vec3_axis(i / 4), i & 1 ? 1 : -1),
                                  vec3_axis((i / 4 + 1) % 3), (i & 2 ? 1 : -1) * (1 + sqrt(5)) / 2);
    }
    for (int i = 0; i < 12 * 12 * 12; i++) {
        int a = i % 12, b = i / 12 % 12, c = i / 144;
        clv_vec3 face[] = {tips[a], tips[b], tips[c]};
        double around = vec3_distance(face[0], face[1]) + vec3_distance(face[1], face[2]) +
                        vec3_distance(face[2], face[0]);
        if (a < b && a < c && b != c && around < 6.1 &&
            vec3_dot(polygon_area_vector((winding){face, 3}), face[0]) > 0) {
            add_geodesic(scene, face, radius, steps);
        }
    }
}

TEST(a_fine_sphere_with_rounded_corners_is_one_piece_unless_it_is_hollow)
{
    clv_scene *ball = new_scene(), *bubble = new_scene();
    add_icosphere(ball, 1, 16);
    expect_pieces(ball, 1, enclosed_volume(ball), 1e-6);
    add_icosphere(bubble, 1, 4);
    add_icosphere(bubble, -0.1, 1);
    expect_pieces(bubble, 0, enclosed_volume(bubble), 1e-6);
}

static void expect_doubt(clv_scene *scene, const char *doubt, double volume)
{
    world built = world_open(scene);
    assert_int_equal(built.cells->warnings.all.count, 1);
    assert_contains(built.cells->warnings.all.items[0].message, doubt);
    assert_near(volume_of(built.cells, CLV_CONTENTS_SOLID, NULL), volume, 1e-9);
    world_close(&built);
}

TEST(open_doubled_and_crossing_meshes_go_by_the_winding_number)
{
    clv_box cube = {{0, 0, 0}, {2, 2, 2}};
    clv_scene *lidless = new_scene(), *doubled = new_scene(), *crossing = new_scene();
    add_box(lidless, 0, cube);
    lidless->own_source->mesh.polygons.count--;
    expect_doubt(lidless, "not closed", 8);
    add_box(doubled, 0, cube);
    add_box(doubled, 0, cube);
    expect_doubt(doubled, "doubled", 8);
    add_box(crossing, 0, cube);
    add_box(crossing, 0, (clv_box){{1, 1, 1}, {3, 3, 3}});
    expect_doubt(crossing, "crosses itself", 15);
}

TEST(a_hollow_is_empty_and_a_sheet_has_no_inside)
{
    clv_scene *scene = new_scene();
    add_box(scene, 0, (clv_box){{0, 0, 0}, {3, 3, 3}});
    add_box(scene, 0, (clv_box){{2, 2, 2}, {1, 1, 1}});
    add_face(scene, 0, 4, (clv_vec3[]){{-9, -9, 4}, {9, -9, 4}, {9, 9, 4}, {-9, 9, 4}});
    expect_pieces(scene, 6, 26, 1e-9);
}

TEST(a_crate_in_a_room_that_faces_inward_is_solid)
{
    clv_scene *scene = new_scene();
    add_box(scene, 0, (clv_box){{9, 9, 9}, {0, 0, 0}});
    add_box(scene, 0, (clv_box){{1, 1, 0}, {3, 3, 1}});
    expect_doubt(scene, "faces inward", 4);
}

TEST(a_point_on_a_surface_is_behind_it)
{
    clv_scene *scene = new_scene();
    add_box(scene, 0, (clv_box){{0, 0, 0}, {2, 2, 2}});
    world built = world_open(scene);
    for (int i = 0; i < 27; i++) {
        int x = i % 3, y = i / 3 % 3, z = i / 9;
        assert_int_equal(contents_at(&built, x, y, z), CLV_CONTENTS_SOLID);
    }
    assert_int_equal(contents_at(&built, 2.0001, 1, 1), CLV_CONTENTS_EMPTY);
    assert_int_equal(contents_at(&built, 1, -1e20, 1), CLV_CONTENTS_EMPTY);
    world_close(&built);
}

static void count_visit(void *visits, uint32_t index)
{
    ((int *)visits)[index]++;
}

// Whether anything of the cell is left once it is trimmed to the box.
static bool reaches_box(const clv_cells *cells, size_t index, clv_box box)
{
    polyhedron shape[2] = {0};
    assert_true(cells_shape(cells, index, shape));
    for (unsigned side = 0; side < 6; side++) {
        assert_true(polyhedron_trim(&shape[0], box_side_plane(box, side), 0, 1e-12, &shape[1]));
    }
    bool reaches = shape[0].faces.count > 0;
    polyhedron_free(&shape[0]);
    polyhedron_free(&shape[1]);
    return reaches;
}

TEST(a_box_lists_just_the_cells_that_it_touches)
{
    uint64_t seed = 1;
    world built = world_open(scattered_bodies(1, 5));
    size_t count = clv_cells_count(built.cells), touched = 0;
    for (int round = 0; round < 10; round++) {
        clv_vec3 corner = random_point(&seed, 2);
        clv_box box = box_with_point((clv_box){corner, corner}, random_point(&seed, 2));
        int *visits = ALLOCATE(int, count);
        require_ok(visits && clv_cells_visit_box(built.cells, box, count_visit, visits, &error));
        for (size_t i = 0; i < count; i++) {
            assert_in_range(visits[i], reaches_box(built.cells, i, box),
                            reaches_box(built.cells, i, box_grown(box, 1e-4)));
            touched += visits[i];
        }
        free(visits);
    }
    assert_in_range(touched, 10, 9 * count);
    world_close(&built);
}

TEST(no_two_neighbours_are_left_whose_union_is_convex)
{
    world built = world_open(crossing_tori(5));
    polyhedron shape[2] = {0};
    size_t alike = 0;
    for (size_t i = 0; i < clv_cells_portal_count(built.cells); i++) {
        clv_portal portal = clv_cells_portal(built.cells, i);
        uint32_t ends[] = {portal.front_cell, portal.back_cell};
        bool pokes = false;
        for (int side = 0; side < 2; side++) {
            assert_true(cells_shape(built.cells, ends[side], shape));
            for (size_t k = 0; k < clv_cells_cell(built.cells, ends[!side]).plane_count; k++) {
                clv_plane plane = clv_cells_plane(built.cells, ends[!side], k);
                pokes |= side_of_polyhedron(plane, &shape[0], 1e-7) == SIDE_BOTH;
            }
        }
        bool is_alike = clv_cells_cell(built.cells, ends[0]).contents ==
                        clv_cells_cell(built.cells, ends[1]).contents;
        alike += is_alike;
        require(pokes || !is_alike || portal.area < 1e-4, "cells %u and %u", ends[0], ends[1]);
    }
    assert_true(alike > 100);
    polyhedron_free(&shape[0]);
    polyhedron_free(&shape[1]);
    world_close(&built);
}

TEST(the_validator_notices_damage)
{
    for (int damage = 0; damage < 3; damage++) {
        world built = world_open(blocks("#  #  ###", 1));
        if (damage == 0) {
            built.cells->cells.items[0].volume *= 1.001;
        } else if (damage == 1) {
            built.cells->portals.items[0].area *= 2;
        } else {
            built.cells->portals.items[0].cell[FRONT] = built.cells->portals.items[0].cell[BACK];
        }
        assert_false(clv_cells_validate(built.cells, NULL));
        world_close(&built);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_l_gives_two_pieces_and_a_frame_four),
        cmocka_unit_test(a_closed_mesh_has_its_own_volume),
        cmocka_unit_test(a_fine_sphere_with_rounded_corners_is_one_piece_unless_it_is_hollow),
        cmocka_unit_test(open_doubled_and_crossing_meshes_go_by_the_winding_number),
        cmocka_unit_test(a_hollow_is_empty_and_a_sheet_has_no_inside),
        cmocka_unit_test(a_crate_in_a_room_that_faces_inward_is_solid),
        cmocka_unit_test(a_point_on_a_surface_is_behind_it),
        cmocka_unit_test(a_box_lists_just_the_cells_that_it_touches),
        cmocka_unit_test(no_two_neighbours_are_left_whose_union_is_convex),
        cmocka_unit_test(the_validator_notices_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
