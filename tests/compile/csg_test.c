// Brushes: what fills space, which faces stay, and leaks.
#include "base/hash.h"
#include "support/brushwork.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

#include <cleave/trace.h>

static const clv_box ROOM = {{0, 0, 0}, {256, 256, 128}};
#define ROOM_AREA (2 * 256 * 256 + 4 * 256 * 128)
#define ROOM_VOLUME (256 * 256 * 128)
#define EAST_WALL (1U << 1)

static clv_scene *room(unsigned missing)
{
    clv_scene *scene = new_scene();
    add_room(scene, ROOM, missing, NULL);
    add_entity(scene, (clv_vec3){30, 200, 100});
    return scene;
}

TEST(a_sealed_room_keeps_its_six_inner_faces_however_it_is_placed)
{
    uint64_t seed = 1;
    for (int round = 0; round < 50; round++) {
        transform place = transform_rotation(random_direction(&seed), round % 5);
        place.origin = random_point(&seed, round % 2 ? 131072 : 0);
        clv_scene *scene = new_scene();
        add_room(scene, ROOM, 0, &place);
        add_entity(scene, transform_point(&place, box_centre(ROOM)));
        world built = world_open(scene);
        size_t count;
        assert_null(built.cells->leak.entity);
        assert_near(volume_of(built.cells, CLV_CONTENTS_EMPTY, &count) / ROOM_VOLUME, 1, 1e-9);
        assert_int_equal(count, 1);
        assert_int_equal(clv_tree_fragment_count(built.tree), 6);
        assert_near(tree_fragment_area(built.tree) / ROOM_AREA, 1, 1e-6);
        assert_int_equal(contents_at(&built, 1e6, 0, 0), CLV_CONTENTS_OUTSIDE);
        world_close(&built);
    }
}

TEST(nearly_equal_planes_carry_no_leak_through_a_wall)
{
    for (uint64_t round = 0; round < 64; round++) {
        uint64_t seed = round;
        clv_scene *scene = new_scene();
        for (int i = 0; i < 12; i++) {
            transform askew =
                transform_rotation(random_direction(&seed), pow(10, random_between(&seed, -7, -4)));
            clv_vec3 at = {96.0 * random_below(&seed, 6) - 160, 96.0 * random_below(&seed, 6) - 160,
                           32};
            add_brush(scene, (clv_box){at, vec3_add(at, (clv_vec3){96, 96, 32})},
                      CLV_CONTENTS_SOLID, BRUSH_STRUCTURAL, &askew);
        }
        add_room(scene, ROOM, 0, NULL);
        add_entity(scene, (clv_vec3){30, 200, 100});
        world built = world_open(scene);
        require(!built.cells->leak.entity, "round %d leaks", (int)round);
        world_close(&built);
    }
}

TEST(solid_beats_water_whichever_comes_first)
{
    for (int water_first = 0; water_first < 2; water_first++) {
        clv_scene *scene = room(0);
        for (int turn = 0; turn < 2; turn++) {
            if (turn == water_first) {
                add_solid(scene, (clv_box){{64, 64, 0}, {128, 128, 64}});
            } else {
                add_brush(scene, (clv_box){{-8, -8, -8}, {264, 264, 32}}, CLV_CONTENTS_WATER,
                          BRUSH_STRUCTURAL, NULL);
            }
        }
        world built = world_open(scene);
        assert_int_equal(contents_at(&built, 96, 96, 16), CLV_CONTENTS_SOLID);
        assert_int_equal(contents_at(&built, 10, 10, 32), CLV_CONTENTS_WATER);
        assert_near(volume_of(built.cells, CLV_CONTENTS_WATER, NULL), (256 * 256 - 64 * 64) * 32,
                    1e-3);
        assert_near(tree_fragment_area(built.tree), ROOM_AREA + 4 * 64 * 64 + 256 * 256 - 64 * 64,
                    1e-3);
        world_close(&built);
    }
}

TEST(a_floor_of_many_brushes_is_one_face_that_still_names_each)
{
    clv_scene *scene = room(1U << 4);
    for (int i = 0; i < 4; i++) {
        add_solid(scene, (clv_box){{64 * i, 0, -16}, {64 * i + 64, 256, 0}});
    }
    world built = world_open(scene);
    assert_int_equal(scene->mesh.polygons.count, 6);
    for (int i = 0; i < 4; i++) {
        clv_hit found =
            clv_tree_trace(built.tree, (clv_vec3){64 * i + 9, 9, 9}, (clv_vec3){64 * i + 9, 9, -9});
        assert_int_equal(found.polygon, 6 * (5 + i) + 5);
    }
    world_close(&built);
}

TEST(each_role_means_what_it_does_to_a_mapper)
{
    const struct {
        double added_area; // by a block of 64 on the floor
        clv_contents inside;
        bool seals, stops_traces, stops_sweeps;
    } expected[] = {
        [BRUSH_STRUCTURAL] = {4 * 4096, CLV_CONTENTS_SOLID, true, true, true},
        [BRUSH_DETAIL] = {4 * 4096, CLV_CONTENTS_SOLID, false, true, true},
        [BRUSH_SEE_THROUGH] = {5 * 4096, CLV_CONTENTS_SOLID, false, true, true},
        [BRUSH_ILLUSION] = {5 * 4096, CLV_CONTENTS_EMPTY, false, true, false},
        [BRUSH_CLIP] = {0, CLV_CONTENTS_EMPTY, false, false, true},
        [BRUSH_HINT] = {0, CLV_CONTENTS_EMPTY, false, false, false},
        [BRUSH_TRIGGER] = {0, CLV_CONTENTS_EMPTY, false, false, false},
    };
    for (brush_role role = 0; role < COUNT_OF(expected); role++) {
        clv_scene *furnished = room(0), *patched = room(EAST_WALL);
        add_brush(furnished, (clv_box){{64, 64, 0}, {128, 128, 64}}, CLV_CONTENTS_SOLID, role,
                  NULL);
        add_brush(patched, (clv_box){{256, 0, 0}, {272, 256, 128}}, CLV_CONTENTS_SOLID, role, NULL);
        world built = world_open(furnished), walled = world_open(patched);
        clv_vec3 from = {10, 96, 32}, to = {200, 96, 32};
        assert_near(tree_fragment_area(built.tree), ROOM_AREA + expected[role].added_area, 1e-3);
        assert_int_equal(contents_at(&built, 96, 96, 32), expected[role].inside);
        assert_int_equal(clv_tree_trace(built.tree, from, to).hit, expected[role].stops_traces);
        assert_int_equal(clv_tree_sweep(built.tree, built.cells, (clv_vec3){4, 4, 4}, from, to).hit,
                         expected[role].stops_sweeps);
        assert_int_equal(walled.cells->leak.entity == NULL, expected[role].seals);
        world_close(&built);
        world_close(&walled);
    }
}

TEST(a_hint_keeps_two_cells_apart_and_the_sky_seals)
{
    clv_scene *scene = room(EAST_WALL);
    add_brush(scene, (clv_box){{256, 0, 0}, {272, 256, 128}}, CLV_CONTENTS_SKY, BRUSH_STRUCTURAL,
              NULL);
    add_brush(scene, (clv_box){{100, 0, 0}, {110, 256, 128}}, CLV_CONTENTS_EMPTY, BRUSH_HINT, NULL);
    world built = world_open(scene);
    size_t count;
    assert_near(volume_of(built.cells, CLV_CONTENTS_EMPTY, &count), ROOM_VOLUME, 1e-3);
    assert_int_equal(count, 2);
    assert_near(
        clv_cells_cell(built.cells, clv_cells_locate(built.cells, (clv_vec3){9, 9, 9}).cell).volume,
        100 * 256 * 128, 1e-3);
    assert_int_equal(contents_at(&built, 260, 9, 9), CLV_CONTENTS_SKY);
    world_close(&built);
}

// An east wall with a hole of 32 by 24, in brushes 6 to 9, and the way there narrowed by a pillar
// that leaves a sliver on one side and a wide passage on the other.
static clv_scene *room_with_hole(void)
{
    clv_scene *scene = room(EAST_WALL);
    add_solid(scene, (clv_box){{256, 0, 0}, {272, 100, 128}});
    add_solid(scene, (clv_box){{256, 132, 0}, {272, 256, 128}});
    add_solid(scene, (clv_box){{256, 100, 0}, {272, 132, 40}});
    add_solid(scene, (clv_box){{256, 100, 64}, {272, 132, 128}});
    add_solid(scene, (clv_box){{100, 64, 0}, {120, 255.75, 128}});
    return scene;
}

TEST(the_hole_is_the_smallest_opening_and_not_a_sliver_on_the_way)
{
    world built = world_open(room_with_hole());
    const leak *found = &built.cells->leak;
    require(found->entity, "no leak");
    assert_near(found->hole_area, 32 * 24, 1e-3);
    assert_near_point(found->hole_centre, 264, 116, 52, 8.001);
    assert_int_equal(found->brush_lines.count, 4);
    assert_memory_equal(found->brush_lines.items, ((uint32_t[]){6, 7, 8, 9}), 16);

    assert_near_point(found->path.items[0], 30, 200, 100, 0);
    assert_true(box_distance(built.scene->bounds, found->path.items[found->path.count - 1]) > 0);
    for (size_t i = 1; i < found->path.count; i++) {
        clv_vec3 from = found->path.items[i - 1], to = found->path.items[i];
        assert_false(clv_tree_sweep(built.tree, built.cells, (clv_vec3){1, 1, 1}, from, to).hit);
    }
    // A level that leaks keeps its outer faces.
    assert_true(clv_tree_trace(built.tree, (clv_vec3){9, 9, 200}, (clv_vec3){9, 9, 140}).hit);
    assert_int_equal(contents_at(&built, 9, 9, 200), CLV_CONTENTS_EMPTY);
    world_close(&built);
}

TEST(a_crack_leaks_unless_it_is_within_the_tolerance)
{
    const double gaps[] = {0.05, 1e-4};
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        clv_scene *scene = room(EAST_WALL);
        add_solid(scene, (clv_box){{256, 0, 0}, {272, 100, 128}});
        add_solid(scene, (clv_box){{256, 100 + gaps[i], 0}, {272, 256, 128}});
        world built = world_open(scene);
        assert_near(built.cells->leak.hole_area, i == 0 ? 128 * gaps[i] : 0, 1e-4);
        world_close(&built);
    }
}

TEST(a_closet_with_no_entity_is_outside)
{
    clv_scene *scene = room(0);
    add_room(scene, (clv_box){{100, 100, 40}, {140, 140, 80}}, 0, NULL);
    add_entity(scene, (clv_vec3){-8, 9, 9}); // in a wall
    world built = world_open(scene);
    assert_null(built.cells->leak.entity);
    assert_int_equal(contents_at(&built, 120, 120, 60), CLV_CONTENTS_OUTSIDE);
    assert_near(tree_fragment_area(built.tree), ROOM_AREA + 6 * (40 * 40 + 4 * 40 * 16), 1e-3);
    world_close(&built);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sealed_room_keeps_its_six_inner_faces_however_it_is_placed),
        cmocka_unit_test(nearly_equal_planes_carry_no_leak_through_a_wall),
        cmocka_unit_test(solid_beats_water_whichever_comes_first),
        cmocka_unit_test(a_floor_of_many_brushes_is_one_face_that_still_names_each),
        cmocka_unit_test(each_role_means_what_it_does_to_a_mapper),
        cmocka_unit_test(a_hint_keeps_two_cells_apart_and_the_sky_seals),
        cmocka_unit_test(the_hole_is_the_smallest_opening_and_not_a_sliver_on_the_way),
        cmocka_unit_test(a_crack_leaks_unless_it_is_within_the_tolerance),
        cmocka_unit_test(a_closet_with_no_entity_is_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
