// The walker that obeys a game's rules, beside the one that tours.
#include "check/halls.h"
#include "support/program.h"
#include "walk/outing.h"
#include "walk/walker.h"

// It brushes along the north wall, where the switches are, and then goes east.
static double reach_in(const char *path, play_request play, bool is_strict)
{
    g_auto(outing) trip = outing_playing(path, play, is_strict);
    go(&trip, 0, 1, 1);
    go(&trip, 1, 0.2, 12);
    return trip.now.feet.x;
}

static bool gets_past(const char *path, double x, bool is_strict)
{
    return reach_in(path, (play_request){0}, is_strict) > x;
}

static bool finds_route(const char *path, bool is_strict)
{
    outcome run = run_program("route 64 64 0 320 64 0\n",
                              (const char *[]){"query", path, is_strict ? "--strict" : NULL, NULL});
    return json_is_true(json_object_get(json_of(run), "found"));
}

TEST(a_door_waits_for_its_switch)
{
    // One switch opens a door, and the other raises a ceiling.
    const int specials[] = {SWITCH_OPENS_DOOR, 40};
    for (int i = 0; i < 4; i++) {
        sketch map = doom_hall("..D..");
        bool is_before = i % 2;
        aim_at_bay(i < 2 ? north_of(&map, is_before ? 0 : 4) : east_of(&map, is_before ? 0 : 3),
                   specials[i / 2], 2);
        assert_int_equal(gets_past(save_hall(&map), 3 * BAY, true), is_before);
        assert_true(gets_past(save_hall(&map), 3 * BAY, false) || (i == 2));
    }
}

TEST(a_route_takes_no_door_that_cannot_be_opened)
{
    for (int bay = 0; bay <= 2; bay += 2) {
        sketch map = doom_hall(".D.");
        aim_at_bay(north_of(&map, bay), SWITCH_OPENS_DOOR, 1);
        assert_true(finds_route(save_hall(&map), false));
        assert_int_equal(finds_route(save_hall(&map), true), bay == 0);
    }
}

TEST(a_lock_waits_for_its_key)
{
    sketch map = doom_hall("..D.");
    east_of(&map, 1)->special = 26;
    assert_false(gets_past(save_hall(&map), 3 * BAY, true));
    add_thing(&map, 0, 5);
    assert_true(gets_past(save_hall(&map), 3 * BAY, true));
}

TEST(what_quake_removes_or_moves_stops_no_one)
{
    const quake_entity cases[][2] = {
        {{"'classname' 'func_wall' 'spawnflags' '1792'", ACROSS(500)}},
        {{"'classname' 'func_episodegate' 'spawnflags' '1'", ACROSS(500)}},
        {{"'classname' 'func_wall' 'targetname' 'k'", ACROSS(500)},
         {"'classname' 'trigger_once' 'killtarget' 'k'", ACROSS(200)}},
        {{"'classname' 'func_train' 'target' 'p'", ACROSS(500)},
         {.keys =
              "'classname' 'path_corner' 'origin' '700 -64 120' 'targetname' 'p' 'target' 'p'"}}};
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        require(gets_past(QUAKE_HALL(QUAKE_START, cases[i / 2][0], cases[i / 2][1]), 800, i % 2),
                "case %zu", i);
    }
    play_request deathmatch = {.has_mode = true, .mode = GAME_MODE_DEATHMATCH};
    assert_near(reach_in(QUAKE_HALL(QUAKE_START, cases[0][0]), deathmatch, false), 484, 0.1);
}

TEST(a_quake_door_waits_for_a_touch_or_a_shot)
{
    const quake_entity door = {"'classname' 'func_door' 'angle' '-1' 'wait' '-1' 'targetname' 'd'",
                               ACROSS(500)};
    for (int x = 200; x < 800; x += 500) {
        const char *path = QUAKE_HALL(QUAKE_START, door,
                                      {"'classname' 'func_button' 'angle' '90' 'target' 'd'",
                                       {{x, 63, 32}, {x + 32, 72, 64}}});
        assert_int_equal(gets_past(path, 600, true), x < 500);
    }
    g_auto(outing) trip = outing_playing(
        QUAKE_HALL(QUAKE_START, door,
                   {"'classname' 'func_button' 'angle' '-1' 'health' '1' 'target' 'd'",
                    {{300, -16, 120}, {332, 16, 128}}}),
        (play_request){0}, true);
    go(&trip, 1, 0, 4);
    assert_near(trip.now.feet.x, 484, 0.1);
    assert_non_null(walker_shoot(trip.walker, trip.now.eye, (clv_vec3){316, 0, 121}));
    go(&trip, 1, 0, 4);
    assert_true(trip.now.feet.x > 600);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_waits_for_its_switch),
        cmocka_unit_test(a_route_takes_no_door_that_cannot_be_opened),
        cmocka_unit_test(a_lock_waits_for_its_key),
        cmocka_unit_test(what_quake_removes_or_moves_stops_no_one),
        cmocka_unit_test(a_quake_door_waits_for_a_touch_or_a_shot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
