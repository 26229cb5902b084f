// The window on Wayland. Debian 12's two builds of GLFW cannot be installed together, so the test
// under Weston runs only if CLEAVE_WAYLAND_GLFW names a folder with libglfw3-wayland's library.
#include "support/display.h"
#include "viewer/desktop.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static GPid children[2];

// Its stdout and stderr go to the file.
static GPid start_logged(const char *const *command, const char *log_name)
{
    int log = open(scratch_text(log_name, ""), O_WRONLY | O_CLOEXEC);
    GPid process = 0;
    assert_true(g_spawn_async_with_fds(scratch_path("."), (char **)command, NULL,
                                       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                       die_with_parent, NULL, &process, -1, log, log, NULL));
    close(log);
    return process;
}

static int end_children(G_GNUC_UNUSED void **state)
{
    for (size_t i = G_N_ELEMENTS(children); i-- > 0; children[i] = 0) {
        if (children[i]) {
            kill(children[i], SIGTERM);
            waitpid(children[i], NULL, 0);
        }
    }
    return 0;
}

static size_t times_logged(const char *text)
{
    g_autofree char *log = NULL;
    assert_true(g_file_get_contents(scratch_path("cleave.log"), &log, NULL, NULL));
    size_t count = 0;
    for (const char *at = log; (at = strstr(at, text)); at++) {
        count++;
    }
    return count;
}

static bool sends_no_frame_for_a_second(void)
{
    size_t before = times_logged(".attach(");
    g_usleep(G_USEC_PER_SEC);
    return times_logged(".attach(") == before;
}

static const char *save_turning_box(const char *more)
{
    g_autofree char *text = g_strdup_printf(
        "{%s 'objects': [{'box': {'min': [0, 0, 0], 'max': [1, 1, 1]}, 'turn': {'seconds': 2}}]}",
        more);
    return scratch_quoted("box.level.json", text);
}

// Weston turns its screen off when it has been idle, and then asks no window for frames.
TEST(a_hidden_window_stops_drawing_and_still_reloads)
{
    g_setenv("XDG_RUNTIME_DIR", scratch_path("."), true);
    g_setenv("WAYLAND_DISPLAY", "weston", true);
    children[0] =
        start_logged((const char *[]){"weston", "--backend=headless-backend.so", "--socket=weston",
                                      "--no-config", "--use-pixman", "--idle-time=4", NULL},
                     "weston.log");
    wait_until(g_file_test(scratch_path("weston"), G_FILE_TEST_EXISTS));
    g_autofree char *libraries =
        g_strconcat("LD_LIBRARY_PATH=", g_getenv("CLEAVE_WAYLAND_GLFW"), NULL);
    children[1] = start_logged((const char *[]){"env", libraries, "WAYLAND_DEBUG=client",
                                                "LIBGL_ALWAYS_SOFTWARE=1", program_path(),
                                                save_turning_box(""), "--size", "160x120", NULL},
                               "cleave.log");
    wait_until(times_logged(".attach(") > 20);
    wait_until(sends_no_frame_for_a_second());
    save_turning_box("'surprise': 1,");
    wait_until(times_logged("unknown key \"surprise\"") > 0);
}

TEST(a_glfw_for_x11_alone_names_the_remedy_on_wayland)
{
    g_autofree char *socket = g_strconcat("WAYLAND_DISPLAY=", scratch_path("absent"), NULL);
    int status = 0;
    waitpid(start_logged((const char *[]){"env", socket, program_path(), NULL}, "cleave.log"),
            &status, 0);
    assert_int_equal(WEXITSTATUS(status), 1);
    assert_int_equal(times_logged("no display for a window"), 1);
    // A GLFW that has Wayland fails on the socket instead.
    assert_int_equal(times_logged("install libglfw3-wayland"), times_logged("(X11:"));
}

int main(void)
{
    const struct CMUnitTest always[] = {
        cmocka_unit_test(a_glfw_for_x11_alone_names_the_remedy_on_wayland),
    };
    const struct CMUnitTest under_weston[] = {
        cmocka_unit_test_teardown(a_hidden_window_stops_drawing_and_still_reloads, end_children),
    };
    g_unsetenv("DISPLAY");
    return g_getenv("CLEAVE_WAYLAND_GLFW") ? cmocka_run_group_tests(under_weston, NULL, NULL)
                                           : cmocka_run_group_tests(always, NULL, NULL);
}
