// No failure or interrupt damages an existing file, or leaves another behind.
#include "base/array.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"

#include <signal.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_is_alone_and_unchanged(const char *path)
{
    assert_same_bytes(path, scratch_text("expected", "precious"));
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        require(g_str_has_suffix(path, name), "%s is left behind", name);
    }
}

// A limit on the size of files fails a write as a full disk does.
TEST(a_write_that_fails_leaves_the_old_file)
{
    const char *jobs[][4] = {{"compile", "a/out.clv", "room.map"},
                             {"export", "b/out.glb", "room.map"},
                             {"export", "c/out.obj", "steps.obj", "--solids"},
                             {"render", "d/out.svg", "room.map"},
                             {"check", "e/out.pts", "leaky.map"}};
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const char *path = scratch_text(jobs[i][1], "precious");
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){20, usual.rlim_max}), 0);
        outcome run = run_cleave(jobs[i][0], sample_path(jobs[i][2]), "-o", path, jobs[i][3]);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        assert_int_equal(run.status, 1);
        assert_contains(run.err, "cannot be written: File too large");
        assert_is_alone_and_unchanged(path);
    }
}

TEST(a_compile_that_is_interrupted_leaves_the_old_file)
{
    // A terrain has little to compile, and much to write.
    size_t size = 2 * (size_t)4096 * 4096;
    g_autofree char *flat = g_malloc0(size);
    const char *path = scratch_text("f/out.clv", "precious");
    const char *command[] = {program_path(), "compile", scratch_bytes("flat.r16", flat, size),
                             "-o",           path,      NULL};
    int watch = inotify_init1(IN_CLOEXEC);
    assert_true(inotify_add_watch(watch, scratch_path("f"), IN_MODIFY) >= 0);
    GPid child;
    assert_true(g_spawn_async(NULL, (char **)command, NULL,
                              G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                              &child, NULL));
    assert_int_equal(g_poll(&(GPollFD){watch, G_IO_IN, 0}, 1, 200000), 1);
    int status = 0;
    assert_true(kill(child, SIGTERM) == 0 && waitpid(child, &status, 0) == child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    assert_is_alone_and_unchanged(path);
    close(watch);
}

TEST(the_input_is_never_written_over)
{
    const char *path = scratch_text("g/model.obj", "precious");
    outcome run = run_cleave("export", path, "--solids", "-o", "./g/../g/model.obj");
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "is the input");
    assert_is_alone_and_unchanged(path);
}

TEST(a_missing_folder_is_named)
{
    outcome run = run_cleave("compile", sample_path("steps.obj"), "-o", "absent/out.clv");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "absent/out.clv: cannot be written: No such file or directory");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_that_fails_leaves_the_old_file),
        cmocka_unit_test(a_compile_that_is_interrupted_leaves_the_old_file),
        cmocka_unit_test(the_input_is_never_written_over),
        cmocka_unit_test(a_missing_folder_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
