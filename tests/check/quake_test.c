// The problems of Quake maps, and whether they can be finished.
#include "check/halls.h"
#include "check/reports.h"

#define NAMED_DOOR                                                                                 \
    {                                                                                              \
        "'classname' 'func_door' 'angle' '-1' 'wait' '-1' 'targetname' 'd'", ACROSS(500)           \
    }
#define BUTTON(x, name)                                                                            \
    {                                                                                              \
        "'classname' 'func_button' 'angle' '90' 'wait' '-1' 'target' '" name "'",                  \
        {                                                                                          \
            {x, 56, 32},                                                                           \
            {                                                                                      \
                (x) + 32, 64, 64                                                                   \
            }                                                                                      \
        }                                                                                          \
    }

TEST(a_sound_map_has_no_problems_as_a_source_or_compiled)
{
    const char *path = QUAKE_HALL(QUAKE_START, QUAKE_EXIT, NAMED_DOOR, BUTTON(200, "d"));
    succeeded(run_cleave("compile", path, "-o", "hall.bsp"));
    for (int is_compiled = 0; is_compiled < 2; is_compiled++) {
        json_t *report = checked(is_compiled ? "hall.bsp" : path),
               *steps = json_object_get(report, "steps");
        assert_no_problems(report);
        assert_true(is_completable(report));
        assert_int_equal(json_array_size(steps), 2);
        assert_contains(text_in(json_array_get(steps, 0), "message"), "func_button");
    }
    succeeded(run_cleave("compile", path, "-o", "hall.clv"));
    require_problem(checked("hall.clv"), "warning", "cannot-tell", ".clv");
}

TEST(each_fault_of_a_broken_map_is_named)
{
    json_t *report = checked(
        QUAKE_HALL({"", {{100, 0, 0}, {132, 32, 32}}}, {"", {{100, 0, 0}, {132, 32, 32}}},
                   {"", {{200, 0, 0}, {200.05, 32, 32}}}, {"", {{40000, 0, 0}, {40064, 64, 64}}},
                   {.keys = "'classname' 'monster_army' 'origin' '300 60 24'"},
                   {.keys = "'classname' 'monster_teapot' 'origin' '400 0 24'"},
                   {.keys = "'classname' 'func_door'"},
                   {"'classname' 'func_door' 'spawnflags' '16'", ACROSS(600)},
                   BUTTON(700, "nobody"), NAMED_DOOR));
    require_problem(report, "error", "no-start", "");
    assert_non_null(find_problem(report, "no-exit", ""));
    assert_near_point(position_of(require_problem(report, "warning", "duplicate-brush",
                                                  "line 59 is the same as that at line 51")),
                      116, 16, 16, 1e-6);
    require_problem(report, "warning", "sliver-brush", "only 0.05 thick");
    require_problem(report, "error", "engine-limit", "40064");
    require_problem(report, "warning", "stuck-entity", "monster_army");
    require_problem(report, "warning", "unknown-class", "monster_teapot");
    require_problem(report, "error", "bad-entity", "has no brush");
    require_problem(report, "error", "missing-key", "silver");
    require_problem(report, "warning", "dangling-target", "nobody");
    require_problem(report, "warning", "untargeted-entity", "\"d\"");
    require_problem(report, "error", "missing-texture", "wall");
}

TEST(without_entities_leaks_are_not_tested)
{
    const char *path = quake_hall(&(quake_entity){0});
    require_problem(checked(path), "warning", "leak-untested", "");
    assert_contains(run_cleave("check", path).out, "not tested");
}

TEST(each_hole_of_a_leak_is_a_problem)
{
    g_autoptr(GString) text = g_string_new("{\n'classname' 'worldspawn'\n");
    const clv_box walls[] = {{{0, 0, -16}, {512, 64, 0}},    {{0, -16, 0}, {512, 0, 128}},
                             {{0, 64, 0}, {512, 80, 128}},   {{-16, 0, 0}, {0, 64, 144}},
                             {{512, 0, 0}, {528, 64, 144}},  {{0, 0, 128}, {64, 64, 144}},
                             {{96, 0, 128}, {400, 64, 144}}, {{416, 0, 128}, {512, 64, 144}},
                             {{0, -16, 128}, {512, 0, 144}}, {{0, 64, 128}, {512, 80, 144}}};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        append_map_box(text, "wall", walls[i]);
    }
    g_string_append(text, "}\n{\n'classname' 'info_player_start' 'origin' '256 32 24'\n}\n");
    json_t *report = checked(scratch_quoted("holes.map", text->str));
    assert_near(position_of(require_problem(report, "error", "leak", "area 2048")).x, 80, 1e-3);
    assert_near(position_of(require_problem(report, "error", "leak", "area 1024")).x, 408, 1e-3);
}

TEST(keys_buttons_and_chains_must_come_before_their_doors)
{
    for (int x = 200; x < 800; x += 500) {
        g_autofree char *key = g_strdup_printf("'classname' 'item_key2' 'origin' '%d 0 24'", x),
                        *guard = g_strdup_printf(
                            "'classname' 'monster_dog' 'origin' '%d 0 24' 'target' 'd'", x);
        const quake_entity openers[][4] = {
            {NAMED_DOOR, BUTTON(x, "d")},
            {NAMED_DOOR, {.keys = guard}},
            {{"'classname' 'func_door' 'angle' '-1' 'spawnflags' '8'", ACROSS(500)}, {.keys = key}},
            {NAMED_DOOR,
             BUTTON(100, "c"),
             BUTTON(x, "c"),
             {.keys = "'classname' 'trigger_counter' 'count' '2' 'targetname' 'c' 'target' 'd'"}},
            {NAMED_DOOR,
             BUTTON(x, "n"),
             {"'classname' 'info_notnull' 'use' 'trigger_once' 'targetname' 'n' 'target' 'd'",
              ACROSS(100)}},
            {{"'classname' 'func_wall' 'targetname' 'w'", ACROSS(500)},
             BUTTON(x, "r"),
             {.keys = "'classname' 'trigger_relay' 'targetname' 'r' 'killtarget' 'w'"}}};
        for (size_t i = 0; i < COUNT_OF(openers); i++) {
            json_t *report = checked(QUAKE_HALL(QUAKE_START, QUAKE_EXIT, openers[i][0],
                                                openers[i][1], openers[i][2], openers[i][3]));
            require(is_completable(report) == (x < 500), "case %zu at %d", i, x);
            assert_int_equal(find_problem(report, "unreachable-exit", "is in the way") != NULL,
                             x > 500);
        }
    }
}

TEST(the_skill_and_the_mode_choose_the_entities)
{
    // The first wall is there on the hard skill alone, and the second only in deathmatch.
    const char *path = QUAKE_HALL(QUAKE_START, QUAKE_EXIT,
                                  {"'classname' 'func_wall' 'spawnflags' '768'", ACROSS(400)},
                                  {"'classname' 'func_wall' 'spawnflags' '1792'", ACROSS(600)});
    assert_true(is_completable(checked(path)));
    assert_false(is_completable(checked(path, "--skill", "2")));
    require_problem(checked(path, "--game-mode", "deathmatch"), "error", "no-start", "deathmatch");
}

TEST(a_jump_is_45_high_and_a_teleporter_passes_a_wall)
{
    assert_true(is_completable(
        checked(QUAKE_HALL({"", {{500, -64, 0}, {600, 64, 40}}}, QUAKE_START, QUAKE_EXIT))));
    assert_false(is_completable(
        checked(QUAKE_HALL({"", {{500, -64, 0}, {600, 64, 70}}}, QUAKE_START, QUAKE_EXIT))));
    assert_true(is_completable(checked(QUAKE_HALL(
        {"", ACROSS(500)}, QUAKE_START, QUAKE_EXIT,
        {"'classname' 'trigger_teleport' 'target' 't'", ACROSS(300)},
        {.keys = "'classname' 'info_teleport_destination' 'targetname' 't' 'origin' '700 0 0'"}))));
}

TEST(what_is_not_modelled_is_named_and_never_impossible)
{
    const char *const unknown[] = {
        "'classname' 'misc_script' 'origin' '99 0 24' 'target' 'd'",
        "'classname' 'info_notnull' 'origin' '99 0 24' 'think' 'SUB_UseTargets' 'target' 'd'"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        json_t *report =
            checked(QUAKE_HALL(QUAKE_START, QUAKE_EXIT, NAMED_DOOR, {.keys = unknown[i]}));
        assert_true(json_is_null(json_object_get(report, "completable")));
        require_problem(report, "warning", "cannot-tell", i ? "info_notnull" : "misc_script");
    }
}

TEST(an_empty_hall_shows_its_six_faces_from_everywhere)
{
    json_t *heat = json_object_get(checked(QUAKE_HALL(QUAKE_START, QUAKE_EXIT), "--heat"), "heat");
    assert_int_equal(number_in(json_array_get(json_object_get(heat, "faces"), 0), "count"), 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_map_has_no_problems_as_a_source_or_compiled),
        cmocka_unit_test(each_fault_of_a_broken_map_is_named),
        cmocka_unit_test(without_entities_leaks_are_not_tested),
        cmocka_unit_test(each_hole_of_a_leak_is_a_problem),
        cmocka_unit_test(keys_buttons_and_chains_must_come_before_their_doors),
        cmocka_unit_test(the_skill_and_the_mode_choose_the_entities),
        cmocka_unit_test(a_jump_is_45_high_and_a_teleporter_passes_a_wall),
        cmocka_unit_test(what_is_not_modelled_is_named_and_never_impossible),
        cmocka_unit_test(an_empty_hall_shows_its_six_faces_from_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
