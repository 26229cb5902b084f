// Every command, option and JSON field in the manual of release 0.1.0 is still there. Other tests
// check what they do.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>

// The arguments are parted by spaces. One that starts with @ names one of the release's files.
static outcome run_with_input(const char *input, const char *line)
{
    g_autofree char *folder = g_strconcat(source_path("tests/release/files"), "/", NULL);
    g_auto(GStrv) arguments = g_strsplit(line, " ", 0);
    for (char **argument = arguments; *argument; argument++) {
        if (**argument == '@') {
            g_autofree char *marked = *argument;
            *argument = g_strconcat(folder, marked + 1, NULL);
        }
    }
    return run_program(input, (const char *const *)arguments);
}

static outcome run_line(const char *line)
{
    outcome run = run_with_input(NULL, line);
    require(run.status == 0, "cleave %s: exit status %d: %s", line, run.status, run.err);
    return run;
}

// Runs the command once with each of the choices, which are parted by |.
static void assert_accepts(const char *command, const char *choices)
{
    g_auto(GStrv) each = g_strsplit(choices, "|", 0);
    for (char **choice = each; *choice; choice++) {
        g_autofree char *line = g_strconcat(command, " ", *choice, NULL);
        run_line(line);
    }
}

// The fields are parted by spaces. Each is a path such as leak.path or faults.0.line.
static void assert_fields(outcome run, const char *fields)
{
    json_t *result = json_of((outcome){.out = run.out, .err = run.err});
    g_auto(GStrv) paths = g_strsplit(fields, " ", 0);
    for (char **path = paths; *path; path++) {
        g_auto(GStrv) keys = g_strsplit(*path, ".", 0);
        json_t *value = result;
        for (char **key = keys; *key; key++) {
            value =
                strcmp(*key, "0") == 0 ? json_array_get(value, 0) : json_object_get(value, *key);
        }
        require(value, "%s is not in %s", *path, run.out);
    }
}

TEST(each_command_writes_its_file)
{
    const char *commands[][2] = {
        {"render @steps.obj --size 32x32 -o", "out.png"},
        {"render @steps.obj --output", "out.svg"},
        {"compile @steps.obj -o", "out.clv"},
        {"export @steps.obj -o", "out.glb"},
        {"export @steps.obj --scale 2 -o", "out.obj"},
        {"export @steps.obj --solids -o", "solids.obj"},
        {"export @room.map --cells -o", "cells.glb"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        assert_accepts(commands[i][0], commands[i][1]);
        require(g_file_test(scratch_path(commands[i][1]), G_FILE_TEST_EXISTS), "no %s",
                commands[i][1]);
    }
    assert_contains(run_line("--help").out, "render");
    assert_contains(run_line("--version").out, "cleave");
}

TEST(the_maps_of_an_archive_are_listed_and_chosen)
{
    assert_string_equal(run_line("list @maps.pk3").out, "leaky\nroom\n");
    run_line("check @maps.pk3 --map room");
}

TEST(exit_statuses_keep_their_meanings)
{
    assert_int_equal(run_with_input(NULL, "info absent.obj").status, 1);
    assert_int_equal(run_with_input(NULL, "info @steps.obj --no-such-option").status, 2);
    outcome unanswered = run_with_input("locate 0\n", "query @steps.obj");
    assert_int_equal(unanswered.status, 1);
    assert_fields(unanswered, "error");
}

TEST(the_options_for_reading_and_compiling_are_accepted)
{
    assert_accepts("info @room.map",
                   "--data @textures --data @maps.pk3|--threads=1|--max-fragments 999");
    assert_accepts("info @steps.obj --splitter", "tuned|first|largest|balanced|fewest-splits");
    assert_accepts("info @steps.obj --effort", "fast|normal|best");
    run_line("info --memory 100 -- @world.level.json");
    run_line("info @hill.asc --height-scale 2 --tile-size 3 --light-range 4");
    assert_accepts("info @blob.raw --raw-size 6x3 --byte-order", "little|big");
    assert_accepts("info @dusk.png --encoding", "grey|terrarium|terrain-rgb");
}

// Most of these draw to SVG, which is quick because it starts no driver.
TEST(the_options_for_drawing_are_accepted)
{
    assert_accepts("render @steps.obj -o out.png --size 16x16 --samples 1 --mode",
                   "hybrid --outlines|bsp --no-cull|zbuffer --no-occlusion|none|peel");
    assert_accepts("render @steps.obj -o out.svg --eye -3,1,2 --target 0,0,0 --up 0,0,1 --view",
                   "perspective --fov 50|parallel");
    assert_accepts("render @steps.obj -o out.svg",
                   "--view top|--background 102030 --time 1 --opacity 0.5 --unlit");
    assert_accepts("render @hill.asc -o out.svg --view oblique --scroll 1,1 --zoom 9 --lift 1 "
                   "--terrain-light",
                   "both|primary|secondary|neither");
}

// With no display, a window that is asked for rightly fails with status 1 and not 2.
TEST(the_options_for_the_window_are_accepted)
{
    outcome run = run_with_input(NULL, "@walking.level.json --walk --body height=2,width=1,eye=1.5,"
                                       "step=0.5,slope=40,speed=3,jump=1,gravity=9");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "no display");
}

// files_test.c compares the other fields of `info`, and those of the queries for collision.
TEST(reports_keep_their_fields)
{
    assert_fields(run_line("info @steps.obj --json"), "seconds.read seconds.compile seconds.cells");
    assert_fields(run_line("render @steps.obj --json -o out.png --size 16x16"),
                  "fragments_drawn draw_calls renderer");
    assert_fields(run_line("compile @steps.obj --json -o out.clv"), "bytes");

    outcome leak = run_with_input(NULL, "check @leaky.map --json -o leak.pts");
    assert_int_equal(leak.status, 1);
    assert_true(g_file_test(scratch_path("leak.pts"), G_FILE_TEST_EXISTS));
    assert_fields(leak,
                  "ok faults leak.entity.name leak.entity.line leak.entity.position leak.path "
                  "leak.hole.area leak.hole.lines leak.hole.centre leak.hole.bounds");
    scratch_text("flat.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\nf 1 2 4\n");
    assert_fields(run_with_input(NULL, "check flat.obj --json"),
                  "faults.0.message faults.0.line faults.0.position");
}

TEST(queries_keep_their_fields)
{
    const char *queries[][2] = {
        {"order 5 5 5\n", "fragments.0.polygon fragments.0.centre"},
        {"box 0 0 0 1 1 1\n", "cells.0"},
        {"frustum 5 5 5 0 0 0 60 1\n", "cells.0"},
        {"cell 0\n", "contents volume centre planes faces portals"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        assert_fields(succeeded(run_with_input(queries[i][0], "query @steps.obj")), queries[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_command_writes_its_file),
        cmocka_unit_test(the_maps_of_an_archive_are_listed_and_chosen),
        cmocka_unit_test(exit_statuses_keep_their_meanings),
        cmocka_unit_test(the_options_for_reading_and_compiling_are_accepted),
        cmocka_unit_test(the_options_for_drawing_are_accepted),
        cmocka_unit_test(the_options_for_the_window_are_accepted),
        cmocka_unit_test(reports_keep_their_fields),
        cmocka_unit_test(queries_keep_their_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
