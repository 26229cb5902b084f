// Paths for a flying box, against formulas, the sweep, and a flood over a grid.
#include "base/hash.h"
#include "level/level.h"
#include "support/check.h"
#include "way/places.h"

#include <glib.h>

typedef struct flight {
    clv_level *level;
    clv_vec3 half_size;
    clv_pathfinder *finder;
} flight;

static flight flight_in(clv_level *level, clv_vec3 half_size)
{
    flight made = {level, half_size, NULL};
    clv_path_options options = {sizeof options, .half_size = half_size};
    require_ok(made.finder = clv_pathfinder_create(level, &options, &error));
    return made;
}

static void flight_free(flight *freed)
{
    clv_pathfinder_destroy(freed->finder);
    clv_level_destroy(freed->level);
}

static bool passes(const flight *box, clv_vec3 from, clv_vec3 to)
{
    return !clv_tree_sweep(box->level->tree, box->level->cells, box->half_size, from, to).hit;
}

// It must run from the start to the end, and each leg must pass a sweep.
static clv_way path_of(const flight *box, clv_vec3 start, clv_vec3 end)
{
    clv_way way;
    require_ok(clv_pathfinder_find(box->finder, start, end, &way, &error));
    assert_true(!way.found || (vec3_equal(way.points[0], start) &&
                               vec3_distance(way.points[way.point_count - 1], end) <
                                   4 * box->level->cells->tolerance));
    for (size_t i = 1; i < way.point_count; i++) {
        require(passes(box, way.points[i - 1], way.points[i]),
                "leg %zu from %.17g %.17g %.17g to %.17g %.17g %.17g is blocked", i, start.x,
                start.y, start.z, end.x, end.y, end.z);
    }
    return way;
}

// A closed room, 10 wide, that a wall across x = 0 divides but for a gap from y = 3 to y = 4.
#define TWO_ROOMS                                                                                  \
    "{'walls': [[-5,-5],[5,-5],[5,5],[-5,5],[-5,-5]], 'bottom': 0, 'top': 4},"                     \
    "{'box': {'min': [-5,-5,-1], 'max': [5,5,0]}}, {'box': {'min': [-5,-5,4], 'max': [5,5,5]}},"   \
    "{'walls': [[0,-5],[0,3]], 'bottom': 0, 'top': 4}, {'walls': [[0,4],[0,5]], 'bottom': 0, "     \
    "'top': 4}"

TEST(a_path_round_a_wall_is_as_long_as_a_taut_string)
{
    flight box = flight_in(open_objects(TWO_ROOMS), (clv_vec3){0.25, 0.25, 0.25});
    clv_way way = path_of(&box, (clv_vec3){-4, -1, 1}, (clv_vec3){4, -1, 3});
    assert_int_equal(way.point_count, 4);
    assert_near(way_length(way), hypot(2 * hypot(3.75, 4.25) + 0.5, 2), 0.01);
    assert_int_equal(path_of(&box, (clv_vec3){-4, -1, 1}, (clv_vec3){-1, 4, 3}).point_count, 2);
    flight_free(&box);
}

TEST(a_box_passes_a_gap_only_if_it_fits)
{
    const double halves[] = {0, 0.499, 0.501};
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        flight box =
            flight_in(open_objects(TWO_ROOMS), (clv_vec3){halves[i], halves[i], halves[i]});
        assert_int_equal(path_of(&box, (clv_vec3){-4, -1, 1}, (clv_vec3){4, -1, 3}).found,
                         halves[i] < 0.5);
        flight_free(&box);
    }
}

TEST(an_end_may_touch_a_floor_or_lie_far_outside_but_not_in_a_solid)
{
    flight box = flight_in(open_objects(TWO_ROOMS), (clv_vec3){0.25, 0.25, 0.25});
    assert_true(path_of(&box, (clv_vec3){-4.75, -4.75, 0.25}, (clv_vec3){4, -1, 3.75}).found);
    assert_true(path_of(&box, (clv_vec3){-400, 0, 2}, (clv_vec3){400, 0, 2}).found);
    assert_false(path_of(&box, (clv_vec3){-400, 0, 2}, (clv_vec3){4, 0, 2}).found);
    assert_false(path_of(&box, (clv_vec3){-2, 0, -0.5}, (clv_vec3){2, 0, -0.5}).found);
    assert_false(path_of(&box, (clv_vec3){0, 0, 2}, (clv_vec3){2, 0, 2}).found);
    flight_free(&box);
}

TEST(movers_block_a_path_where_they_are_posed)
{
    clv_level *level = open_objects(
        TWO_ROOMS
        ", {'box': {'min': [-0.1,3,0], 'max': [0.1,4,4]}, 'move': {'by': [0,-2,0], 'seconds': 1}}");
    clv_movers *movers = clv_movers_create(level, NULL);
    for (int time = 0; time < 2; time++) {
        clv_path_options options = {sizeof options, {0.25, 0.25, 0.25}, .movers = movers};
        require_ok(clv_movers_pose(movers, time, &error));
        flight box = {level, options.half_size, clv_pathfinder_create(level, &options, NULL)};
        assert_int_equal(path_of(&box, (clv_vec3){-4, -1, 1}, (clv_vec3){4, -1, 3}).found,
                         time == 1);
        clv_pathfinder_destroy(box.finder);
    }
    clv_movers_destroy(movers);
    clv_level_destroy(level);
}

// The nodes that the box can go between by sweeps along the axes have one colour.
typedef struct grid {
    const flight *box;
    clv_vec3 origin;
    double step;
    int sides[3];
    uint32_t *colors; // 0 until it is flooded
    uint32_t color_count;
} grid;

static clv_vec3 node_point(const grid *nodes, int index)
{
    int row = index / nodes->sides[0], layer = row / nodes->sides[1];
    return vec3_add_scaled(nodes->origin,
                           (clv_vec3){index % nodes->sides[0], row % nodes->sides[1], layer},
                           nodes->step);
}

static uint32_t color_of(grid *nodes, int first)
{
    if (nodes->colors[first] > 0) {
        return nodes->colors[first];
    }
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_val(waiting, first);
    nodes->colors[first] = ++nodes->color_count;
    for (guint i = 0; i < waiting->len; i++) {
        int at = g_array_index(waiting, int, i);
        for (int axis = 0, stride = 1; axis < 3; stride *= nodes->sides[axis++]) {
            for (int way = -1; way <= 1; way += 2) {
                int along = at / stride % nodes->sides[axis] + way, next = at + way * stride;
                if (along >= 0 && along < nodes->sides[axis] && nodes->colors[next] == 0 &&
                    passes(nodes->box, node_point(nodes, at), node_point(nodes, next))) {
                    nodes->colors[next] = nodes->color_count;
                    g_array_append_val(waiting, next);
                }
            }
        }
    }
    return nodes->color_count;
}

// One where the box is free and has something below it, so that it is in the level and not beside
// it.
static int random_node(const grid *nodes, uint64_t *seed)
{
    const clv_level *level = nodes->box->level;
    for (;;) {
        int index = (int)random_below(
            seed, (uint32_t)(nodes->sides[0] * nodes->sides[1] * nodes->sides[2]));
        clv_vec3 point = node_point(nodes, index),
                 up = vec3_scale(vec3_axis(level->scene->source->up_axis), 1e5);
        if (clv_cells_locate(level->cells, point).contents < CLV_CONTENTS_SKY &&
            passes(nodes->box, point, point) &&
            !clv_tree_sees(level->tree, point, vec3_sub(point, up))) {
            return index;
        }
    }
}

static void compare_with_flood(real_place which, clv_vec3 half_size, double step)
{
    flight box = flight_in(open_place(which), half_size);
    clv_box bounds = box_grown(box.level->scene->bounds, 2.37 * step);
    grid nodes = {&box, bounds.min, .step = step};
    for (int axis = 0; axis < 3; axis++) {
        nodes.sides[axis] = (int)(2 * vec3_along(box_half_size(bounds), axis) / step) + 1;
    }
    nodes.colors = g_new0(uint32_t, (size_t)nodes.sides[0] * nodes.sides[1] * nodes.sides[2]);
    size_t found = 0, beyond_grid = 0, corners = 0, needless = 0;
    uint64_t seed = 17;
    for (size_t i = 0; i < pair_count(); i++) {
        int ends[] = {random_node(&nodes, &seed), random_node(&nodes, &seed)};
        clv_vec3 start = node_point(&nodes, ends[0]), end = node_point(&nodes, ends[1]);
        clv_way way = path_of(&box, start, end);
        bool floods = color_of(&nodes, ends[0]) == color_of(&nodes, ends[1]);
        require(way.found || !floods,
                "the grid has a way from %.17g %.17g %.17g to %.17g %.17g %.17g", start.x, start.y,
                start.z, end.x, end.y, end.z);
        found += way.found;
        beyond_grid += way.found && !floods;
        for (size_t k = 2; k < way.point_count; k++, corners++) {
            double detour = way_length((clv_way){.points = way.points + k - 2, .point_count = 3}) -
                            vec3_distance(way.points[k - 2], way.points[k]);
            needless += detour > 4 * box.level->cells->tolerance &&
                        passes(&box, way.points[k - 2], way.points[k]);
        }
    }
    print_message("# %zu paths, %zu of them too narrow for the grid; %zu corners, %zu needless\n",
                  found, beyond_grid, corners, needless);
    assert_true(found > pair_count() / 5);
    assert_true(beyond_grid <= pair_count() / 100);
    assert_true(needless <= corners / 100);
    g_free(nodes.colors);
    flight_free(&box);
}

TEST(paths_in_a_quake_map_agree_with_a_flood)
{
    compare_with_flood(LQDM3, (clv_vec3){16, 16, 28}, 12);
}

TEST(paths_in_a_mesh_agree_with_a_flood)
{
    compare_with_flood(DUNGEON, (clv_vec3){0.4, 0.4, 0.4}, 0.6);
}

TEST(paths_in_a_doom_map_agree_with_a_flood)
{
    compare_with_flood(MAP01, (clv_vec3){16, 16, 20}, 12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_round_a_wall_is_as_long_as_a_taut_string),
        cmocka_unit_test(a_box_passes_a_gap_only_if_it_fits),
        cmocka_unit_test(an_end_may_touch_a_floor_or_lie_far_outside_but_not_in_a_solid),
        cmocka_unit_test(movers_block_a_path_where_they_are_posed),
        cmocka_unit_test(paths_in_a_quake_map_agree_with_a_flood),
        cmocka_unit_test(paths_in_a_mesh_agree_with_a_flood),
        cmocka_unit_test(paths_in_a_doom_map_agree_with_a_flood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
