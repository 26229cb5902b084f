// Seeded random walks, each step of which is checked by brute force.
#include "base/hash.h"
#include "walk/intrusion.h"
#include "walk/outing.h"

#include <stdio.h>

enum {
    LEGS = 20, // of a walk, each from a new place
    STEPS_IN_A_LEG = 600,
};

typedef struct tally {
    size_t steps, grounded, blocked, swum, carried;
    double distance;
} tally;

static clv_box body_of(const outing *trip)
{
    // Less the gap that lets it through an opening of just its size.
    clv_body body = clv_walker_body(trip->walker);
    clv_vec3 up = vec3_axis(trip->opened.level.scene->source->up_axis);
    clv_vec3 half = vec3_scale(vec3_sub((clv_vec3){1, 1, 1}, up), body.width / 2);
    return box_grown((clv_box){vec3_sub(trip->now.feet, half),
                               vec3_add_scaled(vec3_add(trip->now.feet, half), up, body.height)},
                     -body.height / 1000);
}

// Anywhere, but often at a door, a lift or a trigger, or at the building in a landscape.
static void start_leg(outing *trip, const referee *judge, uint64_t *seed, bool is_sealed)
{
    const clv_scene *scene = trip->opened.level.scene;
    const machine_set *machinery = &scene->source->machinery;
    for (int tries = 0;; tries++) {
        require(tries < 10000, "no place to start");
        clv_box box = scene->bounds;
        if (machinery->triggers.count > 0 && random_below(seed, 2)) {
            uint32_t chosen = random_below(seed, (uint32_t)machinery->triggers.count);
            box = box_of_points(machinery->triggers.items[chosen].ends, 2);
        } else if (scene->source->terrains.items && scene->start.given &&
                   random_below(seed, 8) > 0) {
            box = box_of_points((clv_vec3[]){scene->start.eye, scene->start.target}, 2);
        }
        clv_vec3 eye = {random_between(seed, box.min.x, box.max.x),
                        random_between(seed, box.min.y, box.max.y),
                        random_between(seed, box.min.z, box.max.z)};
        if (clv_walker_place(trip->walker, eye) &&
            (!is_sealed || referee_encloses(judge, clv_walker_state(trip->walker).eye))) {
            trip->now = clv_walker_state(trip->walker);
            return;
        }
    }
}

static void walk_leg(outing *trip, referee *judge, uint64_t *seed, tally *count)
{
    clv_walk_input input = {0};
    double speed = clv_walker_body(trip->walker).speed;
    for (int i = 0; i < STEPS_IN_A_LEG && !trip->now.is_lost; i++) {
        if (i == 0 || random_below(seed, 100) == 0) {
            input =
                (clv_walk_input){.move = {random_between(seed, -2, 2), random_between(seed, -2, 2),
                                          random_between(seed, -2, 2)},
                                 .jump = random_below(seed, 5) == 0};
        }
        clv_vec3 before = trip->now.feet;
        go_on(trip, input, CLV_WALK_STEP_SECONDS);
        const char *inside = referee_intrusion(judge, body_of(trip));
        require(!inside, "%s: step %zu is in %s at %.9g %.9g %.9g", trip->opened.path, count->steps,
                inside, trip->now.feet.x, trip->now.feet.y, trip->now.feet.z);
        count->steps++;
        count->grounded += trip->now.on_ground;
        count->swum += trip->now.is_swimming;
        count->carried += trip->now.on_ground && trip->walker->carrier != NO_INDEX;
        count->blocked += vec3_length(trip->now.velocity) < speed / 100;
        count->distance += lesser(vec3_distance(before, trip->now.feet), speed / 30);
    }
}

static void walk_about(const char *path, const char *map, bool is_sealed)
{
    g_auto(outing) trip = outing_open(path, map, (clv_walk_options){0});
    referee judge = referee_create(trip.walker);
    double height = clv_walker_body(trip.walker).height;

    // The referee does object to a body that has sunk a little.
    clv_box sunk = body_of(&trip);
    sunk.min = vec3_add_scaled(sunk.min, trip.walker->up, -height / 200);
    assert_non_null(referee_intrusion(&judge, sunk));

    uint64_t seed = 1;
    tally count = {0};
    while (count.steps < (size_t)LEGS * STEPS_IN_A_LEG) {
        start_leg(&trip, &judge, &seed, is_sealed);
        walk_leg(&trip, &judge, &seed, &count);
        require(!is_sealed || (!trip.now.is_lost && referee_encloses(&judge, trip.now.eye)),
                "%s: out of the level at %g %g %g", path, trip.now.eye.x, trip.now.eye.y,
                trip.now.eye.z);
    }
    printf("# %s %s: %zu steps over %.0f heights; %zu on ground, %zu blocked, %zu swum, %zu on "
           "movers\n",
           strrchr(path, '/') + 1, map ? map : "", count.steps, count.distance / height,
           count.grounded, count.blocked, count.swum, count.carried);
    assert_true(count.distance > 100 * height && count.grounded > count.steps / 10);
    referee_free(&judge);
}

TEST(doom_maps)
{
    const char *path = freedoom_path(1);
    walk_about(path, "E1M1", true);
    walk_about(path, "E2M2", true);
    walk_about(path, "E3M3", true);
}

TEST(quake_sources)
{
    walk_about(corpus_path("quake-map/librequake/lq1/maps/src/e1/e1m4.map"), NULL, true);
    walk_about(corpus_path("quake-map/librequake/lq1/maps/src/e2/e2m2.map"), NULL, true);
}

TEST(compiled_quake_levels)
{
    walk_about(corpus_path("quake-bsp/qbsp-crate/lq_e0m1.bsp"), NULL, true);
    walk_about(corpus_path("quake-bsp/librequake/lqdm3.bsp"), NULL, true);
}

// Overhangs, creases and wedges, and movers that squeeze the body against them.
TEST(a_sealed_room_of_meshes)
{
    const char *text =
        "{'cleave': 1, 'camera': {'eye': [-6, -6, 2], 'target': [0, 0, 2]}, 'objects': ["
        "{'walls': [[-7, -7], [7, -7], [8, 0], [16, 1], [8, 2], [7, 7], [-7, 7], [-7, "
        "-7]], 'top': 6},"
        "{'polygon': [[-8, -8, 0], [17, -8, 0], [17, 8, 0], [-8, 8, 0]]},"
        "{'polygon': [[-8, -8, 6], [-8, 8, 6], [17, 8, 6], [17, -8, 6]]},"
        "{'polygon': [[0, -8, 0], [9, -8, 6], [9, -3, 6], [0, -3, 0]]},"
        "{'knot': {'radius': 2.5, 'tube_radius': 0.2, 'segments': 64, 'sides': 6}},"
        "{'torus': {'radius': 2, 'tube_radius': 0.3, 'segments': 24, 'sides': 8},"
        " 'rotate': [30, 10, 0], 'translate': [3, 4, 0.5]},"
        "{'box': {'min': [-6, 2, -1], 'max': [-3, 5, 0.2]}, 'move': {'by': [1, 1, 5], "
        "'seconds': 3}},"
        "{'box': {'min': [-1, -1, 0], 'max': [1, 1, 2]}, 'rotate': [10, 20, 30],"
        " 'move': {'by': [-8, -2, 0], 'seconds': 2}}]}";
    walk_about(scratch_quoted("room.level.json", text), NULL, true);
}

TEST(open_meshes)
{
    walk_about(corpus_path("mesh/recast/dungeon.obj"), NULL, false);
    walk_about(corpus_path("mesh/recast/nav_test.obj"), NULL, false);
}

TEST(terrain_with_buildings)
{
    walk_about(source_path("data/showcase.level.json"), NULL, false);
}

TEST(rough_terrain)
{
    g_autoptr(GString) text =
        g_string_new("{\"cleave\": 1, \"terrain\": {\"tile_size\": 1.3, \"heights\": [");
    uint64_t seed = 1;
    for (int i = 0; i < 60 * 60; i++) {
        g_string_append_printf(text, "%s%.3f",
                               i == 0   ? "["
                               : i % 60 ? ", "
                                        : "], [",
                               random_between(&seed, 0, 1.6) + 4 * sin(i % 60 / 5.0));
    }
    g_string_append(text, "]]}}");
    walk_about(scratch_text("rough.level.json", text->str), NULL, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(doom_maps),
        cmocka_unit_test(quake_sources),
        cmocka_unit_test(compiled_quake_levels),
        cmocka_unit_test(a_sealed_room_of_meshes),
        cmocka_unit_test(open_meshes),
        cmocka_unit_test(terrain_with_buildings),
        cmocka_unit_test(rough_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
