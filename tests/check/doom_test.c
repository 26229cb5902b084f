// The problems of Doom maps, and whether they can be finished.
#include "check/halls.h"
#include "check/reports.h"

enum {
    BLUE_KEY = 5,
    BLUE_DOOR = 26,
    IMP = 3001,
};

static json_t *report_on(const sketch *map)
{
    return checked(save_hall(map));
}

static void assert_object(const json_t *found, const char *kind, int index)
{
    const json_t *object = json_object_get(found, "object");
    assert_string_equal(text_in(object, "kind"), kind);
    assert_int_equal(number_in(object, "index"), index);
}

TEST(a_sound_map_has_no_problems_and_passes_strictly)
{
    sketch map = doom_hall("...");
    json_t *report = json_of(
        run_cleave("check", save_hall(&map), "--json", "--strict", "--data", freedoom_path(2)));
    assert_int_equal(json_array_size(json_object_get(report, "problems")), 0);
    assert_true(is_completable(report));
    assert_object(json_array_get(json_object_get(report, "steps"), 0), "linedef", 8);

    north_of(&map, 1)->middle = "NOSUCH";
    const char *path = save_hall(&map);
    report = json_of(run_cleave("check", path, "--json", "--data", freedoom_path(2)));
    assert_true(json_is_true(json_object_get(report, "ok")));
    assert_object(require_problem(report, "error", "missing-texture", "NOSUCH"), "linedef", 3);
    assert_int_equal(run_cleave("check", path, "--strict", "--data", freedoom_path(2)).status, 1);
}

TEST(a_map_needs_a_start_and_an_exit)
{
    sketch map = doom_hall("..");
    east_of(&map, 1)->special = 0;
    require_problem(report_on(&map), "error", "no-exit", "");
    assert_false(is_completable(report_on(&map)));
    map.things[0][3] = IMP;
    require_problem(report_on(&map), "error", "no-start", "");
}

TEST(bare_walls_are_told_from_tricks)
{
    sketch map = doom_hall("....");
    north_of(&map, 0)->middle = NULL;
    map.sectors[2].ceiling = map.sectors[3].ceiling = 96;
    east_of(&map, 1)->step = NULL;
    map.sectors[0].ceiling = map.sectors[3].ceiling = 112;
    json_t *report = report_on(&map),
           *wall = require_problem(report, "error", "untextured-wall", "linedef 0 ");
    assert_near_point(position_of(wall), BAY / 2.0, BAY, 41, 1);
    require_problem(report, "warning", "untextured-wall",
                    "linedef 5 has no upper texture, and 32 units");

    // Deep water: the game spreads the floor round a pit over it.
    map = doom_hall("...");
    map.sectors[1].floor = -16;
    east_of(&map, 0)->step = east_of(&map, 1)->step = NULL;
    assert_no_problems(report_on(&map));
}

TEST(each_unclosed_sector_is_found_at_a_loose_end)
{
    sketch map = doom_hall("....");
    north_of(&map, 1)->from[0] += 8;
    north_of(&map, 3)->from[0] += 8;
    json_t *report = report_on(&map);
    assert_near(position_of(require_problem(report, "warning", "unclosed-sector", "sector 1 ")).x,
                BAY, 8);
    assert_object(require_problem(report, "warning", "unclosed-sector", "sector 3 "), "sector", 3);
    assert_null(find_problem(report, "unclosed-sector", "sector 2 "));
}

TEST(things_are_stuck_in_walls_and_each_other_or_lost)
{
    sketch map = doom_hall(".....");
    for (int i = 0; i < 5; i++) {
        add_thing(&map, (int[]){1, 1, 2, 3, 4}[i], IMP);
    }
    map.things[3][1] = 4;
    map.things[4][1] = -200;
    add_thing(&map, 4, 31999);
    json_t *report = report_on(&map);
    require_problem(report, "warning", "stuck-entity", "(thing 1) is stuck in thing 2");
    require_problem(report, "warning", "stuck-entity", "(thing 3) is stuck in linedef 7");
    assert_object(require_problem(report, "warning", "entity-in-void", ""), "thing", 4);
    require_problem(report, "warning", "unknown-class", "31999");
    assert_null(find_problem(report, "stuck-entity", "(thing 5)"));
}

// A ray to the east meets both sides of the tip at once.
TEST(a_thing_level_with_a_corner_is_in_its_sector)
{
    for (int order = 0; order < 2; order++) {
        sketch map = doom_hall("..");
        const drawn_line tip[] = {
            {{2 * BAY - 32, BAY}, {2 * BAY, BAY / 2}, {1, -1}, .middle = "STARTAN2"},
            {{2 * BAY, BAY / 2}, {2 * BAY + 32, BAY}, {0, -1}, .middle = "STARTAN2"}};
        east_of(&map, 1)->from[1] = BAY / 2;
        north_of(&map, 1)->to[0] -= 32;
        map.lines[map.line_count++] = tip[order];
        map.lines[map.line_count++] = tip[!order];
        add_thing(&map, 1, IMP);
        assert_null(find_problem(report_on(&map), "entity-in-void", ""));
    }
}

TEST(tags_and_teleporters_may_lead_nowhere)
{
    sketch map = doom_hall("....");
    aim_at_bay(north_of(&map, 0), SWITCH_OPENS_DOOR, 40);
    aim_at_bay(east_of(&map, 1), 97, 3);
    json_t *report = report_on(&map);
    assert_non_null(find_problem(report, "dangling-target", "linedef 0 "));
    assert_non_null(find_problem(report, "dangling-target", "linedef 5 "));
}

TEST(the_obstacle_names_the_door_and_what_it_waits_for)
{
    sketch map = doom_hall(".D.");
    aim_at_bay(north_of(&map, 2), SWITCH_OPENS_DOOR, 1);
    json_t *found = require_problem(report_on(&map), "error", "unreachable-exit",
                                    "(linedef 6), which lies behind");
    assert_object(found, "sector", 1);

    map = doom_hall(".D.");
    east_of(&map, 0)->special = BLUE_DOOR;
    require_problem(report_on(&map), "error", "missing-key", "blue");
    add_thing(&map, 0, BLUE_KEY);
    assert_true(is_completable(report_on(&map)));
}

TEST(the_body_climbs_24_and_passes_under_56)
{
    const int cases[][3] = {
        {24, 128, true}, {25, 128, false}, {0, 56, true}, {0, 55, false}, {-200, 128, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch map = doom_hall(cases[i][0] < 0 ? "........" : "...");
        for (int bay = 1; bay < map.sector_count - 1; bay++) {
            map.sectors[bay].floor = cases[i][0];
            map.sectors[bay].ceiling = cases[i][1];
        }
        assert_int_equal(is_completable(report_on(&map)), cases[i][2]);
    }
}

TEST(lifts_and_teleporters_lead_on)
{
    sketch map = doom_hall("...");
    map.sectors[1].floor = map.sectors[2].floor = 64;
    assert_false(is_completable(report_on(&map)));
    aim_at_bay(east_of(&map, 0), 62, 1);
    assert_true(is_completable(report_on(&map)));

    map = doom_hall("..D.");
    aim_at_bay(east_of(&map, 0), 97, 3);
    assert_false(is_completable(report_on(&map)));
    add_thing(&map, 3, 14);
    assert_true(is_completable(report_on(&map)));

    // Boom's leads to the front of the other linedef, which is shut here, or reversed to its back.
    map = doom_hall("...D..");
    aim_at_bay(east_of(&map, 3), 0, 9);
    aim_at_bay(east_of(&map, 0), 263, 9);
    assert_true(is_completable(report_on(&map)));
    east_of(&map, 0)->special = 244;
    assert_non_null(find_problem(report_on(&map), "unreachable-exit", ""));
}

TEST(secrets_and_items_out_of_reach_are_listed)
{
    sketch map = doom_hall("..D.");
    north_of(&map, 1)->special = SWITCH_EXITS;
    map.sectors[3].special = map.sectors[1].special = 9;
    add_thing(&map, 1, 2012);
    add_thing(&map, 3, 2012);
    json_t *report = report_on(&map);
    assert_object(require_problem(report, "warning", "unreachable-secret", ""), "sector", 3);
    assert_object(require_problem(report, "warning", "unreachable-item", ""), "thing", 2);
}

TEST(a_boss_ends_the_map_and_an_unknown_special_cannot_be_told)
{
    sketch map = doom_hall("...");
    east_of(&map, 2)->special = 0;
    add_thing(&map, 2, 88);
    assert_true(is_completable(report_on(&map)));

    map = doom_hall(".D.");
    aim_at_bay(north_of(&map, 0), 999, 1);
    json_t *report = report_on(&map);
    assert_true(json_is_null(json_object_get(report, "completable")));
    require_problem(report, "warning", "cannot-tell", "linedef 0");
}

// Each of three doors has its key or its switch in a random room. In a straight hall, the exit can
// be reached just if each of those lies before its door.
TEST(random_halls_agree_with_the_order_of_their_keys)
{
    static const int locks[][2] = {{BLUE_DOOR, BLUE_KEY}, {27, 6}, {28, 13}};
    uint64_t seed = 21;
    int possible = 0;
    for (int round = 0; round < 40; round++) {
        sketch map = doom_hall("...D..D..D..");
        bool is_in_order = true;
        for (int i = 0; i < 3; i++) {
            int door = 3 + 3 * i, place = 0;
            while (place % 3 == 0 || north_of(&map, place)->special) {
                place = (int)random_below(&seed, (uint32_t)door + 3);
            }
            if (random_below(&seed, 2)) {
                aim_at_bay(north_of(&map, place), SWITCH_OPENS_DOOR, door);
            } else {
                east_of(&map, door - 1)->special = locks[i][0];
                add_thing(&map, place, locks[i][1]);
            }
            is_in_order &= place < door;
        }
        json_t *report = report_on(&map);
        assert_int_equal(is_completable(report), is_in_order);
        assert_true(!is_in_order || json_array_size(json_object_get(report, "steps")) >= 4);
        possible += is_in_order;
    }
    assert_in_range(possible, 5, 35);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_map_has_no_problems_and_passes_strictly),
        cmocka_unit_test(a_map_needs_a_start_and_an_exit),
        cmocka_unit_test(bare_walls_are_told_from_tricks),
        cmocka_unit_test(each_unclosed_sector_is_found_at_a_loose_end),
        cmocka_unit_test(things_are_stuck_in_walls_and_each_other_or_lost),
        cmocka_unit_test(a_thing_level_with_a_corner_is_in_its_sector),
        cmocka_unit_test(tags_and_teleporters_may_lead_nowhere),
        cmocka_unit_test(the_obstacle_names_the_door_and_what_it_waits_for),
        cmocka_unit_test(the_body_climbs_24_and_passes_under_56),
        cmocka_unit_test(lifts_and_teleporters_lead_on),
        cmocka_unit_test(secrets_and_items_out_of_reach_are_listed),
        cmocka_unit_test(a_boss_ends_the_map_and_an_unknown_special_cannot_be_told),
        cmocka_unit_test(random_halls_agree_with_the_order_of_their_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
