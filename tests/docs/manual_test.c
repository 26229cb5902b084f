// The manual's examples work as they are printed, and its links lead somewhere.
//
// The examples run in order, in a scratch folder that stands in for the root of a built checkout.
// Each JSON block is a whole level file, and is saved there as example.level.json.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>
#include <unistd.h>

#define EXAMPLE_LEVEL "example.level.json"

// An indented line that starts the program, perhaps at the end of a pipe.
#define COMMAND "^    ((?:.*\\| )?build/cleave .*)$"
#define JSON_BLOCK "^```json\\n((?s:.*?))^```"

static char *contents_of(const char *path)
{
    char *text = NULL;
    require(g_file_get_contents(path, &text, NULL, NULL), "%s cannot be read", path);
    return text;
}

// The paths of the README and of every page in docs/.
static GStrv list_pages(void)
{
    g_autoptr(GStrvBuilder) pages = g_strv_builder_new();
    g_strv_builder_add(pages, source_path("README.md"));
    g_autoptr(GDir) folder = g_dir_open(source_path("docs"), 0, NULL);
    require(folder, "docs/ cannot be read");
    for (const char *name; (name = g_dir_read_name(folder));) {
        if (g_str_has_suffix(name, ".md")) {
            g_autofree char *path = g_build_filename(source_path("docs"), name, NULL);
            g_strv_builder_add(pages, path);
        }
    }
    return g_strv_builder_end(pages);
}

// What each match captured. Alternatives may share a group through (?|...).
static GStrv find_all(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *group = g_match_info_fetch(match, 1);
        g_strv_builder_add(found, group);
    }
    return g_strv_builder_end(found);
}

static void require_clean_level(const char *page, const char *path)
{
    outcome run = run_cleave("info", path);
    require(run.status == 0 && !run.err[0], "%s: %s", page, run.err);
}

// False for a command on a game or a download of the reader's own, which lies outside the checkout.
// A command that would open a window only has its file read and compiled.
static bool try_command(const char *page, const char *command)
{
    if (g_regex_match_simple(" (~|/usr)/", command, 0, 0)) {
        return false;
    }
    g_auto(GStrv) shown = find_all("cleave (\\S+\\.\\S+)", command);
    if (shown[0]) {
        require_clean_level(page, shown[0]);
    } else {
        run_tool("env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "sh", "-c",
                 "sh -c \"$0\" 2>stderr || echo \"exit status $?\" >>stderr", command);
        g_autofree char *complaints = contents_of(scratch_path("stderr"));
        require(!complaints[0], "%s: %s: %s", page, command, complaints);
    }
    return true;
}

TEST(every_example_runs_without_an_error_or_a_warning)
{
    assert_int_equal(symlink(source_path("data"), scratch_path("data")), 0);
    assert_int_equal(symlink(program_path(), scratch_path("build/cleave")), 0);
    size_t levels = 0, commands = 0;
    g_auto(GStrv) pages = list_pages();
    for (char **page = pages; *page; page++) {
        g_autofree char *text = contents_of(*page);
        g_auto(GStrv) examples = find_all("(?|" JSON_BLOCK "|" COMMAND ")", text);
        for (char **example = examples; *example; example++) {
            if (g_str_has_suffix(*example, "\n")) {
                require_clean_level(*page, scratch_text(EXAMPLE_LEVEL, *example));
                levels++;
            } else {
                commands += try_command(*page, *example);
            }
        }
    }
    // The patterns still find the examples.
    assert_true(levels >= 8);
    assert_true(commands >= 20);
}

// A heading's anchor is its text in lower case, with hyphens for spaces and no other punctuation.
static bool has_anchor(const char *path, const char *wanted)
{
    g_autofree char *text = contents_of(path);
    g_auto(GStrv) headings = find_all("^#+ (.*)$", text);
    for (char **heading = headings; *heading; heading++) {
        g_autoptr(GString) anchor = g_string_new(NULL);
        for (const char *at = *heading; *at; at++) {
            if (g_ascii_isalnum(*at) || strchr(" -_", *at)) {
                g_string_append_c(anchor, (char)(*at == ' ' ? '-' : g_ascii_tolower(*at)));
            }
        }
        if (strcmp(anchor->str, wanted) == 0) {
            return true;
        }
    }
    return false;
}

TEST(every_link_leads_to_a_file_and_a_heading)
{
    size_t count = 0;
    g_auto(GStrv) pages = list_pages();
    for (char **page = pages; *page; page++) {
        g_autofree char *text = contents_of(*page), *folder = g_path_get_dirname(*page);
        g_auto(GStrv) links = find_all("\\]\\(([^):]+)\\)", text);
        for (char **link = links; *link; link++, count++) {
            g_auto(GStrv) parts = g_strsplit(*link, "#", 2);
            g_autofree char *path =
                parts[0][0] ? g_build_filename(folder, parts[0], NULL) : g_strdup(*page);
            require(g_file_test(path, G_FILE_TEST_EXISTS) &&
                        (!parts[1] || has_anchor(path, parts[1])),
                    "%s: the link to %s leads nowhere", *page, *link);
        }
    }
    assert_true(count > g_strv_length(pages));
}

TEST(the_readme_lists_every_page)
{
    g_auto(GStrv) pages = list_pages();
    g_autofree char *readme = contents_of(pages[0]);
    for (char **page = pages + 1; *page; page++) {
        g_autofree char *name = g_path_get_basename(*page);
        g_autofree char *row = g_strdup_printf("](docs/%s) |", name);
        require(strstr(readme, row), "the README's table lacks %s", name);
    }
}

// The calls in a header, or in a row of the reference, joined by spaces.
static char *list_calls(const char *pattern, const char *text)
{
    g_auto(GStrv) calls = find_all(pattern, text);
    return g_strjoinv(" ", calls);
}

TEST(the_library_guide_matches_the_headers)
{
    g_autofree char *guide = contents_of(source_path("docs/library.md"));
    g_autoptr(GString) headers = g_string_new(NULL);
    g_autoptr(GDir) folder = g_dir_open(source_path("include/cleave"), 0, NULL);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(source_path("include/cleave"), name, NULL);
        g_autofree char *text = contents_of(path);
        g_autofree char *row = g_strdup_printf("^\\| `%s` \\|[^|]*\\|([^|]*)", name);
        g_auto(GStrv) cells = find_all(row, guide);
        g_autofree char *declared = list_calls("^\\w[\\w *]*\\b(clv_\\w+)\\(", text);
        g_autofree char *listed = list_calls("(clv_\\w+)", cells[0] ? cells[0] : "");
        assert_string_equal(listed, declared);
        g_string_append(headers, text);
    }
    g_auto(GStrv) known = find_all("(\\w+)", headers->str);
    g_auto(GStrv) used = find_all("\\b((?:clv|CLV)_\\w+)", guide);
    assert_true(g_strv_length(used) > 100);
    for (char **name = used; *name; name++) {
        require(g_strv_contains((const char **)known, *name), "no header has %s", *name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_example_runs_without_an_error_or_a_warning),
        cmocka_unit_test(every_link_leads_to_a_file_and_a_heading),
        cmocka_unit_test(the_readme_lists_every_page),
        cmocka_unit_test(the_library_guide_matches_the_headers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
