// The node builder's trees, blockmaps and reject tables, against brute force.
#include "doom/loaded_map.h"
#include "doom/rooms.h"
#include "support/program.h"

// The first map of a WAD that was built.
typedef struct built {
    lump_list wad;
    loaded_map map;
    json_t *report; // of that map
    const char *messages;
} built;

static built open_built(outcome run)
{
    built made = {lump_list_open(scratch_path("out.wad")),
                  .report = json_array_get(json_object_get(json_of(run), "maps"), 0),
                  .messages = run.err};
    made.map = load_map(&made.wad, next_map(&made.wad, NULL), false);
    assert_segs_are_sound(&made.map);
    assert_int_equal(number_in(made.report, "segs"), made.map.segs.count);
    return made;
}

#define build(path, ...)                                                                           \
    open_built(run_cleave("compile", path, "-o", "out.wad", "--json", __VA_ARGS__))

static void close_built(built *made)
{
    unload_map(&made->map);
    lump_list_close(&made->wad);
}

static const char *format_of(const built *made)
{
    return json_string_value(json_object_get(made->report, "nodes"));
}

static const char *save_sketch(const sketch *map, map_format format)
{
    wad_file wad = wad_start();
    wad_add_map(wad, "MAP01", map, format);
    return wad_save(wad, "PWAD", "in.wad");
}

// Returns how many maps it checked.
static int check_all_maps(const char *path, bool prefers_gl, int points)
{
    lump_list wad = lump_list_open(path);
    int count = 0;
    for (const lump *marker = NULL; (marker = next_map(&wad, marker)); count++) {
        loaded_map map = load_map(&wad, marker, prefers_gl);
        assert_segs_are_sound(&map);
        assert_descent_finds_sectors(&map, points);
        if (!prefers_gl) {
            assert_blockmap_is_exact(&map);
            assert_reject_allows_sight(&map, points / 2);
        }
        unload_map(&map);
    }
    lump_list_close(&wad);
    return count;
}

TEST(freedoom_is_built_right)
{
    int count = 0;
    for (int phase = 1; phase <= 2; phase++) {
        lump_list game = lump_list_open(freedoom_path(phase));
        outcome run =
            run_cleave("compile", save_tested_maps(&game, "in.wad"), "-o", "out.wad", "--with-gl");
        assert_string_equal(succeeded(run).err, "");
        count += check_all_maps(scratch_path("out.wad"), false, 10000);
        check_all_maps(scratch_path("out.wad"), true, 1000);
        lump_list_close(&game);
    }
    assert_int_equal(count, g_getenv("CLEAVE_ALL_MAPS") ? 68 : 4);
}

TEST(other_peoples_maps_are_built_right)
{
    static const char *const names[] = {"freedoom-attic/phase2-entry014",
                                        "freedoom-attic/phase2-entry043", "helion/sectorflood",
                                        "helion/los", "helion/physics"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        succeeded(run_cleave("compile", corpus_path_of("doom/%s.wad", names[i]), "-o", "out.wad"));
        assert_int_equal(check_all_maps(scratch_path("out.wad"), false, 2000), 1);
    }
}

TEST(every_format_and_effort_gives_a_right_tree)
{
    static const struct {
        map_format input;
        const char *options[2], *format;
    } cases[] = {{AS_DOOM, {"--effort=fast"}, "vanilla"},
                 {AS_DOOM, {"--nodes=vanilla"}, "vanilla"},
                 {AS_DOOM, {"--effort=best"}, "vanilla"},
                 {AS_DOOM, {"--nodes=extended"}, "XNOD"},
                 {AS_DOOM, {"--compress"}, "ZNOD"},
                 {AS_DOOM, {"--nodes=gl"}, "XGLN"},
                 {AS_DOOM, {"--nodes=gl", "--compress"}, "ZGLN"},
                 {AS_UDMF, {"--nodes=auto"}, "XGLN"}};
    size_t sizes[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        built made = build(save_rooms(700, cases[i].input, "in.wad"), cases[i].options[0],
                           cases[i].options[1]);
        assert_string_equal(format_of(&made), cases[i].format);
        assert_descent_finds_sectors(&made.map, 3000);
        sizes[i] = made.map.segs.count + made.map.nodes.count;
        close_built(&made);
    }
    assert_true(sizes[2] < sizes[1]);
}

TEST(a_large_map_gets_extended_nodes_and_the_limit_is_named)
{
    const char *path = save_rooms(60000, AS_DOOM, "in.wad");
    built made = build(path, "--reject=empty");
    assert_string_equal(format_of(&made), "XNOD");
    assert_contains(made.messages, "segs are over the limit of 32767 for vanilla nodes");
    assert_contains(made.messages, "BLOCKMAP is over the limit of 65535 words");
    assert_int_equal(made.map.blockmap.size, 0);
    assert_descent_finds_sectors(&made.map, 2000);
    close_built(&made);
    outcome refused = run_cleave("compile", path, "-o", "out.wad", "--nodes=vanilla");
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "segs are over the limit of 65535");
}

TEST(udmf_past_16_bits_of_lines_gets_xgl2)
{
    built made =
        build(save_rooms(g_getenv("CLEAVE_ALL_MAPS") ? 200000 : 66000, AS_UDMF, "in.wad"), NULL);
    assert_string_equal(format_of(&made), "XGL2");
    assert_descent_finds_sectors(&made.map, 2000);
    close_built(&made);
}

TEST(udmf_with_fractions_gets_xgl3)
{
    GString *text = g_string_new(
        "namespace=\"zdoom\"; sector{} sector{} sidedef{sector=0;} sidedef{sector=1;}");
    for (int i = 0; i < 14; i++) {
        double radius = i < 7 ? 200.3 : 60.7, angle = -2 * G_PI * i / 7 + (i >= 7);
        g_string_append_printf(
            text, "vertex{x=%.3f;y=%.3f;} linedef{v1=%d;v2=%d;sidefront=%d;sideback=%d;}",
            radius * cos(angle), radius * sin(angle), i, i / 7 * 7 + (i + 1) % 7, i / 7, i / 7 - 1);
    }
    wad_file wad = wad_start();
    wad_add(wad, "MAP01", NULL);
    wad_add(wad, "TEXTMAP", copy_of((byte_span){(uint8_t *)text->str, text->len}));
    wad_add(wad, "REJECT", pack(NULL, "1", 0xFF));
    wad_add(wad, "ENDMAP", NULL);
    g_string_free(text, TRUE);
    built made = build(wad_save(wad, "PWAD", "in.wad"), NULL);
    assert_string_equal(format_of(&made), "XGL3");
    assert_descent_finds_sectors(&made.map, 3000);
    assert_reject_allows_sight(&made.map, 100);
    close_built(&made);
}

TEST(reject_rules_out_what_walls_hide)
{
    // A corridor that turns a corner. The sectors at its two ends cannot see each other.
    sketch map = {.sector_count = 4};
    static const int lines[][6] = {
        {0, 0, 0, 64, 0, -1},        {0, 64, 64, 64, 0, -1},     {64, 0, 0, 0, 0, -1},
        {64, 64, 64, 0, 0, 1},       {64, 64, 256, 64, 1, -1},   {320, 0, 64, 0, 1, -1},
        {320, 64, 320, 0, 1, -1},    {256, 64, 320, 64, 1, 2},   {256, 64, 256, 256, 2, -1},
        {320, 256, 320, 64, 2, -1},  {256, 256, 320, 256, 2, 3}, {256, 256, 256, 320, 3, -1},
        {256, 320, 320, 320, 3, -1}, {320, 320, 320, 256, 3, -1}};
    for (const int(*at)[6] = lines; at < lines + COUNT_OF(lines); at++) {
        map.lines[map.line_count++] = (drawn_line){
            {(*at)[0], (*at)[1]}, {(*at)[2], (*at)[3]}, .sectors = {(*at)[4], (*at)[5]}};
    }
    // All the sectors are shut, as doors are, and that hides nothing.
    built made = build(save_sketch(&map, AS_DOOM), NULL);
    for (size_t pair = 0; pair < 16; pair++) {
        assert_int_equal(is_rejected(&made.map, pair / 4, pair % 4), pair == 3 || pair == 12);
    }
    assert_int_equal(number_in(made.report, "rejected_pairs"), 2);
    close_built(&made);
}

TEST(a_self_referencing_sector_ends_at_its_lines)
{
    for (int turn = 0; turn < 2; turn++) {
        sketch map = {.sector_count = 2};
        sketch_square(&map, 0, 512, 0, -1);
        sketch_square(&map, 100, 200, 1, 1);
        sketch_square(&map, 230, 330, 1, 1);
        sketch_square(&map, 360, 400, 1, 1)->from[0] -= 20;
        map.lines[map.line_count - 1].to[0] -= 20;
        built made = build(save_sketch(&map, AS_DOOM), turn ? "--nodes=extended" : NULL);
        for (int i = 0; i < 100 * 100; i++) {
            plan_point at = {2.5 + 5 * (i % 100), 2.5 + 5 * floor(i / 100.0)};
            double least = lesser(at.x, at.y), most = greater(at.x, at.y);
            bool is_inside = (least > 100 && most < 200) || (least > 230 && most < 330) ||
                             (at.y > 360 && most < 400 && at.x > 340 + (at.y - 360) / 2);
            require(sector_at(&made.map, at) == is_inside, "wrong at %g %g", at.x, at.y);
        }
        close_built(&made);
    }
}

TEST(the_sector_behind_a_one_sided_window_is_kept)
{
    sketch map = {.sector_count = 2};
    sketch_square(&map, 0, 512, 0, -1);
    sketch_square(&map, 200, 300, 1, 0)[2].sectors[1] = -1;
    built made = build(save_sketch(&map, AS_DOOM), NULL);
    for (int y = 205; y < 300; y += 10) {
        assert_int_equal(sector_at(&made.map, (plan_point){299, y}), 1);
        assert_int_equal(sector_at(&made.map, (plan_point){301, y}), 0);
        assert_int_equal(sector_at(&made.map, (plan_point){500, y}), 0);
    }
    close_built(&made);
}

TEST(sight_passes_the_gaps_of_unclosed_sectors)
{
    sketch map = {.sector_count = 3};
    sketch_square(&map, 0, 100, 0, -1)[1].to[0] = 50;
    sketch_square(&map, 200, 300, 1, -1)[3].to[0] = 250;
    sketch_square(&map, -300, -200, 2, -1);
    built made = build(save_sketch(&map, AS_DOOM), "--with-gl");
    assert_int_equal(sector_at(&made.map, (plan_point){75, 90}), 0);
    assert_int_equal(sector_at(&made.map, (plan_point){225, 210}), 1);
    assert_false(is_rejected(&made.map, 0, 1));
    close_built(&made);
}

// Three lines point through the spawn spot, and without the polyobject they are cut along there.
TEST(a_polyobject_spawns_in_one_subsector_and_is_not_split)
{
    for (int has_spot = 0; has_spot < 2; has_spot++) {
        sketch map = {.sector_count = 3,
                      .things = {{1050, 1050, 7, 9300}, {256, 256, has_spot ? 7 : 8, 9301}}};
        sketch_square(&map, 0, 512, 0, -1);
        sketch_square(&map, 1000, 1100, 1, -1);
        drawn_line *polyobject = sketch_square(&map, 1030, 1070, 1, -1);
        drawn_line *step = sketch_square(&map, 30, 250, 2, 0);
        for (int i = 0; i < 4; i++) {
            for (int k = 0; k < 2; k++) {
                SWAP(int, polyobject[i].from[k], polyobject[i].to[k]);
            }
            polyobject[i].special = 5;
            polyobject[i].arguments[0] = 7;
            step[i].from[1] = step[i].from[1] == 250 ? 60 : 30;
            step[i].to[1] = step[i].to[1] == 250 ? 60 : 30;
        }
        for (int i = 0; i < 2; i++) {
            map.lines[map.line_count++] =
                (drawn_line){{250, 400 + 40 * i}, {250, 420 + 40 * i}, .sectors = {0, 0}};
        }
        map.lines[map.line_count++] = (drawn_line){{400, 380}, {420, 380}, .sectors = {0, 0}};
        built made = build(save_sketch(&map, AS_HEXEN), NULL);
        bool is_whole = true;
        for (int i = 0; i < 4; i++) {
            plan_point corner = {i % 2 ? 275 : 237, i / 2 ? 275 : 237};
            is_whole &=
                subsector_at(&made.map, corner) == subsector_at(&made.map, (plan_point){256, 256});
        }
        size_t segs = 0;
        for (size_t i = 0; i < made.map.segs.count; i++) {
            segs += made.map.segs.items[i].line / 4 == 2;
        }
        assert_int_equal(is_whole, has_spot);
        assert_int_equal(segs, 4);
        close_built(&made);
    }
}

// Lines that cross, overlap, have no length or lack a side, on a small grid and on the largest.
TEST(any_tangle_of_lines_is_built)
{
    uint64_t seed = 3;
    wad_file wad = wad_start();
    for (int i = 0; i < 200; i++) {
        sketch map = {.sector_count = 4, .line_count = 24};
        int step = i % 2 ? 4000 : 1 + i;
        for (drawn_line *line = map.lines; line < map.lines + map.line_count; line++) {
            for (int k = 0; k < 2; k++) {
                line->from[k] = step * ((int)random_below(&seed, 8) - 4);
                line->to[k] = step * ((int)random_below(&seed, 8) - 4);
                line->sectors[k] = (int)random_below(&seed, 5) - 1;
            }
        }
        wad_add_map(wad, "MAP01", &map, AS_DOOM);
    }
    succeeded(run_cleave("compile", wad_save(wad, "PWAD", "in.wad"), "-o", "out.wad",
                         "--nodes=extended", "--with-gl"));
    lump_list out = lump_list_open(scratch_path("out.wad"));
    for (const lump *marker = NULL; (marker = next_map(&out, marker));) {
        loaded_map map = load_map(&out, marker, false), loops = load_map(&out, marker, true);
        assert_segs_are_sound(&map);
        assert_reject_allows_sight(&map, 100);
        assert_int_equal(loops.nodes.count, map.nodes.count);
        unload_map(&map);
        unload_map(&loops);
    }
    lump_list_close(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(freedoom_is_built_right),
        cmocka_unit_test(other_peoples_maps_are_built_right),
        cmocka_unit_test(every_format_and_effort_gives_a_right_tree),
        cmocka_unit_test(a_large_map_gets_extended_nodes_and_the_limit_is_named),
        cmocka_unit_test(udmf_past_16_bits_of_lines_gets_xgl2),
        cmocka_unit_test(udmf_with_fractions_gets_xgl3),
        cmocka_unit_test(reject_rules_out_what_walls_hide),
        cmocka_unit_test(a_self_referencing_sector_ends_at_its_lines),
        cmocka_unit_test(the_sector_behind_a_one_sided_window_is_kept),
        cmocka_unit_test(sight_passes_the_gaps_of_unclosed_sectors),
        cmocka_unit_test(a_polyobject_spawns_in_one_subsector_and_is_not_split),
        cmocka_unit_test(any_tangle_of_lines_is_built),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
