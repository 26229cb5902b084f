// What a long job tells on a terminal, and does not tell a pipe.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define WIPE "\r\x1b[K"

// The textbook rule takes far longer over it than any test waits.
static const char *slow_level(void)
{
    return scratch_text("slow.level.json",
                        "{\"cleave\": 1, \"objects\": [{\"knot\": {\"segments\": 700}}]}");
}

// All that the terminal gets. With `until`, the job is ended when that has been shown.
static char *on_terminal(const char *path, const char *until)
{
    int terminal;
    pid_t job = forkpty(&terminal, NULL, NULL, NULL);
    require(job >= 0, "no terminal");
    if (job == 0) {
        setenv("TERM", "xterm", true);
        execl(program_path(), "cleave", "info", path, "--splitter", "fewest-splits", NULL);
        _exit(127);
    }
    GString *seen = g_string_new(NULL);
    char buffer[256];
    for (ssize_t size; (size = read(terminal, buffer, sizeof buffer)) > 0;) {
        g_string_append_len(seen, buffer, size);
        if (until && strstr(seen->str, until)) {
            kill(job, SIGKILL);
        }
    }
    waitpid(job, NULL, 0);
    close(terminal);
    return g_string_free(seen, false);
}

TEST(a_long_job_shows_a_bar_that_keeps_time)
{
    g_autofree char *seen = on_terminal(slow_level(), "%, 1 s");
    require(g_regex_match_simple("\r\x1b\\[Kcompiling \\[[#.]{20}\\] \\d+%, 1 s", seen, 0, 0), "%s",
            seen);
    assert_null(strchr(seen, '\n'));
}

TEST(the_line_is_wiped_before_the_result_and_a_pipe_gets_none)
{
    const char *path = scratch_text(
        "medium.level.json", "{\"cleave\": 1, \"objects\": [{\"knot\": {\"segments\": 60}}]}");
    g_autofree char *seen = on_terminal(path, NULL);
    const char *last = g_strrstr(seen, WIPE);
    require(g_str_has_prefix(last ? last + strlen(WIPE) : seen, "format "), "%s", seen);
    assert_string_equal(succeeded(run_cleave("info", path, "--splitter", "fewest-splits")).err, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_job_shows_a_bar_that_keeps_time),
        cmocka_unit_test(the_line_is_wiped_before_the_result_and_a_pipe_gets_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
