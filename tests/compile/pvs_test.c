// The PVS of a level's cells, against traces.
#include "base/hash.h"
#include "level/level.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <cleave/io.h>
#include <cleave/trace.h>
#include <glib.h>

static clv_level *open_with(const char *path, clv_visibility effort, int threads)
{
    clv_open_options options = {sizeof options, .tree.threads = threads, .visibility = effort};
    clv_level *level = NULL;
    require_ok((level = clv_level_open(path, &options, &error)));
    return level;
}

static bool may_see(const clv_level *level, clv_vec3 from, clv_vec3 to)
{
    return clv_cells_may_see(level->cells, clv_cells_locate(level->cells, from).cell,
                             clv_cells_locate(level->cells, to).cell);
}

// Each line runs from a cell's centre to just short of the first surface.
static void check_lines(const clv_level *level, size_t count)
{
    const clv_cells *cells = level->cells;
    double reach = 2 * box_radius(level->scene->bounds), step = 4 * cells->tolerance;
    uint64_t random = 1;
    for (size_t done = 0; done < count;) {
        const cell *start =
            &cells->cells.items[random_below(&random, (uint32_t)cells->cells.count)];
        clv_vec3 heading = vec3_normalize((clv_vec3){random_between(&random, -1, 1),
                                                     random_between(&random, -1, 1),
                                                     random_between(&random, -0.4, 0.4)});
        if (!contents_are_open(start->contents) || start->contents == CLV_CONTENTS_SKY) {
            continue;
        }
        clv_hit first = clv_tree_trace(level->tree, start->centre,
                                       vec3_add_scaled(start->centre, heading, reach));
        double length = first.hit ? first.fraction * reach - step : 0;
        clv_vec3 end = vec3_add_scaled(start->centre, heading, greater(length, 0));
        clv_location there = clv_cells_locate(cells, end);
        require(!contents_are_open(there.contents) || may_see(level, start->centre, end),
                "%g %g %g cannot see %g %g %g", start->centre.x, start->centre.y, start->centre.z,
                end.x, end.y, end.z);
        done++;
    }
}

static double share_seen(const clv_cells *cells)
{
    double seen = 0, pairs = 0;
    for (uint32_t i = 0; i < cells->cells.count; i++) {
        for (uint32_t k = 0; contents_are_open(cells->cells.items[i].contents) && k < i; k++) {
            if (contents_are_open(cells->cells.items[k].contents)) {
                assert_int_equal(clv_cells_may_see(cells, i, k), clv_cells_may_see(cells, k, i));
                seen += clv_cells_may_see(cells, i, k);
                pairs++;
            }
        }
    }
    return seen / pairs;
}

static void check_level(const char *path, double most_seen)
{
    clv_level *level = open_with(path, CLV_VISIBILITY_FULL, 0);
    check_lines(level, 50000);
    double share = share_seen(level->cells);
    require(share <= most_seen, "%.3f of the pairs see each other", share);
    clv_level_destroy(level);
}

TEST(no_trace_joins_cells_that_a_quake_map_keeps_apart)
{
    check_level(corpus_path("quake-map/librequake/lq1/maps/src/dm/lqdm3.map"), 0.5);
}

TEST(no_trace_joins_cells_that_a_doom_map_keeps_apart)
{
    check_level(freedoom_path(2), 0.5);
}

// The glass makes too many cells for each to be a region.
TEST(curved_glass_in_a_level_leaves_the_rest_divided)
{
    g_autofree char *map = g_canonicalize_filename(
        corpus_path("quake-map/librequake/lq1/maps/src/dm/lqdm3.map"), NULL);
    g_autofree char *text = g_strdup_printf(
        "{'cleave': 1, 'materials': {'glass': {'opacity': 0.5}}, 'objects': [{'file': '%s'},"
        "{'file': '%s', 'scale': 8, 'translate': [-96, 200, 250], 'material': 'glass'}]}",
        map, source_path("data/links.obj"));
    check_level(scratch_quoted("ball.level.json", text), 0.9);
}

#define HERE ((clv_vec3){-2, 0, 1})
#define THERE ((clv_vec3){2, 0, 1})

// A closed shed of thin walls, with something across it.
static const char *shed_with(const char *object, const char *material)
{
    g_autofree char *text = g_strdup_printf(
        "{'cleave': 1, 'materials': {'plain': {}, 'glass': {'opacity': 0.5}}, 'objects': ["
        "{'walls': [[-4, -2], [4, -2], [4, 2], [-4, 2], [-4, -2]], 'bottom': 0, 'top': 2},"
        "{'box': {'min': [-4, -2, -1], 'max': [4, 2, 0]}}, {'box': {'min': [-4, -2, 2], 'max': [4, "
        "2, 3]}},"
        "{%s, 'material': '%s'}]}",
        object, material);
    return scratch_quoted("shed.level.json", text);
}

#define SHEET "'walls': [[0, -2], [0, 2]], 'bottom': 0, 'top': 2"

TEST(sight_passes_glass_and_no_opaque_sheet_or_solid)
{
    const char *const objects[] = {SHEET, "'box': {'min': [-0.5, -2, 0], 'max': [0.5, 2, 2]}"};
    for (size_t i = 0; i < 4; i++) {
        clv_level *level =
            open_with(shed_with(objects[i / 2], i % 2 ? "glass" : "plain"), CLV_VISIBILITY_FULL, 1);
        assert_int_equal(may_see(level, HERE, THERE), i % 2);
        assert_true(may_see(level, HERE, HERE) && may_see(level, (clv_vec3){0, 0, -0.5}, THERE));
        clv_level_destroy(level);
    }
}

TEST(sight_passes_a_doom_door_that_is_shut)
{
    clv_level *level = open_with(freedoom_path(2), CLV_VISIBILITY_FAST, 0);
    const clv_cells *cells = level->cells;
    const machine_set *machinery = &level->scene->source->machinery;
    size_t doors = 0;
    for (size_t i = 0; i < cells->portals.count; i++) {
        const uint32_t *ends = cells->portals.items[i].cell;
        for (size_t k = 0; k < machinery->machines.count; k++) {
            if (machinery->machines.items[k].kind == MACHINE_CEILING &&
                machinery->machines.items[k].index == cells->sectors.items[ends[BACK]] &&
                cells->cells.items[ends[BACK]].contents == CLV_CONTENTS_SOLID &&
                cells->cells.items[ends[FRONT]].contents == CLV_CONTENTS_EMPTY) {
                assert_true(clv_cells_may_see(cells, ends[FRONT], ends[BACK]));
                doors++;
            }
        }
    }
    assert_true(doors > 0);
    clv_level_destroy(level);
}

TEST(a_compiled_level_keeps_its_pvs_and_a_query_lists_it)
{
    const char *path = shed_with(SHEET, "plain"), *query = "visible -2 0 1\n";
    succeeded(run_cleave("compile", path, "-o", "shed.clv", "--vis=full"));
    clv_level *level = open_with(scratch_path("shed.clv"), CLV_VISIBILITY_NONE, 1);
    assert_true(clv_cells_has_visibility(level->cells) && !may_see(level, HERE, THERE));
    json_t *cells = json_object_get(
        json_of(run_program(query, (const char *[]){"query", "shed.clv", NULL})), "cells");
    assert_int_equal(json_array_size(cells), 1);
    assert_int_equal(json_integer_value(json_array_get(cells, 0)),
                     clv_cells_locate(level->cells, HERE).cell);
    clv_level_destroy(level);

    level = open_with(path, CLV_VISIBILITY_NONE, 1);
    assert_true(!clv_cells_has_visibility(level->cells) && may_see(level, HERE, THERE));
    clv_level_destroy(level);
    assert_contains(run_program(query, (const char *[]){"query", path, NULL}).out,
                    "add --vis full");
    succeeded(run_program(query, (const char *[]){"query", path, "--vis=fast", NULL}));
    assert_int_equal(
        run_cleave("compile", path, "-o", "shed.clv", "--vis=full", "--chunk-size=2").status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_trace_joins_cells_that_a_quake_map_keeps_apart),
        cmocka_unit_test(no_trace_joins_cells_that_a_doom_map_keeps_apart),
        cmocka_unit_test(curved_glass_in_a_level_leaves_the_rest_divided),
        cmocka_unit_test(sight_passes_glass_and_no_opaque_sheet_or_solid),
        cmocka_unit_test(sight_passes_a_doom_door_that_is_shut),
        cmocka_unit_test(a_compiled_level_keeps_its_pvs_and_a_query_lists_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
