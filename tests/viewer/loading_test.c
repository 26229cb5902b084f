// Opening, reloading and dropping files while the window runs.
#include "quake/maps.h"
#include "viewer/desktop.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

#define SMALL "--size 320x240 --samples 1"
#define CAMERA "--eye 1,-6,3 --target 0,0,0"

// The textbook rule tries every plane on every polygon, so its time goes with this squared.
static const char *knot(const char *name, int segments)
{
    g_autofree char *text = g_strdup_printf(
        "{\"cleave\": 1, \"materials\": {\"glass\": {\"color\": [0, 0.5, 1], \"opacity\": 0.5}},"
        " \"objects\": [{\"knot\": {\"segments\": %d}, \"material\": \"glass\"}]}",
        segments);
    return scratch_text(name, text);
}

static const char *box_level(int height)
{
    static char text[200];
    g_snprintf(
        text, sizeof text,
        "{\"cleave\": 1, \"objects\": [{\"box\": {\"min\": [-1, -1, 0], \"max\": [1, 1, %d]}}]}",
        height);
    return text;
}

static FILE *start_writing(const char *name, const char *text)
{
    FILE *file = fopen(scratch_path(name), "w");
    require(file && fputs(text, file) >= 0 && fflush(file) == 0, "cannot write %s", name);
    return file;
}

static void save_in_place(const char *name, const char *text)
{
    fclose(start_writing(name, text));
}

static void save_by_renaming(const char *name, const char *text)
{
    assert_int_equal(g_rename(scratch_text("next.tmp", text), scratch_path(name)), 0);
}

static void wait_for_picture(const char *options)
{
    png_picture expected = rendered(options);
    wait_until(wrong_pixels(screenshot(), expected) == 0);
}

static size_t pixels_of_color(uint8_t red, uint8_t green, uint8_t blue)
{
    png_picture seen = window_contents();
    size_t count = 0;
    for (int i = 0; i < seen.width * seen.height; i++) {
        count += memcmp(seen.pixels + 3 * i, (uint8_t[]){red, green, blue}, 3) == 0;
    }
    return count;
}

static bool shows_error(void)
{
    return title_has("error") && pixels_of_color(150, 0, 0) > 1000;
}

static bool shows_progress_bar(void)
{
    return pixels_of_color(80, 170, 255) + pixels_of_color(70, 70, 70) > 400;
}

TEST(keys_work_and_quit_while_the_tree_compiles)
{
    start_window(knot("slow.level.json", 700), SMALL " " CAMERA " --splitter fewest-splits");
    wait_for_picture("--mode zbuffer");
    wait_until(shows_progress_bar());
    xdotool("key x");
    wait_for_picture("--mode zbuffer --opacity 0.3");
    assert_true(title_has("slow.level.json - zbuffer - loading"));
    assert_null(strstr(close_window(), "Z-buffer mode instead"));
}

TEST(the_tree_takes_over_in_the_mode_that_was_chosen_meanwhile)
{
    start_window(knot("medium.level.json", 60), SMALL " --splitter fewest-splits --threads 1");
    xdotool("key 2");
    wait_until(title_has("bsp - Cleave"));
    assert_int_equal(wrong_pixels(screenshot(), rendered("--mode bsp")), 0);
    wait_until(!shows_progress_bar());
    close_window();
}

TEST(a_save_cancels_the_compiler)
{
    start_window(knot("cancel.level.json", 700), SMALL " " CAMERA " --splitter fewest-splits");
    wait_until(shows_progress_bar());
    save_in_place("cancel.level.json", box_level(1));
    wait_until(title_has("hybrid - Cleave"));
    wait_for_picture("");
    assert_null(strstr(close_window(), "Z-buffer mode instead"));
}

TEST(each_way_of_saving_reloads_and_keeps_the_camera)
{
    open_window(scratch_text("box.level.json", box_level(1)), SMALL);
    xdotool("key 2 mousedown 1 mousemove 140 90 mouseup 1");
    const char *view = printed_options();
    png_picture before = screenshot();

    save_in_place("box.level.json", box_level(2));
    wait_for_picture(view);
    assert_true(wrong_pixels(screenshot(), before) > 1000);
    save_by_renaming("box.level.json", box_level(3));
    wait_for_picture(view);

    // As Vim does.
    assert_int_equal(g_rename(scratch_path("box.level.json"), scratch_path("box.level.json~")), 0);
    save_in_place("box.level.json", box_level(1));
    wait_until(wrong_pixels(screenshot(), before) == 0);
    wait_until(is_asleep());
    close_window();
}

TEST(a_broken_save_leaves_the_last_level_under_its_error)
{
    open_window(scratch_text("broken.level.json", box_level(1)), SMALL " " CAMERA);
    png_picture good = screenshot();
    const char *faults[] = {"{\"cleave\": 1,\n \"objects\": [{\"box\": {", "", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        if (faults[i]) {
            save_in_place("broken.level.json", faults[i]);
        } else {
            g_remove(scratch_path("broken.level.json"));
        }
        wait_until(shows_error());
        assert_int_equal(wrong_pixels(screenshot(), good), 0);
        save_in_place("broken.level.json", box_level(1));
        wait_until(title_has("hybrid - Cleave") && pixels_of_color(150, 0, 0) == 0);
    }
    const char *messages = close_window();
    assert_contains(messages, "line 2");
    assert_contains(messages, "the file is empty");
    assert_contains(messages, "No such file");
}

#define ONE_FACE "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 1 2 3\n"

TEST(half_a_save_is_not_shown_even_if_it_could_be_read)
{
    open_window(scratch_text("half.obj", ONE_FACE "f 1 3 4\n"), SMALL);
    png_picture whole = screenshot();
    FILE *file = start_writing("half.obj", ONE_FACE);
    wait_until(is_asleep());
    assert_int_equal(wrong_pixels(screenshot(), whole), 0);
    fclose(file);
    wait_until(wrong_pixels(screenshot(), whole) > 1000);
    close_window();
}

TEST(files_that_it_includes_are_watched_wherever_they_are)
{
    scratch_text("parts/face.obj", "mtllib paint/face.mtl\nusemtl a\n" ONE_FACE);
    const char *real = scratch_text(
        "real/whole.level.json", "{\"cleave\": 1, \"objects\": [{\"file\": \"parts/face.obj\"}]}");
    assert_int_equal(symlink(real, scratch_path("link.level.json")), 0);
    open_window(scratch_path("link.level.json"), SMALL " " CAMERA " --unlit");

    // Neither it nor its folder was there.
    save_in_place("parts/paint/face.mtl", "newmtl a\nKd 1 0 0\n");
    wait_until(pixels_of_color(255, 0, 0) > 200);
    save_by_renaming("parts/paint/face.mtl", "newmtl a\nKd 0 1 0\n");
    wait_until(pixels_of_color(0, 255, 0) > 200);
    save_in_place("parts/face.obj", "f 1 2 3\n");
    wait_until(shows_error());
    save_in_place("parts/face.obj", ONE_FACE);
    wait_for_picture("");
    save_in_place("real/whole.level.json", box_level(1));
    wait_for_picture("");
    close_window();
}

TEST(a_dropped_file_opens_and_is_watched_and_a_bad_one_changes_nothing)
{
    open_window(scratch_text("first.level.json", box_level(1)), SMALL);
    png_picture first = screenshot();
    drop_file(scratch_text("notes.txt", "no level"));
    wait_until(strstr(window_messages(), "unknown extension .txt"));
    assert_int_equal(wrong_pixels(screenshot(), first), 0);

    const char *second = scratch_text("my caf\xc3\xa9.obj", ONE_FACE);
    drop_file(second);
    wait_until(title_has("my caf\xc3\xa9.obj - hybrid - Cleave"));
    succeeded(
        run_cleave("render", second, "-o", "second.png", "--size", "320x240", "--samples", "1"));
    assert_int_equal(wrong_pixels(screenshot(), load_png(scratch_path("second.png"))), 0);
    save_in_place("my caf\xc3\xa9.obj", "f 1 2 3\n");
    wait_until(shows_error());
    close_window();
}

TEST(the_printed_options_render_what_the_window_shows)
{
    static const char *const steps[] = {
        "mousedown 1 mousemove 130 110 mouseup 1 click 4 key x l",
        "key x l 3 o mousedown 1 mousemove 90 120 mouseup 1 click 4 click 4",
    };
    const char *far_out = scratch_text("survey.obj", "v 4500000 0 5300000\nv 4500001 0 5300000\n"
                                                     "v 4500001 1 5300001\nf 1 2 3\n");
    const char *files[] = {source_path("data/showcase.level.json"), far_out};
    const char *options[] = {SMALL " --time 1.5 --view top", SMALL};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        open_window(files[i], options[i]);
        for (size_t k = 0; k < G_N_ELEMENTS(steps); k++) {
            xdotool("%s", steps[k]);
            const char *view = printed_options();
            png_picture seen = screenshot();
            assert_int_equal(wrong_pixels(seen, rendered(view)), 0);
            assert_true(wrong_pixels(seen, rendered("")) > 1000);
        }
        close_window();
    }
}

static outcome run_on_display(const char *path, const char *environment)
{
    g_autofree char *line = g_strdup_printf("env %s %s %s", environment, program_path(), path);
    static char *err;
    int status = 0;
    g_free(err);
    need_desktop();
    require(g_spawn_command_line_sync(line, NULL, &err, &status, NULL), "cannot run %s", line);
    return (outcome){.status = status >> 8, .err = err};
}

TEST(a_first_file_that_cannot_be_read_ends_the_program)
{
    outcome run = run_on_display(scratch_text("bad.obj", "f 1 2 3\n"), "");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "bad.obj: line 1");
}

TEST(too_old_an_opengl_gets_a_remedy)
{
    outcome run =
        run_on_display(scratch_text("good.obj", ONE_FACE), "MESA_GL_VERSION_OVERRIDE=3.2");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "OpenGL 3.3");
    assert_contains(run.err, "LIBGL_ALWAYS_SOFTWARE=1");
}

static void save_lit_map(int x)
{
    g_autofree char *rest =
        g_strdup_printf(PLAYER "{\n\"classname\" \"light\"\n\"origin\" \"%d 0 64\"\n}\n", x);
    save_map(g_string_insert(map_of_room(ROOM, 0), 2, "\"_bounce\" \"1\"\n"), rest);
}

TEST(a_map_is_lit_and_follows_a_light_that_is_moved)
{
    save_lit_map(-100);
    open_window(scratch_path("own.map"), SMALL);
    png_picture before = screenshot_after("0");
    assert_int_equal(wrong_pixels(before, rendered("--light-alone")), 0);
    assert_contains(printed_options(), "--light-alone");
    save_lit_map(100);
    wait_for_picture("--light-alone");
    assert_true(wrong_pixels(before, screenshot()) > 10000);
    close_window();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(keys_work_and_quit_while_the_tree_compiles),
        window_test(the_tree_takes_over_in_the_mode_that_was_chosen_meanwhile),
        window_test(a_save_cancels_the_compiler),
        window_test(each_way_of_saving_reloads_and_keeps_the_camera),
        window_test(a_broken_save_leaves_the_last_level_under_its_error),
        window_test(half_a_save_is_not_shown_even_if_it_could_be_read),
        window_test(files_that_it_includes_are_watched_wherever_they_are),
        window_test(a_dropped_file_opens_and_is_watched_and_a_bad_one_changes_nothing),
        window_test(the_printed_options_render_what_the_window_shows),
        window_test(a_first_file_that_cannot_be_read_ends_the_program),
        window_test(too_old_an_opengl_gets_a_remedy),
        window_test(a_map_is_lit_and_follows_a_light_that_is_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
