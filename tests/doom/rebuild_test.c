// `cleave compile IN.wad -o OUT.wad` and cleave-zdbsp, as a mapper or an editor runs them.
#include "doom/lump_lists.h"
#include "doom/rooms.h"
#include "support/program.h"

#include <unistd.h>

static sketch two_sectors(void)
{
    sketch map = {.sector_count = 2,
                  .sectors = {{.ceiling = 128, "F", "F"}, {.floor = 8, 128, "F", "F"}},
                  .things = {{32, 32, 0, 1}}};
    sketch_square(&map, 0, 256, 0, -1);
    sketch_square(&map, 100, 150, 1, 0);
    return map;
}

// A map in each format, among other lumps.
static const char *save_mixture(const char *name)
{
    sketch map = two_sectors();
    wad_file wad = wad_start();
    wad_add(wad, "lower", pack(NULL, "41", 7, 9));
    wad_add_map(wad, "MAP01", &map, AS_DOOM);
    wad_add(wad, "GL_MAP01", NULL);
    wad_add(wad, "GL_VERT", pack(NULL, "4", 1));
    wad_add(wad, "F_START", NULL);
    wad_add(wad, "F_END", NULL);
    wad_add_map(wad, "MAP02", &map, AS_HEXEN);
    wad_add_map(wad, "MAP03", &map, AS_UDMF);
    wad_add(wad, "LAST", pack(NULL, "2", 5));
    return wad_save(wad, "PWAD", name);
}

static void assert_lump_names(const char *name, const char *expected)
{
    lump_list wad = lump_list_open(scratch_path(name));
    g_autoptr(GString) names = g_string_new(NULL);
    byte_span file = span_of(wad.file);
    for (size_t i = 0; i < wad.lumps.count; i++) {
        g_string_append_printf(names, "%.8s ", file.start + u32_at(file.start + 8) + 16 * i + 8);
    }
    assert_contains(names->str, expected);
    lump_list_close(&wad);
}

static bool are_equal(byte_span a, byte_span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.start, b.start, a.size) == 0);
}

static bool files_are_equal(const char *name, const char *other_name)
{
    g_autoptr(GBytes) one = file_read(scratch_path(name), NULL);
    g_autoptr(GBytes) other = file_read(scratch_path(other_name), NULL);
    return one && other && g_bytes_equal(one, other);
}

static bool have_equal_lump(const char *name, const char *other_name, const char *map,
                            const char *lump_name)
{
    lump_list one = lump_list_open(scratch_path(name)),
              other = lump_list_open(scratch_path(other_name));
    byte_span bytes = map_lump(&one, lump_in(&one, map), lump_name);
    bool is_equal =
        bytes.start && are_equal(bytes, map_lump(&other, lump_in(&other, map), lump_name));
    lump_list_close(&one);
    lump_list_close(&other);
    return is_equal;
}

#define BUILT_MAP "THINGS LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT BLOCKMAP "

TEST(other_lumps_stay_as_they_are_and_in_order)
{
    assert_string_equal(
        succeeded(run_cleave("compile", save_mixture("in.wad"), "-o", "out.wad")).out, "");
    assert_lump_names("out.wad", "lower MAP01 " BUILT_MAP "F_START F_END MAP02 " BUILT_MAP
                                 "BEHAVIOR MAP03 TEXTMAP ZNODES ENDMAP LAST ");
    static const char *const kept[][2] = {{"MAP01", "THINGS"},   {"MAP01", "LINEDEFS"},
                                          {"MAP01", "SIDEDEFS"}, {"MAP02", "SECTORS"},
                                          {"MAP03", "TEXTMAP"},  {"MAP03", "LAST"}};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        assert_true(have_equal_lump("in.wad", "out.wad", kept[i][0], kept[i][1]));
    }
    for (const char *const *map = (const char *[]){"MAP01", "MAP02", "MAP03", NULL}; *map; map++) {
        const char *answer = run_program("locate 120 120 64\n",
                                         (const char *[]){"query", "out.wad", "--map", *map, NULL})
                                 .out;
        assert_contains(answer, "\"empty\"");
    }
}

TEST(one_map_is_built_alone)
{
    succeeded(run_cleave("compile", save_mixture("in.wad"), "-o", "out.wad", "--map", "map02"));
    assert_lump_names("out.wad",
                      "VERTEXES NODES SECTORS GL_MAP01 GL_VERT F_START F_END MAP02 " BUILT_MAP
                      "BEHAVIOR MAP03 TEXTMAP ENDMAP");
    outcome run = run_cleave("compile", "in.wad", "-o", "none.wad", "--map", "MAP09");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "no map named MAP09");
    assert_false(g_file_test(scratch_path("none.wad"), G_FILE_TEST_EXISTS));
}

TEST(building_again_or_on_more_threads_gives_the_same_bytes)
{
    lump_list game = lump_list_open(freedoom_path(2));
    const char *paths[] = {save_tested_maps(&game, "maps.wad"),
                           save_rooms(3000, AS_DOOM, "rooms.wad")};
    lump_list_close(&game);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        succeeded(run_cleave("compile", paths[i], "-o", "one.wad", "--threads", "1"));
        succeeded(run_cleave("compile", "one.wad", "-o", "five.wad", "--threads", "5"));
        assert_true(files_are_equal("one.wad", "five.wad"));
    }
}

TEST(lumps_are_kept_or_emptied_on_request)
{
    succeeded(run_cleave("compile", save_rooms(500, AS_DOOM, "in.wad"), "-o", "plain.wad",
                         "--effort=fast", "--reject=empty", "--blockmap=empty"));
    succeeded(run_cleave("compile", "plain.wad", "-o", "kept.wad", "--nodes=keep", "--reject=keep",
                         "--blockmap=keep"));
    assert_true(files_are_equal("plain.wad", "kept.wad"));
    succeeded(run_cleave("compile", "plain.wad", "-o", "full.wad", "--nodes=keep"));
    assert_true(have_equal_lump("plain.wad", "full.wad", "MAP01", "NODES"));
    assert_false(have_equal_lump("plain.wad", "full.wad", "MAP01", "REJECT"));
    assert_false(have_equal_lump("plain.wad", "full.wad", "MAP01", "BLOCKMAP"));
    lump_list plain = lump_list_open(scratch_path("plain.wad"));
    static const uint8_t zeros[(25 * 25 + 7) / 8];
    assert_true(are_equal(lump_in(&plain, "REJECT")->bytes, (byte_span){zeros, sizeof zeros}));
    lump_list_close(&plain);
}

TEST(a_damaged_map_is_named_and_left)
{
    sketch sound = two_sectors(), damaged = sound, empty = {0};
    damaged.lines[5].sectors[0] = 9;
    wad_file wad = wad_start();
    wad_add_map(wad, "MAP01", &damaged, AS_DOOM);
    wad_add_map(wad, "MAP02", &sound, AS_DOOM);
    wad_add_map(wad, "MAP03", &empty, AS_DOOM);
    wad_add(wad, "MAP04", NULL);
    wad_add(wad, "TEXTMAP", pack(NULL, "n", "vertex{"));
    wad_add(wad, "ENDMAP", NULL);
    outcome run = run_cleave("compile", wad_save(wad, "PWAD", "in.wad"), "-o", "out.wad");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "MAP01: sidedef 10 names sector 9, but the map has 2");
    assert_contains(run.err, "MAP03: the map has no linedefs");
    assert_contains(run.err, "MAP04: TEXTMAP: ");
    assert_contains(run.err, "3 of 4 maps could not be built");
    assert_lump_names("out.wad", "VERTEXES NODES SECTORS MAP02 " BUILT_MAP "MAP03 ");
    assert_true(have_equal_lump("in.wad", "out.wad", "MAP01", "SIDEDEFS"));
}

TEST(the_input_is_replaced_only_in_place)
{
    succeeded(run_cleave("compile", save_mixture("original.wad"), "-o", "out.wad"));
    outcome run = run_cleave("compile", save_mixture("in.wad"), "-o", "./in.wad");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "--in-place");
    assert_int_equal(run_cleave("compile", "in.wad", "-o", "other.wad", "--in-place").status, 2);
    assert_int_equal(run_cleave("info", "in.wad", "--in-place").status, 2);
    assert_true(files_are_equal("in.wad", "original.wad"));
    succeeded(run_cleave("compile", "in.wad", "--in-place"));
    assert_true(files_are_equal("in.wad", "out.wad"));
    succeeded(run_cleave("compile", save_mixture("in.wad"), "-o", "in.wad", "--in-place"));
    assert_true(files_are_equal("in.wad", "out.wad"));

    run = run_cleave("compile", scratch_text("room.obj", "v 0 0 0\n"), "--in-place");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "not a Doom WAD");
}

// The first five are Ultimate Doom Builder's, whose files need not end in .wad, and the rest
// SLADE's.
TEST(the_editors_zdbsp_flags_work)
{
    static const char *const cases[][2] = {
        {"-c -oout.tmp in.tmp", ""},
        {"-c -X -oout.tmp in.tmp", "--nodes=extended"},
        {"-R -oout.tmp in.tmp", "--reject=empty"},
        {"-z -oout.tmp in.tmp", "--compress"},
        {"-z -X -s016 -p128 -d032 -G -5 -oout.tmp in.tmp", "--compress --with-gl"},
        {"--no-prune --gl --comments out.tmp --output=out.tmp", "--with-gl"},
        {"--gl-only --extended --empty-blockmap out.tmp --output=out.tmp",
         "--nodes=gl --blockmap=empty"},
        {"--compress-normal --no-reject -m MAP02 out.tmp --output=out.tmp",
         "--compress --reject=keep --map=MAP02"}};
    const char *link = scratch_path("cleave-zdbsp");
    assert_int_equal(symlink(program_path(), link), 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_mixture("in.tmp");
        save_mixture("out.tmp");
        g_autofree char *theirs = g_strconcat("./cleave-zdbsp ", cases[i][0], NULL);
        g_autofree char *ours = g_strconcat("compile in.tmp -o out.wad ", cases[i][1], NULL);
        g_auto(GStrv) their_words = g_strsplit(theirs, " ", -1);
        g_auto(GStrv) our_words = g_strsplit(g_strstrip(ours), " ", -1);
        run_tool_with((const char **)their_words);
        succeeded(run_program(NULL, (const char **)our_words));
        require(files_are_equal("out.tmp", "out.wad"), "%s", cases[i][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_lumps_stay_as_they_are_and_in_order),
        cmocka_unit_test(one_map_is_built_alone),
        cmocka_unit_test(building_again_or_on_more_threads_gives_the_same_bytes),
        cmocka_unit_test(lumps_are_kept_or_emptied_on_request),
        cmocka_unit_test(a_damaged_map_is_named_and_left),
        cmocka_unit_test(the_input_is_replaced_only_in_place),
        cmocka_unit_test(the_editors_zdbsp_flags_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
