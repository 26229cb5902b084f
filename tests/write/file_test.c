// No failure or interrupt damages an existing file, or leaves another behind.
#include "base/array.h"
#include "formats/common/files.h"
#include "formats/common/output_file.h"
#include "platform/interrupts.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"

#include <signal.h>
#include <sys/inotify.h>
#include <sys/resource.h>
#include <sys/stat.h>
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

static unsigned count_files(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(scratch_path(folder), 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(listing)) {
        count++;
    }
    return count;
}

static void assert_holds(const char *name, const char *text)
{
    assert_same_bytes(scratch_path(name), scratch_text("expected", text));
}

// The MTL file fits within the limit, and the OBJ file does not.
TEST(an_export_that_fails_leaves_all_its_old_files)
{
    const char *path = scratch_text("h/out.obj", "old model");
    scratch_text("h/out.mtl", "old materials");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}), 0);
    outcome run = run_cleave("export", source_path("data/links.obj"), "-o", path);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_contains(run.err, "out.obj: cannot be written: File too large");
    assert_holds("h/out.obj", "old model");
    assert_holds("h/out.mtl", "old materials");
    assert_int_equal(count_files("h"), 2);

    succeeded(run_cleave("export", source_path("data/links.obj"), "-o", path));
    g_autoptr(GBytes) materials = bytes_of_file(scratch_path("h/out.mtl"));
    assert_memory_equal(g_bytes_get_data(materials, NULL), "newmtl", 6);
    assert_int_equal(count_files("h"), 2);
}

// A folder takes one file's name after that was checked, so that its renaming fails.
TEST(a_set_is_put_back_whichever_renaming_fails)
{
    const char *names[] = {"i/first", "i/old", "i/new", "i/last"};
    scratch_text("i/old", "precious");
    for (size_t blocked = 0; blocked < COUNT_OF(names); blocked += blocked == 0 ? 2 : 1) {
        output_set set = {0};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            require_ok(output_set_add(&set, scratch_path(names[i]), "new", 3, &error));
        }
        assert_int_equal(mkdir(scratch_path(names[blocked]), 0700), 0);
        clv_error error;
        assert_false(output_set_close(&set, true, &error));
        assert_contains(error.message, names[blocked]);
        assert_int_equal(rmdir(scratch_path(names[blocked])), 0);
        assert_is_alone_and_unchanged(scratch_path("i/old"));
    }
}

// The signal that ends a copy of this process, which calls `work`, or else 0.
static int signal_that_ends(void (*work)(int number), int number)
{
    pid_t child = fork();
    if (child == 0) {
        signal(number, SIG_DFL);
        work(number);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void interrupt_a_set(int number)
{
    output_set set = {0};
    if (output_set_add(&set, scratch_path("j/old"), "new", 3, NULL) &&
        output_set_add(&set, scratch_path("j/other"), "new", 3, NULL)) {
        raise(number);
    }
}

static void interrupt_while_held(int number)
{
    interrupts_hold();
    raise(number);
    scratch_text("went on", "yes");
    interrupts_release();
}

static void interrupt_under_nohup(int number)
{
    signal(number, SIG_IGN);
    interrupt_while_held(number);
}

TEST(a_signal_removes_every_temporary_file_and_waits_for_renaming)
{
    const char *path = scratch_text("j/old", "precious");
    const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        assert_int_equal(signal_that_ends(interrupt_a_set, numbers[i]), numbers[i]);
        assert_is_alone_and_unchanged(path);
    }
    assert_int_equal(signal_that_ends(interrupt_while_held, SIGINT), SIGINT);
    assert_holds("went on", "yes");
    assert_int_equal(signal_that_ends(interrupt_under_nohup, SIGHUP), 0);
}

static unsigned mode_of(const char *path)
{
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return facts.st_mode & ACCESSPERMS;
}

TEST(an_old_file_keeps_its_mode_and_a_new_one_follows_the_umask)
{
    mode_t usual = umask(027);
    const char *path = scratch_path("k/out.svg");
    succeeded(run_cleave("render", sample_path("steps.obj"), "-o", path));
    assert_int_equal(mode_of(path), 0640);
    const unsigned modes[] = {0600, 0666, 0444, 0755};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assert_int_equal(chmod(path, modes[i]), 0);
        succeeded(run_cleave("render", sample_path("steps.obj"), "-o", path));
        assert_int_equal(mode_of(path), modes[i]);
    }
    umask(usual);
}

TEST(symbolic_links_are_written_through)
{
    const char *path = scratch_path("l/out");
    assert_int_equal(symlink("../m/next", path), 0);
    assert_int_equal(symlink(scratch_path("n/real"), scratch_path("m/next")), 0);
    const char *texts[] = {"made", "over"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        require_ok(write_file(path, texts[i], 4, &error));
        assert_holds("n/real", texts[i]);
    }
    require_ok(output_remove(path, &error));
    assert_true(g_file_test(path, G_FILE_TEST_IS_SYMLINK));
    assert_int_equal(count_files("l") + count_files("m"), 2);
    assert_int_equal(count_files("n"), 0);
}

TEST(what_is_no_plain_file_is_refused_and_stays)
{
    assert_int_equal(mkfifo(scratch_path("o/pipe.obj"), 0600), 0);
    assert_int_equal(symlink("pipe.obj", scratch_path("o/link.obj")), 0);
    assert_int_equal(mkdir(scratch_path("o/folder.mtl"), 0700), 0);
    assert_int_equal(symlink("loop.obj", scratch_path("o/loop.obj")), 0);
    assert_int_equal(symlink("../o/both.obj", scratch_path("o/both.mtl")), 0);
    const char *cases[][2] = {{"o/link.obj", "it is a pipe or device"},
                              {"o/folder.obj", "folder.mtl: cannot be written: it is a folder"},
                              {"o/loop.obj", "symbolic links"},
                              {"o/both.obj", "one file with o/both.mtl"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome run = run_cleave("export", sample_path("steps.obj"), "-o", cases[i][0]);
        assert_int_equal(run.status, 1);
        assert_contains(run.err, cases[i][1]);
        assert_int_equal(count_files("o"), 5);
    }
}

TEST(an_update_may_replace_its_own_file_and_no_other)
{
    const char *path = scratch_text("p/map", "old"), *other = scratch_text("p/art", "old");
    assert_true(file_check(path, NULL) && file_check(other, NULL));
    assert_false(write_file(path, "new", 3, NULL));
    output_allow_update(path);
    assert_false(write_file(other, "new", 3, NULL) || output_remove(other, NULL));
    require_ok(write_file(path, "new", 3, &error));
    assert_holds("p/map", "new");
    assert_holds("p/art", "old");
}

TEST(a_level_that_is_sealed_again_loses_its_pointfile)
{
    const char *path = scratch_path("q/leak.pts");
    assert_int_equal(run_cleave("check", sample_path("leaky.map"), "-o", path).status, 1);
    assert_int_equal(count_files("q"), 1);
    for (int run = 0; run < 2; run++) {
        succeeded(run_cleave("check", sample_path("room.map"), "-o", path));
        assert_int_equal(count_files("q"), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_that_fails_leaves_the_old_file),
        cmocka_unit_test(a_compile_that_is_interrupted_leaves_the_old_file),
        cmocka_unit_test(the_input_is_never_written_over),
        cmocka_unit_test(a_missing_folder_is_named),
        cmocka_unit_test(an_export_that_fails_leaves_all_its_old_files),
        cmocka_unit_test(a_set_is_put_back_whichever_renaming_fails),
        cmocka_unit_test(a_signal_removes_every_temporary_file_and_waits_for_renaming),
        cmocka_unit_test(an_old_file_keeps_its_mode_and_a_new_one_follows_the_umask),
        cmocka_unit_test(symbolic_links_are_written_through),
        cmocka_unit_test(what_is_no_plain_file_is_refused_and_stays),
        cmocka_unit_test(an_update_may_replace_its_own_file_and_no_other),
        cmocka_unit_test(a_level_that_is_sealed_again_loses_its_pointfile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
