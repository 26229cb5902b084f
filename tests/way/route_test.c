// Routes for a body that walks. A walker of the test's own follows each, and a flood over a grid
// tells which should exist.
#include "base/hash.h"
#include "level/level.h"
#include "support/check.h"
#include "way/places.h"
#include "way/router.h"

#include <glib.h>

static clv_router *router_in(const clv_level *level)
{
    clv_router *router;
    require_ok(router = clv_router_create(level, NULL, &error));
    return router;
}

static clv_way route_of(clv_router *router, clv_vec3 start, clv_vec3 end)
{
    clv_way way;
    require_ok(clv_router_find(router, start, end, &way, &error));
    return way;
}

// This knows only the points. It heads for each in turn, at half speed for the last stretch, and
// jumps only to leave the water.
static bool arrives(clv_walker *walker, clv_way way)
{
    clv_body body = clv_walker_body(walker);
    walker_start_again(walker, 0);
    assert_true(clv_walker_place(walker, vec3_add_scaled(way.points[0], walker->up, body.eye)));
    for (size_t next = 1, steps = 0; next < way.point_count;) {
        clv_walk_state state = clv_walker_state(walker);
        clv_vec3 offset = vec3_sub(way.points[next], state.feet),
                 across = walker_horizontal(walker, offset);
        double rise = walker_rise(walker, offset);
        double climb =
            next + 1 < way.point_count &&
                    vec3_length(walker_horizontal(
                        walker, vec3_sub(way.points[next + 1], way.points[next]))) < body.width
                ? greater(walker_rise(walker, vec3_sub(way.points[next + 1], way.points[next])), 0)
                : 0;
        if (vec3_length(across) < body.width / 8 && rise <= 1.01 * body.step &&
            -rise <= climb + 1.01 * body.step) {
            next++;
            steps = 0;
            continue;
        }
        if (state.is_lost || ++steps > 90 / CLV_WALK_STEP_SECONDS) {
            return false;
        }
        clv_walk_input input = {
            vec3_scale(vec3_normalize(state.is_swimming && rise < 0 ? offset : across),
                       vec3_length(across) < body.width ? 0.5 : 1),
            .jump = state.is_swimming && rise > body.step};
        clv_walk_events events = clv_walker_step(walker, &input);
        next += events.count > 0 && events.items[events.count - 1].kind == CLV_WALK_TELEPORTED;
    }
    return true;
}

static bool has_move(clv_way way, clv_move move)
{
    bool has = false;
    for (size_t i = 0; i < way.point_count; i++) {
        has |= way.moves[i] == move;
    }
    return has;
}

// The route from the low floor to the high one, which must be walked if it is found.
static void require_route(const char *objects, double height, bool is_found, clv_move move)
{
    g_autofree char *all = g_strdup_printf("{'box': {'min': [-6,-3,-1], 'max': [0,3,0]}}, {'box': "
                                           "{'min': [0,-3,-1], 'max': [6,3,%g]}} %s",
                                           height, objects);
    clv_level *level = open_objects(all);
    clv_router *router = router_in(level);
    clv_walker *walker = clv_walker_create(level->tree, level->cells, NULL, NULL);
    clv_way way = route_of(router, (clv_vec3){-5, 0, 0}, (clv_vec3){5, 0, height});
    require(way.found == is_found, "a height of %g with \"%s\"", height, objects);
    if (is_found) {
        assert_near_point(way.points[0], -5, 0, 0, 1e-3);
        assert_near_point(way.points[way.point_count - 1], 5, 0, height, 1e-3);
        assert_true(has_move(way, move) && arrives(walker, way));
        assert_true(*objects || move != CLV_MOVE_WALK || way.point_count == 2);
    }
    clv_walker_destroy(walker);
    clv_router_destroy(router);
    clv_level_destroy(level);
}

TEST(a_route_takes_a_step_or_a_drop_but_no_jump)
{
    require_route("", 0.34, true, CLV_MOVE_WALK);
    require_route("", 0.36, false, CLV_MOVE_WALK);
    require_route("", -0.8, true, CLV_MOVE_DROP);
}

TEST(a_route_climbs_only_a_gentle_slope)
{
    require_route(", {'polygon': [[-2.1,1,0],[0,1,2],[0,3,2],[-2.1,3,0]]}", 2, true, CLV_MOVE_WALK);
    require_route(", {'polygon': [[-1.8,1,0],[0,1,2],[0,3,2],[-1.8,3,0]]}", 2, false,
                  CLV_MOVE_WALK);
}

TEST(a_route_rides_a_lift_and_goes_through_a_door_or_a_teleporter)
{
    require_route(", {'box': {'min': [-2,1,0], 'max': [0,3,0.1]}, 'move': {'by': [0,0,2.9], "
                  "'seconds': 2, 'on': 'lift'}},"
                  "{'trigger': {'name': 'lift', 'min': [-1.2,1.8,0], 'max': [-0.3,2.2,5]}}",
                  3, true, CLV_MOVE_LIFT);
    require_route(", {'box': {'min': [0,-9,0], 'max': [0.2,9,3]}}", 0, false, CLV_MOVE_WALK);
    require_route(", {'box': {'min': [0,-9,0], 'max': [0.2,9,3]}, 'move': {'by': [0,0,3], "
                  "'seconds': 2, 'on': 'door'}},"
                  "{'trigger': {'name': 'door', 'min': [-2,-9,0], 'max': [2,9,3]}}",
                  0, true, CLV_MOVE_WALK);
    require_route(", {'trigger': {'min': [-3,2,0], 'max': [-2,3,2], 'teleport': [2,-2,3]}}", 3,
                  true, CLV_MOVE_TELEPORT);
}

TEST(a_route_goes_round_a_teleporter_that_is_in_its_way)
{
    require_route(", {'trigger': {'min': [-3,-1,0], 'max': [-2,1,2], 'teleport': [-5,2,0]}}", 0,
                  true, CLV_MOVE_WALK);
}

TEST(a_route_round_a_wall_is_taut_but_for_its_room)
{
    clv_level *level = open_objects("{'box': {'min': [-6,-6,-1], 'max': [6,6,0]}}, {'walls': "
                                    "[[0,-9],[0,3]], 'bottom': 0, 'top': 3}");
    clv_router *router = router_in(level);
    double taut = 2 * hypot(4.75, 3.25) + 0.5;
    assert_near(way_length(route_of(router, (clv_vec3){-5, 0, 1}, (clv_vec3){5, 0, 1})), taut + 0.1,
                0.1);
    clv_router_destroy(router);
    clv_level_destroy(level);
}

// Where the body can stand above each node of a level grid, and the steps between those places.
// They are found with the walker's own sweep, among doors that are open and lifts that are down.
typedef struct stance {
    clv_vec3 centre;
    int column, row;
    uint32_t next_above;   // in its column, or NO_INDEX
    uint32_t steps[4 + 1]; // to its neighbours, and by a teleporter; or NO_INDEX
} stance;

typedef struct floor_grid {
    clv_walker *body;
    clv_vec3 origin, axes[2];
    GArray *stances;
    GHashTable *columns; // the first stance of each, plus one
} floor_grid;

static stance *stance_at(const floor_grid *grid, uint32_t index)
{
    return &g_array_index(grid->stances, stance, index);
}

static uint32_t find_stance(floor_grid *grid, int column, int row, clv_vec3 centre)
{
    void *key = GINT_TO_POINTER(column * 32768 + row);
    uint32_t first = GPOINTER_TO_UINT(g_hash_table_lookup(grid->columns, key)) - 1;
    for (uint32_t at = first; at != NO_INDEX; at = stance_at(grid, at)->next_above) {
        if (vec3_distance(stance_at(grid, at)->centre, centre) < grid->body->body.step) {
            return at;
        }
    }
    stance made = {centre, column, row, first, {0}};
    g_array_append_val(grid->stances, made);
    g_hash_table_insert(grid->columns, key, GUINT_TO_POINTER(grid->stances->len));
    return grid->stances->len - 1;
}

static const trigger *carrier_between(const clv_walker *body, clv_vec3 from, clv_vec3 to)
{
    const machine_set *machinery = body->world.machinery;
    for (size_t i = 0; i < machinery->triggers.count; i++) {
        const trigger *at = &machinery->triggers.items[i];
        bool from_right;
        if (trigger_carries(at) && walker_meets_trigger(body, at, from, to, &from_right) &&
            from_right == at->is_line) {
            return at;
        }
    }
    return NULL;
}

// Up by a step, across in short strides, and down to ground that can be stood on.
static uint32_t step_to(floor_grid *grid, clv_vec3 from, int column, int row, const trigger **met)
{
    const clv_walker *body = grid->body;
    clv_vec3 node =
        vec3_add_scaled(vec3_add_scaled(grid->origin, grid->axes[0], column), grid->axes[1], row);
    clv_vec3 stride = vec3_scale(walker_horizontal(body, vec3_sub(node, from)), 0.125);
    moving_box box = box_moving(body->half_size, from, from);
    for (int i = 0; i < 8; i++) {
        clv_vec3 before = box.start;
        // A low lintel leaves no room for the whole step.
        bool is_blocked = true;
        for (int thirds = 0; is_blocked && thirds <= 3; thirds++) {
            box.start = before;
            walker_push(body, &box,
                        vec3_scale(body->up, thirds * body->body.step / 3 + body->world.tolerance),
                        NO_INDEX);
            is_blocked = contact_is_made(walker_push(body, &box, stride, NO_INDEX).met);
        }
        contact ground =
            walker_push(body, &box, vec3_scale(body->up, -100 * body->body.height), NO_INDEX).met;
        *met = is_blocked ? NULL : carrier_between(body, before, box.start);
        if (is_blocked || *met || walker_rise(body, ground.normal) < body->least_ground_cosine) {
            return NO_INDEX;
        }
    }
    return find_stance(grid, column, row, box.start);
}

static uint32_t stance_near(floor_grid *grid, clv_vec3 feet)
{
    const trigger *met;
    clv_vec3 offset = vec3_sub(feet, grid->origin);
    double squared = vec3_dot(grid->axes[0], grid->axes[0]);
    return clv_walker_place(grid->body, vec3_add_scaled(feet, grid->body->up, grid->body->body.eye))
               ? step_to(grid, grid->body->centre,
                         (int)round(vec3_dot(offset, grid->axes[0]) / squared),
                         (int)round(vec3_dot(offset, grid->axes[1]) / squared), &met)
               : NO_INDEX;
}

// Finds the steps from each stance from this one on, and from all that they lead to.
static void flood_from(floor_grid *grid, uint32_t first)
{
    for (uint32_t i = first; i < grid->stances->len; i++) {
        stance own = *stance_at(grid, i);
        own.steps[4] = NO_INDEX;
        for (int way = 0; way < 4; way++) {
            const trigger *met;
            own.steps[way] = step_to(grid, own.centre, own.column + (way == 0) - (way == 1),
                                     own.row + (way == 2) - (way == 3), &met);
            own.steps[4] = met && met->effect == CLV_EFFECT_TELEPORT
                               ? stance_near(grid, met->vector)
                               : own.steps[4];
        }
        *stance_at(grid, i) = own;
    }
}

static bool floods(const floor_grid *grid, uint32_t start, uint32_t end)
{
    g_autofree bool *is_met = g_new0(bool, grid->stances->len);
    g_autofree uint32_t *waiting = g_new(uint32_t, grid->stances->len);
    waiting[0] = start;
    is_met[start] = true;
    for (size_t count = 1; count > 0 && !is_met[end];) {
        const stance *own = stance_at(grid, waiting[--count]);
        for (size_t way = 0; way < COUNT_OF(own->steps); way++) {
            if (own->steps[way] != NO_INDEX && !is_met[own->steps[way]]) {
                is_met[waiting[count++] = own->steps[way]] = true;
            }
        }
    }
    return is_met[end];
}

// The places are all that can be reached from the start, or from where an entity stands.
static void compare_with_flood(real_place which)
{
    clv_level *level = open_place(which);
    clv_router *router = router_in(level), *opener = router_in(level);
    clv_walker *walker = clv_walker_create(level->tree, level->cells, NULL, NULL);
    int up = vec3_main_axis(walker->up);
    double step = walker->body.width / 3.1;
    floor_grid grid = {
        opener->surveyor,
        level->scene->bounds.min,
        {vec3_scale(vec3_axis((up + 1) % 3), step), vec3_scale(vec3_axis((up + 2) % 3), step)},
        g_array_new(FALSE, FALSE, sizeof(stance)),
        g_hash_table_new(NULL, NULL)};
    stance_near(&grid, clv_walker_state(walker).feet);
    for (size_t i = 0; i < level->scene->source->brushwork.seeds.count; i++) {
        stance_near(&grid, level->scene->source->brushwork.seeds.items[i].position);
    }
    for (size_t i = 0; i < level->scene->billboards.count; i++) {
        stance_near(&grid, level->scene->billboards.items[i].position);
    }
    flood_from(&grid, 0);

    size_t found = 0, arrived = 0, missed = 0, beyond_flood = 0;
    uint64_t seed = 17;
    for (size_t i = 0; i < pair_count(); i++) {
        uint32_t ends[2];
        clv_vec3 feet[2];
        for (int k = 0; k < 2; k++) {
            // Where a door or a lift is when it is at home, the grid's place is not the walker's.
            do {
                ends[k] = random_below(&seed, grid.stances->len);
                feet[k] = vec3_add_scaled(stance_at(&grid, ends[k])->centre, walker->up,
                                          -walker_centre_height(walker));
                walker_start_again(walker, 0);
            } while (!walker_fits(walker, stance_at(&grid, ends[k])->centre) ||
                     clv_cells_locate(level->cells, stance_at(&grid, ends[k])->centre).contents >=
                         CLV_CONTENTS_SKY);
        }
        clv_way way = route_of(router, feet[0], feet[1]);
        bool is_flooded = floods(&grid, ends[0], ends[1]);
        bool is_by_foot = !has_move(way, CLV_MOVE_LIFT) && !has_move(way, CLV_MOVE_SWIM);
        found += way.found;
        arrived += way.found && arrives(walker, way);
        missed += is_flooded && !way.found;
        beyond_flood += way.found && is_by_foot && !is_flooded;
    }
    print_message(
        "# %u places: %zu routes, %zu walked; %zu missed, and %zu on foot that the flood lacks\n",
        grid.stances->len, found, arrived, missed, beyond_flood);
    assert_true(found > pair_count() / 5);
    assert_true(100 * arrived >= 99 * found);
    assert_true(missed + beyond_flood <= pair_count() / 100);
    g_array_unref(grid.stances);
    g_hash_table_unref(grid.columns);
    clv_walker_destroy(walker);
    clv_router_destroy(opener);
    clv_router_destroy(router);
    clv_level_destroy(level);
}

TEST(routes_in_a_quake_map_are_walked_and_agree_with_a_flood)
{
    compare_with_flood(LQDM3);
}

TEST(routes_in_a_mesh_are_walked_and_agree_with_a_flood)
{
    compare_with_flood(DUNGEON);
}

TEST(routes_in_a_doom_map_are_walked_and_agree_with_a_flood)
{
    compare_with_flood(MAP01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_route_takes_a_step_or_a_drop_but_no_jump),
        cmocka_unit_test(a_route_climbs_only_a_gentle_slope),
        cmocka_unit_test(a_route_rides_a_lift_and_goes_through_a_door_or_a_teleporter),
        cmocka_unit_test(a_route_goes_round_a_teleporter_that_is_in_its_way),
        cmocka_unit_test(a_route_round_a_wall_is_taut_but_for_its_room),
        cmocka_unit_test(routes_in_a_quake_map_are_walked_and_agree_with_a_flood),
        cmocka_unit_test(routes_in_a_mesh_are_walked_and_agree_with_a_flood),
        cmocka_unit_test(routes_in_a_doom_map_are_walked_and_agree_with_a_flood),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
