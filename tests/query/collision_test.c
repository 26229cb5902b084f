// Locate, trace and sweep against brute force, on boxes that are random or awkward on purpose.
#include "base/hash.h"
#include "source/instance.h"
#include "support/brushwork.h"
#include "support/brute_force.h"
#include "support/check.h"
#include "support/scenes.h"

#include <cleave/trace.h>

enum {
    BLOCKS = 14
};

typedef enum layout {
    AT_RANDOM,
    ON_A_LATTICE, // shared planes, touching edges and corners, doubles
    NEARLY_ALIGNED,
    WITH_SLIVERS,
    TURNED_LATTICE,
    LAYOUT_COUNT,
} layout;

typedef struct block {
    clv_box box;
    transform place; // a rotation
} block;

typedef struct trial {
    block blocks[BLOCKS];
    world built;
    uint64_t seed;
} trial;

static clv_vec3 lattice_point(uint64_t *seed, uint32_t steps)
{
    double x = random_below(seed, steps), y = random_below(seed, steps);
    return (clv_vec3){x, y, random_below(seed, steps)};
}

static block random_block(layout kind, uint64_t *seed)
{
    clv_vec3 corner = vec3_sub(lattice_point(seed, 4), (clv_vec3){2, 2, 2});
    block made = {{corner, vec3_add(corner, vec3_add(lattice_point(seed, 2), (clv_vec3){1, 1, 1}))},
                  transform_identity()};
    double tiny = pow(10, random_between(seed, -9, -3));
    if (kind == AT_RANDOM || kind == NEARLY_ALIGNED) {
        made.place = transform_rotation(random_direction(seed), kind == AT_RANDOM ? 2 : tiny);
    } else if (kind == TURNED_LATTICE) {
        made.place = transform_rotation(vec3_normalize((clv_vec3){1, 2, 3}), 0.6);
    } else if (kind == WITH_SLIVERS) {
        made.box.max.x = random_below(seed, 2) ? made.box.max.x - tiny : made.box.min.x + 1e-3;
    }
    return made;
}

static trial set_up(layout kind, bool as_brushes, uint64_t seed)
{
    trial made = {.seed = seed};
    clv_scene *scene = new_scene();
    for (block *each = made.blocks; each < made.blocks + BLOCKS; each++) {
        *each = random_block(kind, &made.seed);
        if (as_brushes) {
            add_brush(scene, each->box, CLV_CONTENTS_SOLID, BRUSH_STRUCTURAL, &each->place);
            continue;
        }
        clv_scene *one = new_scene();
        add_box(one, 0, each->box);
        require_ok(source_place(scene->own_source, one->source,
                                &(instancing){"", each->place, true, .material = 0}, &error));
        clv_scene_destroy(one);
    }
    made.built = world_open(scene);
    return made;
}

static bool is_in_a_block(const trial *test, clv_vec3 point, double margin)
{
    for (const block *each = test->blocks; each < test->blocks + BLOCKS; each++) {
        clv_vec3 local = {vec3_dot(point, each->place.x), vec3_dot(point, each->place.y),
                          vec3_dot(point, each->place.z)};
        if (boxes_overlap(box_grown(each->box, margin), (clv_box){local, local})) {
            return true;
        }
    }
    return false;
}

// Sides are numbered through all the blocks.
static void side_of_block(const trial *test, unsigned side, clv_vec3 corners[4])
{
    box_side(test->blocks[side / 6].box, side % 6, corners);
    for (size_t k = 0; k < 4; k++) {
        corners[k] = transform_point(&test->blocks[side / 6].place, corners[k]);
    }
}

// Whether anything of a block's sides is left once they are clipped to the box.
static bool box_cuts_a_block(const trial *test, clv_vec3 centre, clv_vec3 half_size, double margin)
{
    clv_box box =
        box_grown((clv_box){vec3_sub(centre, half_size), vec3_add(centre, half_size)}, margin);
    point_array points[3] = {0};
    for (unsigned i = 0; i < 6 * BLOCKS && points[0].count == 0; i++) {
        require(ARRAY_RESIZE(points[0], 4), "out of memory");
        side_of_block(test, i, points[0].items);
        for (unsigned side = 0; side < 6; side++) {
            assert_true(polygon_clip(&points[0], box_side_plane(box, side), 0, points + 1));
        }
    }
    bool cuts = points[0].count > 0;
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        ARRAY_FREE(points[i]);
    }
    return cuts;
}

// Half of them are on the lattice of the blocks, or midway between its points.
static clv_vec3 some_point(trial *test)
{
    clv_vec3 on_lattice =
        vec3_add_scaled((clv_vec3){-3, -3, -3}, lattice_point(&test->seed, 15), 0.5);
    return random_below(&test->seed, 2) ? on_lattice : random_point(&test->seed, 4);
}

static void for_each_trial(void (*check)(trial *test))
{
    // These seeds give a wedge that reaches past a block, two sides that nearly coincide, a cell
    // centred on a seam, a sliver folded into a cell, and a ray that ends on a face.
    const uint64_t awkward[] = {17, 47, 77, 219, 272, 476};
    for (uint64_t i = 0; i < 2 * LAYOUT_COUNT + COUNT_OF(awkward); i++) {
        uint64_t seed = i < COUNT_OF(awkward) ? awkward[i] : i - COUNT_OF(awkward);
        trial test = set_up(seed % LAYOUT_COUNT, seed % 2, seed);
        check(&test);
        world_close(&test.built);
    }
}

static void check_locates(trial *test)
{
    double margin = 3 * test->built.scene->tolerance;
    for (int i = 0; i < 2000; i++) {
        clv_vec3 point = some_point(test);
        clv_location found = clv_cells_locate(test->built.cells, point);
        assert_in_range(found.contents == CLV_CONTENTS_SOLID, is_in_a_block(test, point, -margin),
                        is_in_a_block(test, point, margin));
        bool is_within = box_distance(clv_cells_bounds(test->built.cells), point) == 0;
        for (size_t k = 0;
             is_within && k < clv_cells_cell(test->built.cells, found.cell).plane_count; k++) {
            assert_true(plane_distance(clv_cells_plane(test->built.cells, found.cell, k), point) <
                        margin);
        }
    }
}

// Against the blocks as they were given, not as they were carved.
static double first_meeting(const trial *test, clv_vec3 start, clv_vec3 end, double margin)
{
    double first = HUGE_VAL;
    for (unsigned i = 0; i < 6 * BLOCKS; i++) {
        clv_vec3 corners[4];
        side_of_block(test, i, corners);
        double fraction =
            line_meets_polygon(start, vec3_sub(end, start), (winding){corners, 4}, margin);
        first = fraction > margin && fraction < 1 - margin ? lesser(first, fraction) : first;
    }
    return first;
}

static void check_traces(trial *test)
{
    const clv_tree *tree = test->built.tree;
    double margin = 3 * tree->scene->tolerance;
    for (int i = 0; i < 500; i++) {
        clv_vec3 start = some_point(test), end = random_point(&test->seed, 4);
        clv_hit found = clv_tree_trace(tree, start, end);
        double fraction = found.hit ? found.fraction : HUGE_VAL;
        double slack =
            found.hit ? tree->scene->tolerance / fabs(vec3_dot(found.normal, vec3_sub(end, start)))
                      : 0;
        assert_true(fraction >= first_meeting(test, start, end, -margin) - slack);
        // Between brushes there are no faces to hit.
        bool sees_every_side = tree->scene->source->brushwork.brushes.count == 0 ||
                               !is_in_a_block(test, start, margin);
        assert_true(!sees_every_side ||
                    fraction <= first_meeting(test, start, end, margin) + slack);
        assert_int_equal(clv_tree_sees(tree, start, end), !found.hit);
        assert_true(!found.hit || vec3_dot(found.normal, vec3_sub(end, start)) < 0);

        // From outside, it stops on the surface of the first block.
        bool enters = !is_in_a_block(test, start, margin) && is_in_a_block(test, end, -margin);
        assert_true(!enters || (found.hit && !is_in_a_block(test, found.point, -margin)));
    }
}

static void check_sweep(const trial *test, clv_vec3 half_size, clv_vec3 start, clv_vec3 end,
                        clv_hit found)
{
    double tolerance = test->built.scene->tolerance;
    bool has_size = half_size.x > 0;
    if (found.stuck) {
        assert_true(is_in_a_block(test, start, tolerance) ||
                    box_cuts_a_block(test, start, half_size, tolerance));
        return;
    }
    for (int step = 0; step <= 12; step++) {
        clv_vec3 centre = vec3_lerp(start, end, found.fraction * step / 12);
        assert_false(is_in_a_block(test, centre, -4 * tolerance));
        assert_false(has_size && box_cuts_a_block(test, centre, half_size, -tolerance));
    }
    assert_true(!found.hit || box_cuts_a_block(test, found.point, half_size, 8 * tolerance));
    assert_true(!found.hit || vec3_dot(found.normal, vec3_sub(end, start)) < 0);
}

// Each sweep starts where the last one stopped, and every other one slides along what it met.
static void check_sweeps(trial *test)
{
    const clv_vec3 sizes[] = {{0, 0, 0}, {0.5, 0.5, 0.5}, {0.11, 0.23, 0.37}};
    size_t hits = 0;
    for (int walk = 0; walk < 45; walk++) {
        clv_vec3 half_size = sizes[walk % 3];
        clv_hit found = {.point = some_point(test)};
        bool starts_clear = !is_in_a_block(test, found.point, 1e-3) &&
                            !box_cuts_a_block(test, found.point, half_size, 1e-3);
        for (int step = 0; step < 6 && !found.stuck; step++) {
            clv_vec3 start = found.point, end = some_point(test);
            end = step % 2 ? vec3_add_scaled(end, found.normal,
                                             vec3_dot(found.normal, vec3_sub(start, end)))
                           : end;
            found = clv_tree_sweep(test->built.tree, test->built.cells, half_size, start, end);
            check_sweep(test, half_size, start, end, found);
            assert_false(found.stuck && (starts_clear || step > 0));
            assert_false(starts_clear &&
                         clv_cells_locate(test->built.cells, found.point).contents ==
                             CLV_CONTENTS_SOLID);
            hits += found.hit && !found.stuck;
        }
    }
    assert_true(hits > 10);
}

TEST(locate_agrees_with_brute_force)
{
    for_each_trial(check_locates);
}

TEST(trace_agrees_with_brute_force)
{
    for_each_trial(check_traces);
}

TEST(a_sweep_stops_at_the_first_contact_and_never_inside_a_solid)
{
    for_each_trial(check_sweeps);
}

TEST(a_box_stops_one_tolerance_short_and_slides_over_seams)
{
    clv_scene *scene = new_scene();
    for (int x = 0; x < 4; x++) {
        add_box(scene, 0, (clv_box){{x, 0, -1}, {x + 1, 4, 0}});
    }
    world built = world_open(scene);
    clv_vec3 half_size = {0.25, 0.25, 0.5};
    clv_hit fall = clv_tree_sweep(built.tree, built.cells, half_size, (clv_vec3){0.5, 2, 3},
                                  (clv_vec3){0.5, 2, -3});
    assert_near_point(fall.point, 0.5, 2, 0.5 + scene->tolerance, 1e-12);
    assert_near_point(fall.normal, 0, 0, 1, 0);
    assert_int_equal(fall.polygon, 5);
    for (int touching = 0; touching < 2; touching++) {
        double z = touching ? 0.5 : fall.point.z;
        assert_false(clv_tree_sweep(built.tree, built.cells, half_size, (clv_vec3){0.5, 2, z},
                                    (clv_vec3){3.5, 1, z})
                         .hit);
    }
    assert_true(clv_tree_sweep(built.tree, built.cells, (clv_vec3){0.1, 0.1, 0.1},
                               (clv_vec3){0.5, 2, -0.5}, (clv_vec3){0.5, 2, 3})
                    .stuck);
    world_close(&built);
}

TEST(a_tree_deeper_than_the_walks_stacks_is_still_searched_whole)
{
    // Each sheet has a small one behind it, so that every node leaves a child waiting.
    clv_scene *scene = new_scene();
    for (int z = 0; z < 600; z++) {
        double height = z % 2 ? z - 1.5 : z;
        add_face(scene, 0, 3, (clv_vec3[]){{0, 0, height}, {9, 0, height}, {0, 9, height}});
    }
    world built = world_open(scene);
    clv_tree *deep = checked_tree(scene, (clv_tree_options){.splitter = CLV_SPLITTER_FIRST});
    clv_vec3 start = {1, 1, 700}, end = {1, 1, -9};
    assert_int_equal(clv_tree_trace(deep, start, end).polygon, 598);
    assert_int_equal(
        clv_tree_sweep(deep, built.cells, (clv_vec3){0.1, 0.1, 0.1}, start, end).polygon, 598);
    clv_tree_destroy(deep);
    world_close(&built);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locate_agrees_with_brute_force),
        cmocka_unit_test(trace_agrees_with_brute_force),
        cmocka_unit_test(a_sweep_stops_at_the_first_contact_and_never_inside_a_solid),
        cmocka_unit_test(a_box_stops_one_tolerance_short_and_slides_over_seams),
        cmocka_unit_test(a_tree_deeper_than_the_walks_stacks_is_still_searched_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
