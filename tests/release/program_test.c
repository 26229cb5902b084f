// A program written against release 0.1.0. It is compiled with that release's headers, runs against
// today's shared library, and calls every released function. Its values come from geometry.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cleave/cleave.h>
#include <cmocka.h>
#include <math.h>
#include <stdlib.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

// A sweep and a walker keep a gap from what they touch, which this margin covers.
#define assert_near(actual, expected) assert_float_equal(actual, expected, 2e-3)
#define assert_point(point, x_value, y_value, z_value)                                             \
    assert_near(distance(point, (clv_vec3){x_value, y_value, z_value}), 0)

// A cube of side 2 floats above a slab. Each has six faces, in the order -x, +x, -y, +y, -z, +z.
static const clv_box slab = {{-10, -10, -1}, {10, 10, 0}}, cube = {{2, -1, 0.25}, {4, 1, 2.25}};
enum {
    FACES = 12,
    SLAB_TOP = 5,
    CUBE_WEST = 6,
    CUBE_EAST = 7,
};

static clv_scene *scene;
static clv_tree *tree;
static clv_cells *cells;

static double dot(clv_vec3 a, clv_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static clv_vec3 difference(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double distance(clv_vec3 a, clv_vec3 b)
{
    return sqrt(dot(difference(a, b), difference(a, b)));
}

static double area_of(const clv_vec3 *corners, size_t count)
{
    double area = 0;
    for (size_t i = 2; i < count; i++) {
        clv_vec3 a = difference(corners[i - 1], corners[0]), b = difference(corners[i], corners[0]);
        area += sqrt(fabs(dot(a, a) * dot(b, b) - dot(a, b) * dot(a, b))) / 2;
    }
    return area;
}

static void add_box(clv_scene *to, clv_box box)
{
    // Bits 0, 1 and 2 of a corner choose the greater x, y and z.
    const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                             {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    for (int face = 0; face < 6; face++) {
        clv_vec3 corners[4];
        for (int i = 0; i < 4; i++) {
            int bits = faces[face][i];
            corners[i] =
                (clv_vec3){bits & 1 ? box.max.x : box.min.x, bits & 2 ? box.max.y : box.min.y,
                           bits & 4 ? box.max.z : box.min.z};
        }
        assert_true(clv_scene_add_face(to, corners, 4, NULL));
    }
}

static clv_scene *filled(clv_scene *empty)
{
    assert_non_null(empty);
    add_box(empty, slab);
    add_box(empty, cube);
    assert_true(clv_scene_finish(empty, NULL));
    return empty;
}

static int build_level(void **state __attribute__((unused)))
{
    scene = filled(clv_scene_create());
    tree = clv_tree_build(scene, NULL, NULL);
    cells = clv_cells_build(scene, NULL, NULL);
    return !tree || !cells;
}

static int destroy_level(void **state __attribute__((unused)))
{
    clv_cells_destroy(cells);
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
    return 0;
}

TEST(a_scene_numbers_its_faces_in_order)
{
    assert_int_equal(clv_scene_polygon_count(scene), FACES);
    assert_int_equal(clv_scene_face_of(scene, CUBE_EAST), CUBE_EAST);
    assert_int_equal(clv_scene_face_of(scene, UINT32_MAX), UINT32_MAX);
    assert_point(clv_scene_bounds(scene).min, -10, -10, -1);
    assert_point(clv_scene_bounds(scene).max, 10, 10, 2.25);
}

TEST(every_splitter_keeps_the_area)
{
    for (int splitter = CLV_SPLITTER_TUNED; splitter <= CLV_SPLITTER_FEWEST_SPLITS; splitter++) {
        clv_tree_options options = {.splitter = splitter, .effort = CLV_EFFORT_BEST, .threads = 1};
        clv_tree *built = clv_tree_build(scene, &options, NULL);
        assert_non_null(built);
        assert_true(clv_tree_validate(built, NULL));
        assert_in_range(clv_tree_depth(built), 1, clv_tree_node_count(built));
        double area = 0;
        for (size_t i = 0; i < clv_tree_fragment_count(built); i++) {
            clv_fragment fragment = clv_tree_fragment(built, i);
            area += area_of(fragment.corners, fragment.corner_count);
        }
        assert_near(area, 2 * 400 + 4 * 20 + 6 * 4);
        clv_tree_destroy(built);
    }
}

static void *counted_resize(void *blocks, void *block, size_t size)
{
    *(int *)blocks += !block;
    return realloc(block, size);
}

static void counted_release(void *blocks, void *block)
{
    --*(int *)blocks;
    free(block);
}

static bool note_progress(void *last, double share)
{
    *(double *)last = share;
    return true;
}

TEST(the_callers_allocator_and_callback_are_used)
{
    int blocks = 0;
    double progress = 0;
    clv_allocator heap = {counted_resize, counted_release, &blocks};
    clv_scene *own = filled(clv_scene_create_with(&heap));
    clv_tree_options options = {
        .threads = 1, .progress = note_progress, .progress_context = &progress};
    clv_tree *built = clv_tree_build(own, &options, NULL);
    assert_non_null(built);
    assert_true(blocks > 0 && progress == 1);
    assert_int_equal(clv_tree_hash(built), clv_tree_hash(tree));
    clv_tree_destroy(built);
    clv_scene_destroy(own);
    assert_int_equal(blocks, 0);
}

static bool cancel(void *context __attribute__((unused)), double share __attribute__((unused)))
{
    return false;
}

TEST(failures_keep_their_codes)
{
    clv_error error = {0};
    assert_null(clv_tree_build(scene, &(clv_tree_options){.max_fragments = 2}, &error));
    assert_int_equal(error.code, CLV_ERROR_BUDGET);
    assert_null(clv_tree_build(scene, &(clv_tree_options){.progress = cancel}, &error));
    assert_int_equal(error.code, CLV_ERROR_CANCELLED);
    assert_null(clv_walker_create(tree, cells, &(clv_walk_options){.body.height = -1}, &error));
    assert_int_equal(error.code, CLV_ERROR_ARGUMENT);
    assert_string_not_equal(error.message, "");
}

static size_t place_of(clv_indices order, uint32_t polygon)
{
    size_t place = 0;
    while (place < order.count && clv_tree_fragment(tree, order.items[place]).polygon != polygon) {
        place++;
    }
    assert_true(place < order.count);
    return place;
}

TEST(the_far_side_of_the_cube_comes_first)
{
    clv_order *order = clv_order_create(tree);
    assert_non_null(order);
    clv_indices list = clv_order_back_to_front(order, &(clv_view){.eye = {-1, 0, 1}});
    assert_int_equal(list.count, clv_tree_fragment_count(tree));
    assert_true(place_of(list, CUBE_EAST) < place_of(list, CUBE_WEST));
    // As a position this eye would be west of the cube. As a direction it is east.
    list = clv_order_back_to_front(order, &(clv_view){.eye = {1, 0, 0}, .parallel = true});
    assert_true(place_of(list, CUBE_WEST) < place_of(list, CUBE_EAST));
    clv_plane beyond = {{1, 0, 0}, 50};
    list =
        clv_order_back_to_front(order, &(clv_view){.frustum = &beyond, .frustum_plane_count = 1});
    assert_int_equal(list.count, 0);
    clv_order_destroy(order);
}

TEST(traces_and_sweeps_stop_at_the_cube)
{
    clv_vec3 start = {0, 0, 1}, end = {8, 0, 1}, half = {0.5, 0.5, 0.5};
    clv_hit hit = clv_tree_trace(tree, start, end);
    assert_true(hit.hit && hit.polygon == CUBE_WEST);
    assert_near(hit.fraction, 0.25);
    assert_point(hit.point, 2, 0, 1);
    assert_point(hit.normal, -1, 0, 0);
    assert_int_equal(clv_tree_trace(tree, start, (clv_vec3){0, 0, -5}).polygon, SLAB_TOP);
    assert_false(clv_tree_sees(tree, start, end));
    assert_true(clv_tree_sees(tree, start, (clv_vec3){0, 8, 1}));

    hit = clv_tree_sweep(tree, cells, half, start, end);
    assert_true(hit.hit && !hit.stuck);
    assert_point(hit.point, 1.5, 0, 1);
    assert_true(clv_tree_sweep(tree, cells, half, (clv_vec3){3, 0, 1}, end).stuck);
}

static void add_area(void *area, const clv_vec3 *corners, size_t count)
{
    *(double *)area += area_of(corners, count);
}

TEST(the_cube_is_one_solid_cell)
{
    clv_location inside = clv_cells_locate(cells, (clv_vec3){3, 0, 1});
    assert_true(inside.contents == CLV_CONTENTS_SOLID && inside.sector == UINT32_MAX);
    clv_cell cell = clv_cells_cell(cells, inside.cell);
    assert_near(cell.volume, 8);
    assert_point(cell.centre, 3, 0, 1.25);
    assert_int_equal(cell.plane_count, 6);
    for (size_t i = 0; i < cell.plane_count; i++) {
        clv_plane plane = clv_cells_plane(cells, inside.cell, i);
        assert_near(plane.offset - dot(plane.normal, cell.centre), 1);
    }
    double face_area = 0, portal_area = 0;
    assert_true(clv_cells_visit_faces(cells, inside.cell, add_area, &face_area, NULL));
    assert_near(face_area, 24);
    for (size_t i = 0; i < cell.portal_count; i++) {
        assert_true(cell.portals[i] < clv_cells_portal_count(cells));
        clv_portal portal = clv_cells_portal(cells, cell.portals[i]);
        assert_near(dot(portal.plane.normal, cell.centre) - portal.plane.offset,
                    portal.front_cell == inside.cell ? 1 : -1);
        portal_area += portal.area;
    }
    assert_near(portal_area, 24);
}

TEST(the_cells_fill_their_bounds)
{
    assert_true(clv_cells_validate(cells, NULL));
    double volumes[CLV_CONTENTS_OUTSIDE + 1] = {0};
    for (size_t i = 0; i < clv_cells_count(cells); i++) {
        volumes[clv_cells_cell(cells, i).contents] += clv_cells_cell(cells, i).volume;
    }
    clv_vec3 size = difference(clv_cells_bounds(cells).max, clv_cells_bounds(cells).min);
    assert_near(volumes[CLV_CONTENTS_SOLID], 400 + 8);
    assert_near(volumes[CLV_CONTENTS_EMPTY], size.x * size.y * size.z - 408);

    const char *names[] = {"empty", "water", "slime", "lava", "sky", "solid", "outside"};
    for (int contents = CLV_CONTENTS_EMPTY; contents <= CLV_CONTENTS_OUTSIDE; contents++) {
        assert_string_equal(clv_contents_name(contents), names[contents]);
    }
}

static void add_volume(void *volume, uint32_t cell)
{
    *(double *)volume += clv_cells_cell(cells, cell).volume;
}

TEST(a_box_or_a_frustum_inside_the_cube_touches_it_alone)
{
    double in_box = 0, in_frustum = 0;
    clv_box box = {{2.5, -0.5, 1}, {3.5, 0.5, 2}};
    assert_true(clv_cells_visit_box(cells, box, add_volume, &in_box, NULL));
    assert_near(in_box, 8);
    const clv_plane planes[] = {{{1, 0, 0}, 2.5},   {{-1, 0, 0}, -3.5}, {{0, 1, 0}, -0.5},
                                {{0, -1, 0}, -0.5}, {{0, 0, 1}, 1},     {{0, 0, -1}, -2}};
    assert_true(clv_cells_visit_frustum(cells, planes, 6, add_volume, &in_frustum, NULL));
    assert_near(in_frustum, 8);
}

TEST(a_walker_crosses_the_slab_and_stops_at_the_cube)
{
    clv_walk_options options = {.body = {.height = 2, .width = 1, .eye = 1.5, .speed = 4},
                                .up = {0, 0, 1}};
    clv_walker *walker = clv_walker_create(tree, cells, &options, NULL);
    assert_non_null(walker);
    assert_near(clv_walker_body(walker).width, 1);
    assert_near(clv_walker_body(walker).slope, 46);
    assert_false(clv_walker_place(walker, (clv_vec3){50, 0, 5}));
    assert_true(clv_walker_place(walker, (clv_vec3){-6, 0, 5}));
    assert_point(clv_walker_state(walker).feet, -6, 0, 0);

    for (int step = 1; step * CLV_WALK_STEP_SECONDS < 3; step++) {
        assert_int_equal(clv_walker_step(walker, &(clv_walk_input){.move = {1, 0, 0}}).count, 0);
        if (step == 120) {
            assert_point(clv_walker_state(walker).velocity, 4, 0, 0);
        }
    }
    clv_walk_state end = clv_walker_state(walker);
    assert_point(end.eye, 1.5, 0, 1.5);
    assert_true(end.on_ground && !end.is_swimming && !end.is_lost);
    clv_walker_step(walker, &(clv_walk_input){.jump = true});
    assert_true(clv_walker_state(walker).velocity.z > 0);
    clv_walker_destroy(walker);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_numbers_its_faces_in_order),
        cmocka_unit_test(every_splitter_keeps_the_area),
        cmocka_unit_test(the_callers_allocator_and_callback_are_used),
        cmocka_unit_test(failures_keep_their_codes),
        cmocka_unit_test(the_far_side_of_the_cube_comes_first),
        cmocka_unit_test(traces_and_sweeps_stop_at_the_cube),
        cmocka_unit_test(the_cube_is_one_solid_cell),
        cmocka_unit_test(the_cells_fill_their_bounds),
        cmocka_unit_test(a_box_or_a_frustum_inside_the_cube_touches_it_alone),
        cmocka_unit_test(a_walker_crosses_the_slab_and_stops_at_the_cube),
    };
    return cmocka_run_group_tests(tests, build_level, destroy_level);
}
