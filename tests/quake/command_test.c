// `cleave compile LEVEL.map -o OUT.bsp`: its options, its side files and its failures.
#include "quake/level_checks.h"
#include "quake/maps.h"

static bool exists(const char *name)
{
    return g_file_test(scratch_path(name), G_FILE_TEST_EXISTS);
}

static void expect_failure(outcome run, int status, const char *message)
{
    assert_int_equal(run.status, status);
    assert_contains(run.err, message);
}

static void save_room_with_gap(void)
{
    GString *text = map_of_room(ROOM, 1U << 5);
    append_map_box(text, "stone", BOX(-272, -272, 256, 240, 272, 272));
    save_map(text, PLAYER);
}

TEST(a_leak_gives_a_pointfile_and_a_level_without_a_pvs)
{
    save_room_with_gap();
    outcome run = compile_own("--json", "--prt");
    assert_contains(run.err, "the hole is at 248 0 2");
    assert_near(number_in(json_object_get(json_object_get(json_of(run), "leak"), "hole"), "area"),
                16 * 512, 1);
    assert_true(exists("own.pts") && !exists("own.prt"));
    engine_level level = engine_load(scratch_path("own.bsp"));
    check_lumps(&level);
    check_against_brushes(&level, scratch_path("own.map"), 2000);
    assert_int_equal(level.lumps[VISIBILITY].size, 0);
    engine_free(&level);
    save_map(map_of_room(ROOM, 0), PLAYER);
    succeeded(compile_own("--strict"));
    assert_false(exists("own.pts"));
}

TEST(strict_fails_on_a_leak_and_keeps_the_old_level)
{
    save_room_with_gap();
    scratch_text("own.bsp", "old");
    expect_failure(compile_own("--strict"), 1, "leaks, so own.bsp is not written");
    run_tool("cmp", "own.bsp", scratch_text("old.bsp", "old"));
    assert_true(exists("own.pts"));
    expect_failure(run_cleave("compile", "own.map", "-o", "own.clv", "--strict"), 1, "leaks");
}

TEST(portals_run_clockwise_from_their_first_cluster)
{
    GString *text = map_of_room(ROOM, 0);
    append_map_box(text, "sky1", BOX(0, 0, 0, 64, 64, 256));
    append_map_box(text, "*water", BOX(-256, -256, 0, 256, 256, 8));
    save_map(text, PLAYER);
    json_t *facts = json_of(compile_own("--prt", "--json"));
    g_autofree char *portals = NULL;
    assert_true(g_file_get_contents(scratch_path("own.prt"), &portals, NULL, NULL));
    assert_memory_equal(portals, "PRT2\n", 5);
    char *at = g_strdelimit(portals + 5, "()", ' ');
    long leaves = strtol(at, &at, 10), clusters = strtol(at, &at, 10), count = strtol(at, &at, 10);
    assert_true(clusters == 4 && count == 4 && count == (long)number_in(facts, "portals") &&
                leaves <= 16);
    engine_level level = engine_load(scratch_path("own.bsp"));
    size_t beside[8];
    long expected[8], cluster_of[16];
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(strtol(at, &at, 10), 4);
        expected[2 * i] = strtol(at, &at, 10);
        expected[2 * i + 1] = strtol(at, &at, 10);
        clv_vec3 corners[4];
        for (int k = 0; k < 12; k++) {
            corners[k / 3] =
                vec3_with(k % 3 ? corners[k / 3] : vec3_axis(0), k % 3, strtod(at, &at));
        }
        clv_vec3 middle = vec3_lerp(corners[0], corners[2], 0.5);
        clv_vec3 normal = vec3_normalize(
            vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
        beside[2 * i] = engine_leaf_at(&level, 0, vec3_sub(middle, normal)) - 1;
        beside[2 * i + 1] = engine_leaf_at(&level, 0, vec3_add(middle, normal)) - 1;
    }
    for (long cluster = 0, listed = 0; cluster < clusters;) {
        long leaf = strtol(at, &at, 10);
        require(leaf == -1 || leaf == listed, "leaf %ld is out of order", leaf);
        cluster_of[listed] = cluster;
        listed += leaf >= 0;
        cluster += leaf < 0;
    }
    for (size_t i = 0; i < 8; i++) {
        require(beside[i] < (size_t)leaves, "a portal lies on a wall");
        assert_int_equal(cluster_of[beside[i]], expected[i]);
    }
    engine_free(&level);
}

static void save_room_with_door(const char *keys)
{
    GString *text = map_of_room(ROOM, 0);
    next_entity(text, "func_door", keys, "wood", BOX(0, 0, 0, 64, 64, 128));
    append_map_box(text, "origin", BOX(0, 0, 0, 8, 8, 8));
    save_map(text, PLAYER);
}

TEST(only_entities_gives_what_a_whole_compilation_would)
{
    save_room_with_door("\"speed\" \"100\"\n");
    succeeded(compile_own("--json"));
    const char *const edits[] = {"\"message\" \"a longer one\"\n", "\"a\" \"b\"\n",
                                 "\"a\" \"bc\"\n", ""};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        save_room_with_door(edits[i]);
        succeeded(compile_own("--only-entities"));
        succeeded(run_cleave("compile", "own.map", "-o", "whole.bsp"));
        run_tool("cmp", "own.bsp", "whole.bsp");
    }
    save_map(map_of_room(ROOM, 0), PLAYER);
    expect_failure(compile_own("--only-entities"), 1, "it has 1 brush entities and the map has 0");
    run_tool("cmp", "own.bsp", "whole.bsp");
    expect_failure(run_cleave("compile", "own.map", "-o", "new.bsp", "--only-entities"), 1,
                   "new.bsp");
    expect_failure(run_cleave("compile", "own.map", "-o", "own.clv", "--only-entities"), 2,
                   "only for");
}

TEST(only_entities_keeps_the_other_lumps_of_another_compiler)
{
    const char *shipped = corpus_path("quake-bsp/librequake/lqdm3.bsp");
    engine_level before = engine_load(shipped);
    scratch_bytes("own.bsp", span_of(before.file).start, span_of(before.file).size);
    run_tool("cp", librequake_path("dm/lqdm3"), "own.map");
    run_tool("sed", "-i", "s/info_player_start/info_player_start_2/", "own.map");
    succeeded(compile_own("--only-entities"));
    engine_level after = engine_load(scratch_path("own.bsp"));
    assert_int_equal(after.lumps[ENTITIES].size, before.lumps[ENTITIES].size + 2);
    for (size_t i = PLANES; i < ENGINE_LUMPS; i++) {
        assert_int_equal(after.lumps[i].size, before.lumps[i].size);
        assert_memory_equal(after.lumps[i].start, before.lumps[i].start, before.lumps[i].size);
    }
    engine_free(&before);
    engine_free(&after);
}

static void expect_bsp2(void)
{
    engine_level level = engine_load(scratch_path("own.bsp"));
    assert_true(level.is_bsp2);
    check_lumps(&level);
    check_against_brushes(&level, scratch_path("own.map"), 2000);
    engine_free(&level);
}

TEST(bsp2_is_written_on_request_or_past_a_limit_that_is_named)
{
    save_map(map_of_room(ROOM, 0), PLAYER);
    assert_string_equal(succeeded(compile_own("--bsp=2")).err, "");
    expect_bsp2();
    save_map(map_of_room(BOX(-256, -256, 0, 40000, 256, 256), 0), PLAYER);
    assert_contains(succeeded(compile_own("--json")).err,
                    "BSP2, since it reaches 40016 from the origin");
    expect_bsp2();
    save_map(map_of_room(BOX(-22000, -22000, 0, 22000, 22000, 256), 0), PLAYER);
    expect_failure(compile_own("--bsp=29"), 1, "vertices, and BSP29 holds 65535");
    assert_contains(succeeded(compile_own("--json")).out, "\"bsp2\"");
    expect_bsp2();
}

TEST(what_cannot_be_compiled_is_refused_with_its_cause)
{
    save_map(map_of_room(BOX(-500000, -500000, 0, 500000, 500000, 256), 0), PLAYER);
    expect_failure(compile_own("--json"), 1, "the limit is 12 million");
    scratch_text("own.map", PLAYER);
    expect_failure(compile_own("--json"), 1, "own.map: there is no worldspawn");
    scratch_text("own.map", "{\n\"classname\" \"worldspawn\"\n}\n");
    expect_failure(compile_own("--json"), 1, "own.map: the world has no brushes");
    expect_failure(run_cleave("compile", source_path("data/links.obj"), "-o", "own.bsp"), 1,
                   "only a .map");
    expect_failure(run_cleave("compile", "absent.map", "-o", "own.bsp"), 1, "absent.map");
}

TEST(a_value_that_engines_cannot_read_gets_a_warning)
{
    save_map(map_of_room(ROOM, 0),
             PLAYER "{\n\"classname\" \"light\"\n\"message\" \"a \\\"b\\\" c\"\n}\n");
    assert_contains(succeeded(compile_own("--json")).err, "the value of \"message\" holds a quote");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_leak_gives_a_pointfile_and_a_level_without_a_pvs),
        cmocka_unit_test(strict_fails_on_a_leak_and_keeps_the_old_level),
        cmocka_unit_test(portals_run_clockwise_from_their_first_cluster),
        cmocka_unit_test(only_entities_gives_what_a_whole_compilation_would),
        cmocka_unit_test(only_entities_keeps_the_other_lumps_of_another_compiler),
        cmocka_unit_test(bsp2_is_written_on_request_or_past_a_limit_that_is_named),
        cmocka_unit_test(what_cannot_be_compiled_is_refused_with_its_cause),
        cmocka_unit_test(a_value_that_engines_cannot_read_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
