// What cells make of meshes that are open, flipped, doubled, thin or small, and of terrain.
#include "base/hash.h"
#include "source/shapes.h"
#include "support/brushwork.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/landscapes.h"
#include "support/scenes.h"

#include <cleave/trace.h>

enum {
    BOTTOM = 1 << 4,
    TOP = 1 << 5,
    TURNS = 20,
};

static transform turn_of(uint64_t seed)
{
    double angle = seed != 0;
    return transform_rotation(random_direction(&seed), angle);
}

// Adds the sides of the box whose bits are set, in the order of box_side.
static void add_sides(clv_scene *scene, clv_box box, unsigned chosen, bool is_reversed,
                      transform place)
{
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 corners[4];
        box_side(box, side, corners);
        for (int i = 0; i < 4; i++) {
            corners[i] = transform_point(&place, corners[i]);
        }
        if (is_reversed) {
            SWAP(clv_vec3, corners[1], corners[3]);
        }
        if (chosen >> side & 1) {
            add_face(scene, 0, 4, corners);
        }
    }
}

// `warning` is part of the only warning, or NULL if there is to be none.
static void expect(clv_scene *scene, double volume, const char *warning_text)
{
    world built = world_open(scene);
    assert_near(volume_of(built.cells, CLV_CONTENTS_SOLID, NULL), volume, 1e-6 * volume);
    assert_int_equal(built.cells->warnings.all.count, warning_text != NULL);
    if (warning_text) {
        assert_contains(built.cells->warnings.all.items[0].message, warning_text);
    }
    world_close(&built);
}

static const clv_box BOX = {{0, 0, 0}, {3, 2, 1}};

TEST(an_open_box_keeps_its_volume_however_it_is_turned_and_whatever_stands_near)
{
    static const unsigned missing[] = {TOP, TOP | BOTTOM, BOTTOM | 1};
    for (uint64_t seed = 0; seed < TURNS; seed++) {
        clv_scene *scene = new_scene();
        add_sides(scene, BOX, ~missing[seed % COUNT_OF(missing)], false, turn_of(seed));
        clv_vec3 beside = vec3_scale(random_direction(&(uint64_t){seed}), 7);
        add_box(scene, 0, box_grown((clv_box){beside, beside}, 1));
        expect(scene, 6 + 8, "not closed");
    }
}

TEST(flipped_and_doubled_faces_are_put_right_and_named)
{
    for (uint64_t seed = 0; seed < TURNS; seed++) {
        unsigned some = (unsigned[]){1, 5, 21, 27}[seed % 4];
        clv_scene *flipped = new_scene();
        add_sides(flipped, BOX, some, true, turn_of(seed));
        add_sides(flipped, BOX, ~some, false, turn_of(seed));
        expect(flipped, 6, "flipped");
        for (int kind = 0; kind < 4; kind++) {
            clv_scene *doubled = new_scene();
            add_sides(doubled, BOX, kind & 1 ? some : ~0U, kind & 2, turn_of(seed));
            add_sides(doubled, BOX, ~0U, false, turn_of(seed));
            expect(doubled, 6, "doubled");
        }
    }
}

TEST(boxes_that_share_a_face_are_not_doubled)
{
    clv_scene *scene = new_scene();
    add_box(scene, 0, BOX);
    add_box(scene, 0, (clv_box){{0, 0, 1}, {3, 2, 2}});
    expect(scene, 12, NULL);
}

TEST(a_room_that_faces_inward_is_a_room_even_with_a_side_missing_or_flipped)
{
    for (int kind = 0; kind < 2; kind++) {
        clv_scene *scene = new_scene();
        add_sides(scene, (clv_box){{-4, -4, -4}, {4, 4, 4}}, ~(unsigned)TOP, true, turn_of(3));
        add_sides(scene, (clv_box){{-4, -4, -4}, {4, 4, 4}}, kind ? TOP : 0, false, turn_of(3));
        add_sides(scene, BOX, ~0U, false, turn_of(3));
        world built = world_open(scene);
        assert_near(volume_of(built.cells, CLV_CONTENTS_SOLID, NULL), 6, 1e-6);
        world_close(&built);
    }
}

// The top is in strips that end on the edges of the other sides, which are shrunk by the gap.
static clv_scene *striped_box(double gap)
{
    clv_scene *scene = new_scene();
    for (unsigned side = 0; side < 5; side++) {
        clv_vec3 corners[4];
        box_side(BOX, side, corners);
        clv_vec3 centre = polygon_centre((winding){corners, 4});
        for (int i = 0; i < 4; i++) {
            corners[i] =
                vec3_add_scaled(corners[i], vec3_normalize(vec3_sub(centre, corners[i])), gap);
        }
        add_face(scene, 0, 4, corners);
    }
    for (int x = 0; x < 3; x++) {
        add_sides(scene, (clv_box){{x, 0, 0}, {x + 1, 2, 1}}, TOP, false, transform_identity());
    }
    return scene;
}

TEST(t_junctions_and_hairline_cracks_are_closed_and_wider_cracks_are_named)
{
    expect(striped_box(0), 6, NULL);
    expect(striped_box(1e-7), 6, NULL);
    expect(striped_box(1e-3), 0, "cracks");
    clv_scene *welded = striped_box(1e-3);
    welded->own_source->asked_tolerance = 5e-3;
    world built = world_open(welded);
    assert_near(volume_of(built.cells, CLV_CONTENTS_SOLID, NULL), 6, 0.03);
    world_close(&built);
}

TEST(a_small_or_thin_solid_keeps_its_volume_in_a_large_level)
{
    clv_scene *pair = new_scene(), *land = new_scene();
    transform place = transform_identity();
    require_ok(source_add_shape(pair->own_source, &(shape){SHAPE_KNOT, 1, 0.2, 120, 12}, &place, 0,
                                &error));
    add_box(pair, 0, (clv_box){{1000, 0, 0}, {1001, 1, 1}});
    expect(pair, enclosed_volume(pair), NULL);

    add_sides(land, (clv_box){{-5e4, -5e4, -1}, {5e4, 5e4, 0}}, TOP, false, place);
    add_box(land, 0, (clv_box){{0, 0, 0}, {0.04, 10, 3}});
    world built = world_open(land);
    assert_near(volume_of(built.cells, CLV_CONTENTS_SOLID, NULL), 1.2, 1e-4);
    assert_int_equal(contents_at(&built, 0.02, 5, 1), CLV_CONTENTS_SOLID);
    assert_int_equal(contents_at(&built, 0.05, 5, 1), CLV_CONTENTS_EMPTY);
    assert_contains(built.cells->warnings.all.items[0].message, "--tolerance");
    world_close(&built);
}

TEST(a_fine_convex_body_thinner_than_the_tolerance_is_lost_with_a_warning)
{
    clv_scene *scene = new_scene();
    transform flat = transform_identity();
    flat.z.z = 1e-3;
    require_ok(source_add_shape(scene->own_source, &(shape){SHAPE_SPHERE, 1, 0, 32, 16}, &flat, 0,
                                &error));
    scene->own_source->asked_tolerance = 0.02;
    expect(scene, 0, "finer than the tolerance");
}

static double closed_area_between_open_cells(const clv_cells *cells)
{
    double area = 0;
    for (size_t i = 0; i < clv_cells_portal_count(cells); i++) {
        clv_portal portal = clv_cells_portal(cells, i);
        bool is_between = contents_are_open(clv_cells_cell(cells, portal.front_cell).contents) &&
                          contents_are_open(clv_cells_cell(cells, portal.back_cell).contents);
        area += is_between && clv_cells_portal_is_closed(cells, i) ? portal.area : 0;
    }
    return area;
}

TEST(a_thin_wall_closes_just_its_own_area_among_meshes_or_brushes)
{
    for (int kind = 0; kind < 4; kind++) {
        clv_scene *scene = new_scene();
        bool is_passable = kind & 2;
        add_sides(scene, BOX, 1, false, turn_of(5));
        mesh_set_collision(&scene->own_source->mesh, 0, (collision){true, is_passable});
        clv_box floor = {{-9, -9, -6}, {9, 9, -5}};
        kind & 1 ? add_solid(scene, floor) : add_box(scene, 0, floor);
        world built = world_open(scene);
        assert_near(closed_area_between_open_cells(built.cells), is_passable ? 0 : 2, 1e-4);
        world_close(&built);
    }
}

static void mark_polygon(void *found, uint32_t polygon_index)
{
    *(unsigned *)found |= 1U << polygon_index;
}

TEST(a_cell_knows_the_polygons_that_bound_it)
{
    for (int has_brushes = 0; has_brushes < 2; has_brushes++) {
        clv_scene *scene = new_scene();
        clv_box other = {{5, 0, 0}, {6, 2, 1}};
        has_brushes ? add_solid(scene, BOX) : add_box(scene, 0, BOX);
        has_brushes ? add_solid(scene, other) : add_box(scene, 0, other);
        world built = world_open(scene);
        unsigned inside = 0, between = 0;
        require_ok(
            clv_cells_visit_polygons(built.cells, built.tree,
                                     clv_cells_locate(built.cells, (clv_vec3){1, 1, 0.5}).cell,
                                     mark_polygon, &inside, &error) &&
            clv_cells_visit_polygons(built.cells, built.tree,
                                     clv_cells_locate(built.cells, (clv_vec3){4, 1, 0.5}).cell,
                                     mark_polygon, &between, &error));
        assert_int_equal(inside, 0x3F);
        assert_int_equal(between, 1 << 1 | 1 << 6);
        world_close(&built);
    }
}

TEST(a_house_on_a_hill_has_cells_that_end_at_the_ground)
{
    clv_scene *scene = new_scene();
    add_hills(scene, 40, 40, 0);
    clv_box house = {{-0.5, -0.4, -0.6}, {0.5, 0.4, 0.7}};
    add_sides(scene, house, ~(unsigned)BOTTOM, true, transform_identity());
    world built = world_open(scene);
    const terrain *ground = scene->source->terrains.items;
    uint64_t seed = 1;
    size_t buried = 0;
    for (int i = 0; i < 2000; i++) {
        clv_vec3 point = {random_between(&seed, -0.5, 0.5), random_between(&seed, -0.4, 0.4),
                          random_between(&seed, -0.6, 0.7)};
        clv_location place = clv_cells_locate(built.cells, point);
        assert_int_not_equal(place.cell, NO_INDEX);
        clv_cell home = clv_cells_cell(built.cells, place.cell);
        assert_int_equal(home.contents == CLV_CONTENTS_SOLID, terrain_contains(ground, point));
        assert_true(home.contents == CLV_CONTENTS_SOLID ||
                    clv_tree_sees(built.tree, point, home.centre));
        buried += home.contents == CLV_CONTENTS_SOLID;
    }
    assert_in_range(buried, 200, 1800);
    clv_location far = clv_cells_locate(built.cells, (clv_vec3){1.8, 1.3, -0.7});
    assert_true(far.cell == NO_INDEX && far.contents == CLV_CONTENTS_SOLID);
    world_close(&built);
}

// As a mesh-to-map exporter writes it: each triangle gives a plane through three rounded corners.
TEST(a_brush_with_nearly_equal_planes_keeps_every_face)
{
    for (uint64_t seed = 1; seed <= 300; seed++) {
        transform turn = turn_of(seed);
        brush_side sides[12];
        for (unsigned i = 0; i < 12; i++) {
            clv_vec3 corners[5];
            box_side((clv_box){{0, 0, 0}, {64, 64, 64}}, i / 2, corners);
            corners[4] = corners[0];
            for (int k = 0; k < 5; k++) {
                double steps = pow(10, 4 + (double)(seed % 9));
                clv_vec3 at = vec3_scale(transform_point(&turn, corners[k]), steps);
                corners[k] =
                    vec3_scale((clv_vec3){round(at.x), round(at.y), round(at.z)}, 1 / steps);
            }
            sides[i] = (brush_side){polygon_plane((winding){corners + 2 * (size_t)(i % 2), 3}),
                                    .material = DEFAULT_MATERIAL};
        }
        clv_scene *scene = new_scene();
        require_ok(source_add_brush(scene->own_source, (brush){.contents = CLV_CONTENTS_SOLID},
                                    sides, 12, &error));
        world built = world_open(scene);
        assert_near(scene->source->area, 6 * 64 * 64, 0.5);
        assert_near(tree_fragment_area(built.tree), 6 * 64 * 64, 0.5);
        assert_near(volume_of(built.cells, CLV_CONTENTS_SOLID, NULL), 64 * 64 * 64, 5);
        world_close(&built);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            an_open_box_keeps_its_volume_however_it_is_turned_and_whatever_stands_near),
        cmocka_unit_test(flipped_and_doubled_faces_are_put_right_and_named),
        cmocka_unit_test(boxes_that_share_a_face_are_not_doubled),
        cmocka_unit_test(a_room_that_faces_inward_is_a_room_even_with_a_side_missing_or_flipped),
        cmocka_unit_test(t_junctions_and_hairline_cracks_are_closed_and_wider_cracks_are_named),
        cmocka_unit_test(a_small_or_thin_solid_keeps_its_volume_in_a_large_level),
        cmocka_unit_test(a_fine_convex_body_thinner_than_the_tolerance_is_lost_with_a_warning),
        cmocka_unit_test(a_thin_wall_closes_just_its_own_area_among_meshes_or_brushes),
        cmocka_unit_test(a_cell_knows_the_polygons_that_bound_it),
        cmocka_unit_test(a_house_on_a_hill_has_cells_that_end_at_the_ground),
        cmocka_unit_test(a_brush_with_nearly_equal_planes_keeps_every_face),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
