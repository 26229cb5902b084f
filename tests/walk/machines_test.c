// Triggers, doors, lifts and liquids, in level files and as Doom and Quake spell them.
#include "doom/sketch.h"
#include "support/map_text.h"
#include "walk/outing.h"

#define TRIGGER(name, min, max)                                                                    \
    "{'trigger': {'name': '" name "', 'min': [" min "], 'max': [" max "]"

TEST(lines_and_volumes_report_each_crossing_once)
{
    g_auto(outing) trip = outing_in(
        "'objects': [" GROUND ", {'trigger': {'name': 'sill', 'line': [[1, 2], [1, -2]]}}, "
        "{'trigger': {'name': 'aside', 'line': [[1, 2], [1, 4]]}}, "
        "{'trigger': {'name': 'above', 'line': [[2, 2], [2, -2]], 'bottom': 2}}, " TRIGGER(
            "hall", "3, -1, 0", "4, 1, 1") "}}]");
    go(&trip, 1, 0, 2);
    go(&trip, -1, 0, 2.2);
    assert_string_equal(trip.events->str, "crossed sill from the right; entered hall; left hall; "
                                          "entered hall; left hall; crossed sill; ");
}

TEST(triggers_teleport_and_push)
{
    g_auto(outing) trip = outing_in("'objects': [" GROUND ", " TRIGGER(
        "gate", "1, -1, 0",
        "2, 1, 2") ", 'teleport': "
                   "[-9, 5, 0]}}, " TRIGGER("pad", "-6, 4, 0",
                                            "-3, 6, 0.01") ", 'push': [0, 0, 9]}}]");
    go(&trip, 1, 0, 0.5);
    assert_string_equal(trip.events->str, "entered gate; teleported by gate; left gate; ");
    assert_near(trip.now.feet.y, 5, GAP);
    go(&trip, 1, 0, 2);
    assert_near(trip.highest, 9 * 9 / (2 * 9.81), 0.2);
}

static outing before_door(const char *habit)
{
    return outing_in("'objects': [" GROUND ", " BOX(
                         "5, -9, 0", "6, 9, 3") ", 'move': {'by': [0, 0, 2.5], 'seconds': 1, 'on': "
                                                "'mat', 'wait': 1, 'habit': '%s'}}, " TRIGGER(
                                                    "mat", "3, 2, 0", "4.9, 4, 1") "}}]",
                     habit);
}

TEST(a_door_opens_for_its_trigger_and_shuts_after_its_wait)
{
    const char *const habits[] = {"door", "once"};
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        g_auto(outing) trip = before_door(habits[i]);
        go(&trip, 1, 0, 4);
        assert_near(trip.now.feet.x, 4.75, GAP);
        stand_at(&trip, 0, 3, 0);
        go(&trip, 1, 0, 3);
        assert_true(trip.now.feet.x > 7);
        go(&trip, 0, 0, 3);
        assert_true(trip.now.is_still);
        go(&trip, -1, 0, 3);
        assert_int_equal(trip.now.feet.x < 5, i == 1);
    }
}

TEST(a_door_does_not_crush)
{
    g_auto(outing) trip = before_door("door");
    stand_at(&trip, 4, 3, 0);
    go(&trip, 0, 0, 1.5);
    stand_at(&trip, 5.5, 0, 0);
    go(&trip, 0, 0, 10);
    assert_near_point(trip.now.feet, 5.5, 0, 0, GAP);
    go(&trip, 1, 0, 1);
    assert_true(trip.now.feet.x > 7);
}

TEST(a_lift_carries_its_rider_along_its_course)
{
    g_auto(outing) trip = outing_in("'objects': [" GROUND ", " BOX(
        "-1, -1, 0", "1, 1, 0.1") ", 'move': {'by': [6, 2, 8], 'seconds': 2}}]");
    for (int i = 1; i <= 8; i++) {
        go(&trip, 0, 0, 0.5);
        double share = 1 - fabs(i / 4.0 - 1);
        assert_near_point(trip.now.feet, 6 * share, 2 * share, 0.1 + 8 * share, GAP);
        assert_true(trip.now.on_ground);
    }
    go_on(&trip, (clv_walk_input){.holds_time = true}, 1);
    assert_near_point(trip.now.feet, 0, 0, 0.1, GAP);
}

TEST(a_mover_pushes_the_body_as_far_as_a_wall)
{
    g_auto(outing) trip =
        outing_in("'objects': [" GROUND ", {'walls': [[3, -9], [3, 9]], 'top': 3}, " BOX(
            "-2, -1, 0", "-1, 1, 3") ", 'move': {'by': [8, 0, 0], 'seconds': 4}}]");
    go(&trip, 0, 0, 1);
    assert_near(trip.now.feet.x, 1.25, 0.05);
    go(&trip, 0, 0, 3);
    assert_near_point(trip.now.feet, 2.75, 0, 0, 0.05);
}

// The manual's own example.
TEST(a_trigger_starts_a_lift_that_carries_the_walker)
{
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents(source_path("docs/walking.md"), &manual, NULL, NULL));
    g_auto(GStrv) blocks = g_strsplit(manual, "```", 3);
    g_auto(outing) trip = outing_open(scratch_text("manual.level.json", blocks[1] + strlen("json")),
                                      NULL, (clv_walk_options){0});
    assert_int_equal(trip.opened.level.warnings.all.count, 0);
    go(&trip, 0, 1, 2);
    go(&trip, 0, 0, 5);
    assert_string_equal(trip.events->str, "crossed sill from the right; entered call; ");
    assert_near(trip.now.feet.z, 3.2, GAP);
}

TEST(a_ladder_is_climbed_by_swimming)
{
    g_auto(outing) trip =
        outing_in("'objects': [" GROUND ", " BOX("2, -9, 0", "20, 9, 5") "}, " TRIGGER(
            "ladder", "1.9, -1, 0", "2, 1, 5") ", 'swim': true}}]");
    go_on(&trip, (clv_walk_input){.move = {1, 0, 1}}, 4);
    assert_true(trip.now.feet.x > 3 && trip.now.on_ground);
    assert_near(trip.now.feet.z, 5, GAP);
}

// A room 512 wide, with a square of 128 in its middle whose west side has the special.
static outing in_doom_room(drawn_sector middle, drawn_line west)
{
    sketch map = {.sectors = {{0, 256, "FLAT", .ceiling_flat = "FLAT"}, middle},
                  .sector_count = 2,
                  .things = {{-200, 0, 0, 1}}};
    map.sectors[1].floor_flat = map.sectors[1].ceiling_flat = "FLAT";
    sketch_square(&map, -256, 256, 0, -1);
    drawn_line *side = sketch_square(&map, -64, 64, 1, 0);
    *side = (drawn_line){{-64, 64},
                         {-64, -64},
                         {0, 1},
                         .step = "WALL",
                         west.middle,
                         .flags = west.flags,
                         .special = west.special,
                         .arguments = {2}};
    wad_file wad = wad_start();
    wad_add_map(wad, "MAP01", &map, AS_DOOM);
    return outing_open(wad_save(wad, "PWAD", "room.wad"), NULL, (clv_walk_options){0});
}

TEST(a_doom_step_is_24_high)
{
    for (int height = 24; height <= 25; height++) {
        g_auto(outing) trip =
            in_doom_room((drawn_sector){.floor = height, 256}, (drawn_line){.special = 0});
        go(&trip, 1, 0, 3);
        assert_near(trip.now.feet.x, height == 24 ? 240 : -80, 0.1);
    }
}

TEST(a_doom_door_opens_on_approach)
{
    // No door, a plain one, a locked one, and one for a switch.
    const int specials[] = {0, 1, 26, 103};
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        g_auto(outing) trip =
            in_doom_room((drawn_sector){.floor = 0}, (drawn_line){.special = specials[i]});
        go(&trip, 1, 0, 3);
        assert_near_point(trip.now.feet, i > 0 ? 240 : -80, 0, 0, 0.1);
    }
}

TEST(a_doom_lift_comes_down_and_carries_up)
{
    g_auto(outing) trip =
        in_doom_room((drawn_sector){.floor = 128, 256}, (drawn_line){.special = 62});
    while (trip.now.feet.x < -20) {
        go(&trip, 1, 0, 0.05);
        assert_true(trip.now.feet.z <= 24.1 && !trip.now.is_still);
    }
    go(&trip, 0, 0, 3.5);
    assert_near(trip.now.feet.z, 128, 0.1);
}

TEST(a_doom_sheet_stops_the_body_only_if_its_line_blocks)
{
    for (int blocks = 0; blocks <= 1; blocks++) {
        g_auto(outing) trip = in_doom_room((drawn_sector){.floor = 0, 64},
                                           (drawn_line){.middle = "WALL", .flags = blocks});
        go(&trip, 1, 0, 3);
        assert_near(trip.now.feet.x, blocks ? -80 : 240, 0.1);
    }
}

// On a floor, from 200 to the west of the origin. The block is the world's unless there are keys,
// and an entity's clip brush has a rim that is drawn.
static outing in_quake_yard(const char *keys, const char *texture, clv_box block)
{
    g_autoptr(GString) text = g_string_new("{\n'classname' 'worldspawn'\n");
    append_map_box(text, "floor", (clv_box){{-512, -512, -16}, {2048, 512, 0}});
    append_map_box(text, "ledge", (clv_box){{256, -512, 0}, {2048, 512, 200}});
    g_string_append_printf(text, keys ? "}\n{\n%s\n" : "%s", keys ? keys : "");
    append_map_box(text, texture, block);
    if (keys && strcmp(texture, "clip") == 0) {
        append_map_box(text, "rim",
                       (clv_box){block.min, {block.max.x, block.min.y + 8, block.max.z}});
    }
    g_string_append(text, "}\n");
    outing trip = outing_open(scratch_quoted("yard.map", text->str), NULL, (clv_walk_options){0});
    stand_at(&trip, -200, 0, 1);
    return trip;
}

TEST(a_quake_step_is_18_high)
{
    for (int height = 18; height <= 19; height++) {
        g_auto(outing) trip = in_quake_yard(NULL, "step", (clv_box){{0, -64, 0}, {64, 64, height}});
        go(&trip, 1, 0, 3);
        assert_near(trip.now.feet.x, height == 18 ? 240 : -16, 0.1);
    }
}

TEST(quake_doors_open_and_walls_and_clip_brushes_do_not)
{
    const struct {
        const char *keys, *texture;
        bool is_passed;
    } cases[] = {{"'classname' 'func_door' 'angle' '-1'", "door", true},
                 {"'classname' 'func_door' 'angle' '90' 'targetname' 'button'", "door", true},
                 {"'classname' 'func_door_secret' 'angle' '0'", "door", true},
                 {"'classname' 'func_illusionary'", "door", true},
                 {"'classname' 'trigger_once'", "trigger", true},
                 {"'classname' 'func_wall'", "door", false},
                 {NULL, "clip", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_auto(outing) trip =
            in_quake_yard(cases[i].keys, cases[i].texture, (clv_box){{0, -64, 0}, {16, 64, 128}});
        go(&trip, 1, 0, 4);
        assert_near_point(trip.now.feet, cases[i].is_passed ? 240 : -16, 0, 0, 0.1);
    }
}

TEST(a_quake_platform_waits_below_and_carries_up)
{
    const char *const textures[] = {"plat", "clip"};
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        g_auto(outing) trip = in_quake_yard("'classname' 'func_plat'", textures[i],
                                            (clv_box){{128, -64, 0}, {256, 64, 200}});
        go(&trip, 1, 0, 5);
        assert_true(trip.now.feet.x > 300);
        assert_near(trip.now.feet.z, 200, 0.1);
    }
}

TEST(a_swimmer_floats_dives_and_climbs_out)
{
    g_auto(outing) trip =
        in_quake_yard(NULL, "*water", (clv_box){{-512, -512, 0}, {256, 512, 190}});
    go_on(&trip, (clv_walk_input){.move.z = 1}, 0.6);
    go(&trip, 0, 0, 2);
    assert_true(trip.now.is_swimming && trip.now.is_still);
    assert_near(trip.now.feet.z, 0.6 * 0.7 * 240, 3);
    go_on(&trip, (clv_walk_input){.move.z = -1}, 2);
    assert_near(trip.now.feet.z, 0, 0.1);
    go_on(&trip, (clv_walk_input){.move.x = 1, .jump = true}, 5);
    go(&trip, 0, 0, 1);
    assert_true(trip.now.on_ground && !trip.now.is_swimming);
    assert_near(trip.now.feet.z, 200, 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_and_volumes_report_each_crossing_once),
        cmocka_unit_test(triggers_teleport_and_push),
        cmocka_unit_test(a_door_opens_for_its_trigger_and_shuts_after_its_wait),
        cmocka_unit_test(a_door_does_not_crush),
        cmocka_unit_test(a_lift_carries_its_rider_along_its_course),
        cmocka_unit_test(a_mover_pushes_the_body_as_far_as_a_wall),
        cmocka_unit_test(a_trigger_starts_a_lift_that_carries_the_walker),
        cmocka_unit_test(a_ladder_is_climbed_by_swimming),
        cmocka_unit_test(a_doom_step_is_24_high),
        cmocka_unit_test(a_doom_door_opens_on_approach),
        cmocka_unit_test(a_doom_lift_comes_down_and_carries_up),
        cmocka_unit_test(a_doom_sheet_stops_the_body_only_if_its_line_blocks),
        cmocka_unit_test(a_quake_step_is_18_high),
        cmocka_unit_test(quake_doors_open_and_walls_and_clip_brushes_do_not),
        cmocka_unit_test(a_quake_platform_waits_below_and_carries_up),
        cmocka_unit_test(a_swimmer_floats_dives_and_climbs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
