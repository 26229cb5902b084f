// Shipped maps can be finished, and cannot once they are broken on purpose. With CLEAVE_ALL_MAPS it
// takes all of Freedoom's, and every map of LibreQuake's episodes that the corpus has.
#include "check/report.h"
#include "doom/lump_lists.h"
#include "support/map_text.h"

#include <glob.h>

typedef enum breakage {
    TAKE_KEY,
    TAKE_SWITCH,
    WALL_UP_EXIT,
    BREAKAGES,
} breakage;

enum {
    THING_SIZE = 10,
    THING_TYPE = 6,
    LINE_SIZE = 14,
    LINE_SPECIAL = 6,
    LINE_TAG = 8,
    LINE_SIDES = 10,
    SIDE_SIZE = 30,
    SIDE_SECTOR = 28,
    SECTOR_SIZE = 26,
    SECTOR_TAG = 24,
    TELEPORT_FOG = 14, // a thing that does nothing by itself
};

static const char *const breakage_names[] = {"without a key", "without a switch", "walled up"};

typedef struct checked_map {
    game_findings findings;
    document opened;
    level_report report;
} checked_map;

typedef struct tally {
    int outcomes[COMPLETION_IMPOSSIBLE + 1];
    int broken[BREAKAGES], caught[BREAKAGES];
} tally;

static void check_map(checked_map *made, const char *path, const char *map)
{
    *made = (checked_map){.findings.is_for_original = false};
    document *opened = &made->opened;
    require_ok(
        document_open(opened, path, &(read_options){.map = map, .findings = &made->findings},
                      &error) &&
        document_need_surfaces(opened, NULL, &error) && document_need_tree(opened, NULL, &error) &&
        report_make(&made->report, &opened->level, &made->findings, &(report_options){0}, &error));
}

static void close_map(checked_map *done)
{
    report_free(&done->report);
    document_close(&done->opened);
    findings_free(&done->findings);
}

static const game_rules *rules_of(const checked_map *map)
{
    return &map->opened.level.scene->source->rules;
}

// The steps are counted from the last, and NULL comes after the first.
static const game_rule *step_from_end(const checked_map *map, size_t back)
{
    const verdict *finish = &map->report.finish;
    return back < finish->steps.count
               ? &rules_of(map)->all.items[finish->steps.items[finish->steps.count - 1 - back].rule]
               : NULL;
}

// A lock that has lost its key, or an entity that has lost its switch, is caught by its own problem
// even if there is a way round it.
static void count_broken(tally *counts, breakage kind, const checked_map *sound, const char *path,
                         const char *name)
{
    checked_map broken;
    check_map(&broken, path, NULL);
    completion outcome = broken.report.finish.outcome;
    problem_code own = kind == TAKE_KEY ? PROBLEM_MISSING_KEY : PROBLEM_UNTARGETED_ENTITY;
    counts->broken[kind]++;
    counts->caught[kind] += outcome == COMPLETION_IMPOSSIBLE ||
                            (kind != WALL_UP_EXIT && broken.report.problems.counts[own] >
                                                         sound->report.problems.counts[own]);
    if (outcome != COMPLETION_IMPOSSIBLE) {
        print_message("# %s %s: %s\n", name, breakage_names[kind],
                      broken.report.finish.obstacle.message ? broken.report.finish.obstacle.message
                                                            : "there is a way");
    }
    close_map(&broken);
}

static void assert_tally(const tally *counts)
{
    print_message("# %d can be finished, and %d cannot be told\n",
                  counts->outcomes[COMPLETION_POSSIBLE], counts->outcomes[COMPLETION_UNKNOWN]);
    int broken = 0, caught = 0;
    for (breakage kind = 0; kind < BREAKAGES; kind++) {
        print_message("# %s: %d of %d are caught\n", breakage_names[kind], counts->caught[kind],
                      counts->broken[kind]);
        assert_true(counts->broken[kind] > 0);
        broken += counts->broken[kind];
        caught += counts->caught[kind];
    }
    assert_int_equal(counts->outcomes[COMPLETION_IMPOSSIBLE], 0);
    assert_true(68 * counts->outcomes[COMPLETION_UNKNOWN] <=
                8 * (counts->outcomes[COMPLETION_POSSIBLE] + counts->outcomes[COMPLETION_UNKNOWN]));
    assert_true(100 * caught >= 95 * broken);
}

typedef struct doom_lumps {
    GByteArray *things, *lines, *sides, *sectors;
} doom_lumps;

static bool take_doom_key(const checked_map *map, doom_lumps lumps)
{
    const game_rule *step;
    for (size_t i = 0; (step = step_from_end(map, i)) && !step->keys; i++) {
    }
    for (size_t i = 0; step && i < rules_of(map)->all.count; i++) {
        const game_rule *at = &rules_of(map)->all.items[i];
        if (at->keys & step->keys) {
            lumps.things->data[THING_SIZE * at->object.index + THING_TYPE] = TELEPORT_FOG;
        }
    }
    return step;
}

// It is a step of the way, and no other linedef has its tag. The other exits go too, since a way to
// one of them would not need it.
static bool take_doom_switch(const checked_map *map, doom_lumps lumps)
{
    const game_rule *step = step_from_end(map, 0);
    for (size_t i = 0; i < rules_of(map)->all.count; i++) {
        const game_rule *at = &rules_of(map)->all.items[i];
        if (rule_is_exit(at) && at != step && at->object.kind &&
            strcmp(at->object.kind, "linedef") == 0) {
            memset(lumps.lines->data + LINE_SIZE * at->object.index + LINE_SPECIAL, 0, 2);
        }
    }
    for (size_t i = 1; (step = step_from_end(map, i)); i++) {
        uint8_t *line = lumps.lines->data + LINE_SIZE * step->object.index;
        int sharing = 0;
        for (size_t k = 0; step->cause == CAUSE_USE && k < lumps.lines->len; k += LINE_SIZE) {
            sharing += u16_at(lumps.lines->data + k + LINE_TAG) == u16_at(line + LINE_TAG);
        }
        if (sharing == 1) {
            memset(line + LINE_SPECIAL, 0, 2);
            return true;
        }
    }
    return false;
}

// The sector before each exit is shut, and loses its tag.
static bool wall_up_doom_exit(const checked_map *map, doom_lumps lumps)
{
    for (size_t i = 0; i < rules_of(map)->all.count; i++) {
        const game_rule *at = &rules_of(map)->all.items[i];
        if (rule_is_exit(at) && strcmp(at->object.kind, "linedef") != 0) {
            return false;
        }
        if (rule_is_exit(at)) {
            size_t side = u16_at(lumps.lines->data + LINE_SIZE * at->object.index + LINE_SIDES);
            uint8_t *sector =
                lumps.sectors->data +
                SECTOR_SIZE * (size_t)u16_at(lumps.sides->data + SIDE_SIZE * side + SIDE_SECTOR);
            memcpy(sector + 2, sector, 2);
            memset(sector + SECTOR_TAG, 0, 2);
        }
    }
    return true;
}

static void break_doom_map(tally *counts, const checked_map *map, const lump_list *wad,
                           const lump *marker)
{
    static bool (*const breakers[])(const checked_map *, doom_lumps) = {
        take_doom_key, take_doom_switch, wall_up_doom_exit};
    for (breakage kind = 0; kind < BREAKAGES; kind++) {
        doom_lumps lumps = {
            copy_of(map_lump(wad, marker, "THINGS")), copy_of(map_lump(wad, marker, "LINEDEFS")),
            copy_of(map_lump(wad, marker, "SIDEDEFS")), copy_of(map_lump(wad, marker, "SECTORS"))};
        bool is_broken = breakers[kind](map, lumps);
        wad_file made = wad_start();
        wad_add(made, marker->name, NULL);
        wad_add(made, "THINGS", lumps.things);
        wad_add(made, "LINEDEFS", lumps.lines);
        wad_add(made, "SIDEDEFS", lumps.sides);
        wad_add(made, "VERTEXES", copy_of(map_lump(wad, marker, "VERTEXES")));
        wad_add(made, "SECTORS", lumps.sectors);
        const char *path = wad_save(made, "PWAD", "broken.wad");
        if (is_broken) {
            count_broken(counts, kind, map, path, marker->name);
        }
    }
}

TEST(freedoom_can_be_finished_until_it_is_broken)
{
    static const char *const few[] = {"E1M1", "MAP02", "MAP07", NULL};
    tally counts = {.outcomes = {0}};
    for (int phase = 1; phase <= 2; phase++) {
        lump_list wad = lump_list_open(freedoom_path(phase));
        for (const lump *marker = NULL; (marker = next_map(&wad, marker));) {
            if (g_getenv("CLEAVE_ALL_MAPS") || g_strv_contains(few, marker->name)) {
                checked_map map;
                check_map(&map, freedoom_path(phase), marker->name);
                counts.outcomes[map.report.finish.outcome]++;
                if (map.report.finish.outcome == COMPLETION_POSSIBLE) {
                    break_doom_map(&counts, &map, &wad, marker);
                }
                close_map(&map);
            }
        }
        lump_list_close(&wad);
    }
    assert_tally(&counts);
}

static bool take_quake_key(const checked_map *map, GString *text)
{
    const game_rule *step;
    for (size_t i = 0; (step = step_from_end(map, i)) && !step->keys; i++) {
    }
    return step && g_string_replace(text, step->keys == 1 ? "\"item_key1\"" : "\"item_key2\"",
                                    "\"info_notnull\"", 0) > 0;
}

// It is a step of the way, and no other entity has its target.
static bool take_quake_switch(const checked_map *map, GString *text)
{
    const clv_source *source = map->opened.level.scene->source;
    const game_rule *step;
    for (size_t i = 1; (step = step_from_end(map, i)); i++) {
        const entity *button = &source->entities.items[step->object.index];
        for (uint32_t k = 0;
             strcmp(button->class_name, "func_button") == 0 && k < button->key_count; k++) {
            const clv_key *key = &source->keys.items[button->first_key + k];
            g_autofree char *pair = g_strdup_printf("\"target\" \"%s\"", key->value);
            if (strcmp(key->name, "target") == 0 &&
                strstr(text->str, pair) == g_strrstr(text->str, pair)) {
                return g_string_replace(text, pair, "", 0) > 0;
            }
        }
    }
    return false;
}

static bool wall_up_quake_exit(const checked_map *map, GString *text)
{
    const game_rules *rules = rules_of(map);
    for (size_t i = 0; i < rules->machinery.triggers.count; i++) {
        const trigger *at = &rules->machinery.triggers.items[i];
        if (rule_is_exit(&rules->all.items[at->channel])) {
            g_string_append(text, "{\n\"classname\" \"func_wall\"\n");
            append_map_box(text, "wall", box_grown((clv_box){at->ends[0], at->ends[1]}, 16));
            g_string_append(text, "}\n");
        }
    }
    return true;
}

TEST(librequake_can_be_finished_until_it_is_broken)
{
    static bool (*const breakers[])(const checked_map *, GString *) = {
        take_quake_key, take_quake_switch, wall_up_quake_exit};
    g_autofree char *pattern =
        g_strconcat(corpus_path("quake-map/librequake/lq1/maps/src"),
                    g_getenv("CLEAVE_ALL_MAPS") ? "/e?/*.map" : "/e2/e2m2.map", NULL);
    glob_t paths;
    assert_int_equal(glob(pattern, 0, NULL, &paths), 0);
    tally counts = {.outcomes = {0}};
    for (char **path = paths.gl_pathv; *path; path++) {
        checked_map map;
        check_map(&map, *path, NULL);
        counts.outcomes[map.report.finish.outcome]++;
        for (breakage kind = 0;
             map.report.finish.outcome == COMPLETION_POSSIBLE && kind < BREAKAGES; kind++) {
            g_autofree char *contents = NULL;
            assert_true(g_file_get_contents(*path, &contents, NULL, NULL));
            g_autoptr(GString) text = g_string_new(contents);
            if (breakers[kind](&map, text)) {
                count_broken(&counts, kind, &map, scratch_text("broken.map", text->str),
                             strrchr(*path, '/') + 1);
            }
        }
        close_map(&map);
    }
    globfree(&paths);
    assert_tally(&counts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(freedoom_can_be_finished_until_it_is_broken),
        cmocka_unit_test(librequake_can_be_finished_until_it_is_broken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
