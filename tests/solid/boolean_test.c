// Booleans, against the sum of volumes and against winding numbers from solid angles.
#include "base/hash.h"
#include "solid/solids.h"
#include "support/check.h"
#include "support/files.h"
#include "support/scenes.h"

#include <glib.h>

static const clv_box UNIT = {{0, 0, 0}, {1, 1, 1}};

static bool holds(const clv_source *solid, clv_vec3 point)
{
    return mesh_winding(solid, point) > 0.5;
}

// An operand that crosses itself has the volume of its own union.
static double volume_of_inside(const clv_source *solid)
{
    clv_source *alone = clv_source_boolean(CLV_UNION, &solid, 1, NULL);
    assert_non_null(alone);
    double inside = mesh_volume(alone);
    clv_source_destroy(alone);
    return inside;
}

// Checks all three operations. `volumes` gets those of the results.
static void check_pair(const clv_source *a, const clv_source *b, const double own[2], size_t points,
                       double volumes[3])
{
    clv_source *results[3];
    for (clv_operation i = CLV_UNION; i <= CLV_INTERSECTION; i++) {
        results[i] = combined(i, a, b);
        require(is_watertight(results[i]), "result %d is not watertight", i);
        volumes[i] = mesh_volume(results[i]);
    }
    double margin = (a->tolerance * a->area + b->tolerance * b->area) / 10;
    assert_near(volumes[CLV_UNION] + volumes[CLV_INTERSECTION], own[0] + own[1], margin);
    assert_near(volumes[CLV_DIFFERENCE] + volumes[CLV_INTERSECTION], own[0], margin);
    uint64_t seed = points;
    for (size_t i = 0; i < points; i++) {
        clv_box box = (i % 2 ? a : b)->bounds;
        clv_vec3 at = {0, 0, 0};
        for (int axis = 0; axis < 3; axis++) {
            at = vec3_with(
                at, axis,
                random_between(&seed, vec3_along(box.min, axis), vec3_along(box.max, axis)));
        }
        bool in_a = holds(a, at), in_b = holds(b, at);
        assert_near(mesh_winding(results[CLV_UNION], at), in_a || in_b, 1e-3);
        assert_near(mesh_winding(results[CLV_DIFFERENCE], at), in_a && !in_b, 1e-3);
        assert_near(mesh_winding(results[CLV_INTERSECTION], at), in_a && in_b, 1e-3);
    }
    for (size_t i = 0; i < 3; i++) {
        clv_source_destroy(results[i]);
    }
}

static void check_and_destroy(clv_source *a, clv_source *b, size_t points, double volumes[3])
{
    check_pair(a, b, (double[]){mesh_volume(a), mesh_volume(b)}, points, volumes);
    clv_source_destroy(a);
    clv_source_destroy(b);
}

static clv_source *random_solid(uint64_t *seed)
{
    transform place = random_place(seed, 0.7);
    uint32_t kind = random_below(seed, 3);
    return kind == 0   ? box_solid((clv_box){{-0.7, -0.4, -0.5}, {0.7, 0.4, 0.5}}, place)
           : kind == 1 ? shape_solid((shape){SHAPE_SPHERE, 0.7, 0, 10, 6}, place)
                       : shape_solid((shape){SHAPE_TORUS, 0.7, 0.25, 10, 5}, place);
}

static clv_source *lattice_box(uint64_t *seed, transform place)
{
    clv_box box = {0};
    for (int axis = 0; axis < 3; axis++) {
        double low = random_below(seed, 4);
        box.min = vec3_with(box.min, axis, low * 0.1);
        box.max = vec3_with(box.max, axis, (low + 1 + random_below(seed, 3)) * 0.1);
    }
    return box_solid(box, place);
}

TEST(random_pairs_agree_with_brute_force)
{
    for (uint64_t i = 0; i < 30; i++) {
        uint64_t seed = i;
        clv_source *a = random_solid(&seed);
        check_and_destroy(a, random_solid(&seed), 30, (double[3]){0});
    }
}

// Their faces, edges and corners coincide: exactly, or when they are turned, but for rounding.
TEST(boxes_on_a_lattice_agree_with_brute_force)
{
    for (uint64_t i = 0; i < 200; i++) {
        uint64_t seed = i;
        transform place = i % 2 ? random_place(&seed, 1) : transform_identity();
        clv_source *a = lattice_box(&seed, place);
        check_and_destroy(a, lattice_box(&seed, place), 10, (double[3]){0});
    }
}

TEST(a_solid_and_itself)
{
    for (uint64_t i = 0; i < 6; i++) {
        uint64_t seed = i;
        clv_source *solid = random_solid(&seed);
        for (clv_operation how = CLV_UNION; how <= CLV_INTERSECTION; how++) {
            clv_source *made = combined(how, solid, solid);
            assert_int_equal(made->mesh.polygons.count,
                             how == CLV_DIFFERENCE ? 0 : solid->mesh.polygons.count);
            assert_int_equal(made->warnings.all.count, how == CLV_DIFFERENCE);
            assert_near(mesh_volume(made), how == CLV_DIFFERENCE ? 0 : mesh_volume(solid), 1e-12);
            clv_source_destroy(made);
        }
        clv_source_destroy(solid);
    }
}

// A skin or a crack has no volume, but shows in the area.
TEST(a_copy_moved_along_a_shared_face_leaves_no_skin)
{
    for (uint64_t i = 0; i < 40; i++) {
        uint64_t seed = i;
        transform place = i < 2 ? transform_identity() : random_place(&seed, 3);
        double by = i % 2 ? 1 : 0.3;
        clv_source *a = box_solid(UNIT, place),
                   *b = box_solid((clv_box){{by, 0, 0}, {1 + by, 1, 1}}, place);
        const double lengths[] = {1 + by, by, 1 - by};
        for (clv_operation how = CLV_UNION; how <= CLV_INTERSECTION; how++) {
            clv_source *made = combined(how, a, b);
            assert_true(is_watertight(made));
            assert_near(mesh_volume(made), lengths[how], 1e-9);
            assert_near(made->area, lengths[how] > 0 ? 2 + 4 * lengths[how] : 0, 1e-8);
            clv_source_destroy(made);
        }
        clv_source_destroy(a);
        clv_source_destroy(b);
    }
}

TEST(a_window_adds_only_its_own_corners_and_keeps_other_faces_whole)
{
    clv_source *wall = box_solid((clv_box){{0, 0, 0}, {4, 0.3, 3}}, transform_identity());
    clv_source *hole = box_solid((clv_box){{1.1, 0, 1.1}, {2.3, 0.3, 2.3}}, transform_identity());
    clv_source *made = combined(CLV_DIFFERENCE, wall, hole);
    assert_near(mesh_volume(made), 0.3 * (12 - 1.44), 1e-12);
    size_t whole_sides = 0;
    for (size_t i = 0; i < made->mesh.polygons.count; i++) {
        const polygon *face = &made->mesh.polygons.items[i];
        double depth = 0;
        for (size_t k = 0; k < face->corner_count; k++) {
            clv_vec3 at = mesh_corner(&made->mesh, face, k)->position;
            assert_true(at.x == 0 || at.x == 4 || at.x == 1.1 || at.x == 2.3);
            assert_true(at.y == 0 || at.y == 0.3);
            depth += at.y;
        }
        whole_sides += face->corner_count == 4 && depth == 0.6;
    }
    assert_int_equal(whole_sides, 8);
    clv_source_destroy(made);
    clv_source_destroy(wall);
    clv_source_destroy(hole);
}

// Replaces the solid and destroys the tool. Odd steps add, and even ones take away.
static void take_step(clv_source **solid, clv_source *tool, int step, uint64_t seed)
{
    clv_operation how = step % 2 ? CLV_UNION : CLV_DIFFERENCE;
    clv_source *next = combined(how, *solid, tool);
    require(is_watertight(next), "step %d leaks", step);
    clv_vec3 at = vec3_add(box_centre(tool->bounds), random_point(&seed, 0.2));
    assert_near(mesh_winding(next, at), holds(tool, at) ? how == CLV_UNION : holds(*solid, at),
                1e-3);
    clv_source_destroy(tool);
    clv_source_destroy(*solid);
    *solid = next;
}

TEST(a_hundred_operations_in_a_chain_stay_watertight)
{
    uint64_t seed = 0;
    clv_source *solid = box_solid(box_grown(UNIT, 0.2), transform_identity());
    for (int i = 0; i < 100; i++) {
        take_step(&solid, box_solid(box_grown(UNIT, -0.35), random_place(&seed, 0.9)), i, seed);
    }
    clv_source_destroy(solid);
}

// In the turned chain, rounding parts all the faces that coincide in the other.
TEST(a_turned_chain_keeps_the_area_of_the_exact_one)
{
    uint64_t seed = 2;
    transform places[] = {transform_identity(), random_place(&seed, 1)};
    clv_source *solids[] = {box_solid(UNIT, places[0]), box_solid(UNIT, places[1])};
    for (int i = 0; i < 100; i++) {
        uint64_t same = seed;
        take_step(&solids[0], lattice_box(&same, places[0]), i, seed);
        take_step(&solids[1], lattice_box(&seed, places[1]), i, same);
        assert_near(solids[1]->area, solids[0]->area, 1e-6);
    }
    clv_source_destroy(solids[0]);
    clv_source_destroy(solids[1]);
}

TEST(the_hard_pairs_of_the_corpus)
{
    for (size_t i = 1; i < HARD_PAIR_COUNT; i++) {
        clv_source *solids[2];
        double own[2];
        for (size_t k = 0; k < 2; k++) {
            g_autofree char *name = g_strdup_printf("mesh/manifold/%s.obj", hard_pairs[i][k]);
            solids[k] = solid_in_file(corpus_path(name));
            own[k] = volume_of_inside(solids[k]);
        }
        print_message("# %s\n", hard_pairs[i][0]);
        check_pair(solids[0], solids[1], own, 12, (double[3]){0});
        clv_source_destroy(solids[0]);
        clv_source_destroy(solids[1]);
    }
}

TEST(a_mesh_that_crosses_itself_has_all_that_it_encloses)
{
    uint64_t seed = 7;
    clv_source *tangle = source_create(NULL), *unit = box_solid(UNIT, transform_identity());
    for (int i = 0; i < 6; i++) {
        transform place = random_place(&seed, 0.3);
        require_ok(clv_source_add_instance(tangle, unit, &place, NULL, &error));
    }
    require_ok(clv_source_finish(tangle, &error));
    assert_true(volume_of_inside(tangle) < mesh_volume(tangle) - 0.1);
    check_pair(tangle, unit, (double[]){volume_of_inside(tangle), 1}, 200, (double[3]){0});
    clv_source_destroy(tangle);
    clv_source_destroy(unit);
}

TEST(a_vast_cutter_halves_a_ball_or_says_what_it_loses)
{
    clv_source *ball = shape_solid((shape){SHAPE_SPHERE, 1, 0, 24, 12}, transform_identity());
    for (int i = 0; i < 2; i++) {
        double reach = i == 0 ? 3e4 : 1e9;
        clv_source *below =
            box_solid((clv_box){{-reach, -reach, -reach}, {reach, reach, 0}}, transform_identity());
        clv_source *made = combined(CLV_DIFFERENCE, ball, below);
        assert_true(is_watertight(made));
        assert_int_equal(made->warnings.all.count, i);
        assert_near(mesh_volume(made), mesh_volume(ball) / 2, i == 0 ? 1e-9 : 0.05);
        clv_source_destroy(made);
        clv_source_destroy(below);
    }
    clv_source_destroy(ball);
}

TEST(an_open_mesh_is_closed_as_the_cells_close_it)
{
    clv_source *open = box_solid(UNIT, transform_identity());
    clv_source *half = box_solid((clv_box){{0.5, -1, -1}, {2, 2, 2}}, transform_identity());
    open->mesh.polygons.count--;
    mesh_flip_polygon(&open->mesh, 2);
    clv_source *made = combined(CLV_DIFFERENCE, open, half);
    assert_true(is_watertight(made));
    assert_near(mesh_volume(made), 0.5, 1e-12);
    assert_contains(made->warnings.all.items[0].message, "operand 1: 1 face is flipped");
    assert_contains(made->warnings.all.items[1].message, "not closed");
    clv_source_destroy(made);
    clv_source_destroy(open);
    clv_source_destroy(half);
}

// Texture coordinates are set to x and y, so that each corner of the result can be checked.
static clv_source *textured_ball(const char *name, clv_vec3 centre)
{
    clv_source *ball =
        shape_solid((shape){SHAPE_SPHERE, 1, 0, 12, 8}, transform_translation(centre));
    clv_material material = clv_plain_material();
    material.name = name;
    require_ok(source_add_material(ball, material, &error));
    for (size_t i = 0; i < ball->mesh.polygons.count; i++) {
        ball->mesh.polygons.items[i].material = 1;
    }
    for (size_t i = 0; i < ball->mesh.vertices.count; i++) {
        vertex *at = &ball->mesh.vertices.items[i];
        at->uv[0] = (float)(at->position.x - centre.x);
        at->uv[1] = (float)(at->position.y - centre.y);
    }
    return ball;
}

static void check_attributes(void *context, const clv_mesh *face)
{
    const clv_source *made = context;
    bool is_cutter = strcmp(made->materials.items[face->material].name, "cutter") == 0;
    assert_true(is_cutter || strcmp(made->materials.items[face->material].name, "body") == 0);
    for (size_t i = 0; i < face->vertex_count; i++) {
        clv_vec3 arm = vec3_sub(face->positions[i], (clv_vec3){is_cutter ? 0.9 : 0, 0, 0});
        assert_near(face->uvs[2 * i], arm.x, 1e-5);
        assert_near(face->uvs[2 * i + 1], arm.y, 1e-5);
        assert_true(vec3_dot(vec3_from_floats(face->normals + 3 * i), arm) * (is_cutter ? -1 : 1) >
                    0.8);
    }
}

TEST(materials_normals_and_texture_coordinates_are_kept)
{
    clv_source *body = textured_ball("body", (clv_vec3){0, 0, 0}),
               *cutter = textured_ball("cutter", (clv_vec3){0.9, 0, 0});
    clv_source *made = combined(CLV_DIFFERENCE, body, cutter);
    assert_true(made->mesh.polygons.count > 50);
    require_ok(clv_source_visit_polygons(made, check_attributes, made, &error));
    clv_source_destroy(made);
    clv_source_destroy(body);
    clv_source_destroy(cutter);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_pairs_agree_with_brute_force),
        cmocka_unit_test(boxes_on_a_lattice_agree_with_brute_force),
        cmocka_unit_test(a_solid_and_itself),
        cmocka_unit_test(a_copy_moved_along_a_shared_face_leaves_no_skin),
        cmocka_unit_test(a_window_adds_only_its_own_corners_and_keeps_other_faces_whole),
        cmocka_unit_test(a_hundred_operations_in_a_chain_stay_watertight),
        cmocka_unit_test(a_turned_chain_keeps_the_area_of_the_exact_one),
        cmocka_unit_test(the_hard_pairs_of_the_corpus),
        cmocka_unit_test(a_mesh_that_crosses_itself_has_all_that_it_encloses),
        cmocka_unit_test(a_vast_cutter_halves_a_ball_or_says_what_it_loses),
        cmocka_unit_test(an_open_mesh_is_closed_as_the_cells_close_it),
        cmocka_unit_test(materials_normals_and_texture_coordinates_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
