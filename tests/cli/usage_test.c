// Exit statuses and messages.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>

#define TRIANGLE scratch_text("triangle.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")

static void assert_refused(outcome run, int status, const char *cause)
{
    assert_contains(run.err, cause);
    assert_int_equal(run.status, status);
    assert_string_equal(run.out, "");
}

static void assert_one_line(const char *text)
{
    require(strchr(text, '\n') == text + strlen(text) - 1, "not one line: %s", text);
}

TEST(help_and_version_go_to_stdout)
{
    outcome help = succeeded(run_cleave("--help"));
    assert_contains(help.out, "cleave render");
    assert_string_equal(help.err, "");
    assert_string_equal(succeeded(run_cleave("render", "-h")).out, help.out);
    assert_true(g_regex_match_simple("^cleave \\d+\\.\\d+\\.\\d+\n$",
                                     succeeded(run_cleave("--version")).out, 0, 0));
}

TEST(the_manual_has_every_command_and_option_of_the_help)
{
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents(source_path("docs/commands.md"), &manual, NULL, NULL));
    g_autoptr(GRegex) entry =
        g_regex_new("^  (--[a-z-]+|cleave [a-z]+)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    assert_true(g_regex_match(entry, run_cleave("--help").out, 0, &match));
    do {
        g_autofree char *name = g_match_info_fetch(match, 1);
        require(strstr(manual, name), "docs/commands.md lacks %s", name);
    } while (g_match_info_next(match, NULL));
}

TEST(wrong_usage_is_status_2)
{
    assert_refused(run_cleave("info"), 2, "usage: cleave info");
    assert_refused(run_cleave("info", TRIANGLE, TRIANGLE), 2, "usage: cleave info");
    assert_refused(run_cleave("rendr", TRIANGLE), 2, "'rendr' is not a command");
    assert_refused(run_cleave("render", TRIANGLE), 2, "-o OUT.png");
    assert_refused(run_cleave("render", TRIANGLE, "-o"), 2, "-o needs a value");
    assert_refused(run_cleave("render", TRIANGLE, "-o", "out.jpg"), 2, ".png");
    assert_refused(run_cleave("info", TRIANGLE, "-o", "out.png"), 2, "takes no -o");
    assert_refused(run_cleave("info", TRIANGLE, "--colour"), 2, "unknown option --colour");
    assert_refused(run_cleave("info", TRIANGLE, "--js"), 2, "unknown option --js");
    assert_refused(run_cleave(TRIANGLE, "--eye", "1,2,3", "--target", "1,2,3"), 2, "same point");
}

TEST(a_bad_value_names_its_option_and_itself)
{
    const char *cases[][2] = {
        {"--mode", "fast"},         {"--splitter", "best"},  {"--effort", "3"},
        {"--threads", "0"},         {"--threads", "1.5"},    {"--max-fragments", "-1"},
        {"--size", "640"},          {"--size", "0x10"},      {"--size", "99999x10"},
        {"--eye", "1,2"},           {"--eye", "1,2,3,4"},    {"--eye", "1,nan,3"},
        {"--target", "1,,3"},       {"--target", "inf,0,0"}, {"--up", "0,0,0"},
        {"--fov", "180"},           {"--fov", "60deg"},      {"--opacity", "0,5"},
        {"--opacity", "1.1"},       {"--samples", "0"},      {"--background", "fff"},
        {"--background", "gggggg"}, {"--view", ""},          {"--body", "2"},
        {"--body", "size=2"},       {"--body", "step=0"},    {"--body", "slope=90"},
        {"--body", "height=1,8"},   {"--body", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        outcome run = run_cleave("render", TRIANGLE, "-o", "bad.png", cases[i][0], cases[i][1]);
        g_autofree char *quoted = g_strdup_printf("'%s'", cases[i][1]);
        assert_refused(run, 2, cases[i][0]);
        assert_contains(run.err, quoted);
    }
    assert_false(g_file_test(scratch_path("bad.png"), G_FILE_TEST_EXISTS));
}

TEST(options_go_anywhere_and_two_dashes_end_them)
{
    scratch_text("-odd.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    json_t *result = json_of(run_cleave("--json", "--threads=1", "info", "--", "-odd.obj"));
    assert_int_equal(number_in(result, "polygons"), 1);
}

TEST(an_unusable_file_is_one_message_and_status_1)
{
    scratch_text("broken.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n");
    scratch_text("broken.level.json", "{\"cleave\": 1,\n \"objects\": [}\n");
    scratch_text("empty.stl", "");
    scratch_text("notes.xyzzy", "hello\n");
    scratch_path("folder.obj/inside");
    const char *cases[][2] = {
        {"absent.obj", "absent.obj: "},
        {"broken.obj", "broken.obj: line 4"},
        {"broken.level.json", "broken.level.json: line 2"},
        {"empty.stl", "empty.stl: "},
        {"notes.xyzzy", "notes.xyzzy: "},
        {"folder.obj", "folder.obj: "},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        outcome run = run_cleave("info", cases[i][0], "--json");
        assert_refused(run, 1, cases[i][1]);
        assert_one_line(run.err);
    }
}

TEST(a_failed_render_leaves_the_old_picture)
{
    const char *path = scratch_text("old.png", "precious");
    assert_refused(run_cleave("render", "absent.obj", "-o", path), 1, "absent.obj");
    g_autofree char *contents = NULL;
    assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    assert_string_equal(contents, "precious");
    assert_refused(run_cleave("render", TRIANGLE, "-o", "nowhere/out.png", "--size", "8x8"), 1,
                   "nowhere/out.png");
}

TEST(without_a_display_the_window_points_to_render)
{
    assert_refused(run_cleave(TRIANGLE), 1, "cleave render");
}

TEST(the_fragment_budget_refuses_and_offers_the_z_buffer)
{
    const char *showcase = source_path("data/showcase.level.json");
    outcome run = run_cleave("render", showcase, "-o", "out.png", "--max-fragments", "100");
    assert_refused(run, 1, "budget of 100 fragments");
    assert_contains(run.err, "--mode zbuffer");
    succeeded(run_cleave("render", showcase, "-o", "out.png", "--max-fragments", "100", "--mode",
                         "zbuffer", "--size", "32x32"));
}

TEST(control_characters_never_reach_the_terminal)
{
    outcome run = run_cleave("info", "a\x1b[2J\n%s%n\xff\xc2\x9b.obj");
    assert_refused(run, 1, "a\\x1b[2J\\x0a%s%n\xef\xbf\xbd\\x9b.obj");
    assert_one_line(run.err);
    assert_refused(run_cleave("--mode", "\x1b[31m"), 2, "'\\x1b[31m'");
    assert_refused(run_cleave("info", "größe.obj"), 1, "größe.obj");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_stdout),
        cmocka_unit_test(the_manual_has_every_command_and_option_of_the_help),
        cmocka_unit_test(wrong_usage_is_status_2),
        cmocka_unit_test(a_bad_value_names_its_option_and_itself),
        cmocka_unit_test(options_go_anywhere_and_two_dashes_end_them),
        cmocka_unit_test(an_unusable_file_is_one_message_and_status_1),
        cmocka_unit_test(a_failed_render_leaves_the_old_picture),
        cmocka_unit_test(without_a_display_the_window_points_to_render),
        cmocka_unit_test(the_fragment_budget_refuses_and_offers_the_z_buffer),
        cmocka_unit_test(control_characters_never_reach_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
