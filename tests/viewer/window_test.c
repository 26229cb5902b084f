// What reaches the screen, and the window's life on a desktop.
#include "viewer/desktop.h"

#define SHOWCASE source_path("data/showcase.level.json")

// The camera looks away, so that the picture is white and all else in the window is a panel.
static void open_blank(const char *options)
{
    const char *level = "{\"cleave\": 1, \"camera\": {\"eye\": [0, 0, 5], \"target\": [0, 1, 9]},"
                        " \"objects\": [{\"box\": {\"min\": [0, 0, 0], \"max\": [1, 1, 1]}}]}";
    open_window(scratch_text("blank.level.json", level), options);
}

static bool is_white(png_picture picture, int x, int y)
{
    return picture.pixels[3 * (y * picture.width + x)] == 255;
}

// How many pixels of a column are covered by panels; -1 before the first frame.
static int covered_in_column(int x)
{
    png_picture seen = window_contents();
    int count = 0;
    for (int y = 0; y < seen.height; y++) {
        count += !is_white(seen, x, y);
    }
    return is_white(seen, 0, 0) ? count : -1;
}

static int status_width(void)
{
    png_picture seen = window_contents();
    int count = 0;
    for (int x = 0; x < seen.width; x++) {
        count += !is_white(seen, x, 10);
    }
    return is_white(seen, 0, 0) ? count : -1;
}

// Below the status panel.
static bool screen_shows(png_picture expected)
{
    png_picture seen = window_contents();
    int skipped = 100;
    seen.pixels += 3 * skipped * seen.width;
    seen.height -= skipped;
    expected.pixels += 3 * skipped * expected.width;
    expected.height -= skipped;
    return wrong_pixels(seen, expected) == 0;
}

TEST(the_picture_follows_the_size_of_the_window)
{
    open_window(SHOWCASE, "--time 0 --size 400x240");
    png_picture wide = rendered(""), tall = rendered("--size 381x403");
    wait_until(screen_shows(wide));
    resize_window(1, 1);
    assert_int_equal(screenshot().width, 1);
    resize_window(381, 403);
    wait_until(screen_shows(tall));
    close_window();
}

TEST(an_animated_level_plays_until_it_is_paused)
{
    open_window(SHOWCASE, "--time 0 --size 400x240");
    png_picture first = rendered("");
    wait_until(screen_shows(first));
    xdotool("key n");
    wait_until(!screen_shows(first));
    xdotool("key n");
    wait_until(is_asleep());
    close_window();
}

TEST(it_sleeps_when_idle_or_minimised_and_wakes_whole)
{
    open_window(SHOWCASE, "--time 0 --size 400x240");
    png_picture expected = rendered("");
    wait_until(screen_shows(expected));
    wait_until(is_asleep());

    xdotool("keydown w");
    wait_until(!screen_shows(expected));
    set_minimised(true);
    wait_until(is_asleep());
    xdotool("keyup w");
    set_minimised(false);
    xdotool("key Return");
    wait_until(screen_shows(expected));

    set_minimised(true);
    set_minimised(false);
    wait_until(screen_shows(expected));
    wait_until(is_asleep());
    close_window();
}

TEST(a_dense_screen_doubles_the_window_and_its_text)
{
    open_blank("--size 400x240 --background ffffff");
    // These columns are in the panel's margin, where no white letter goes uncounted.
    wait_until(covered_in_column(10) > 0);
    int status_height = covered_in_column(10);
    close_window();

    set_dots_per_inch(192);
    open_blank("--size 400x240 --background ffffff");
    wait_until(covered_in_column(20) > 0);
    assert_near(covered_in_column(20), 2 * status_height, 6);
    assert_int_equal(screenshot().width, 800);
    close_window();
}

TEST(help_comes_and_goes_and_fits_a_small_window)
{
    open_blank("--size 480x400 --background ffffff");
    wait_until(covered_in_column(360) == 0);
    xdotool("key h");
    wait_until(covered_in_column(360) > 150);
    png_picture seen = window_contents();
    assert_true(is_white(seen, 240, 399) && is_white(seen, 479, 200));
    xdotool("key F1");
    wait_until(covered_in_column(360) == 0);
    close_window();
}

TEST(the_status_says_when_culling_is_off)
{
    open_blank("--size 640x240 --background ffffff");
    wait_until(status_width() > 0);
    int plain = status_width();
    xdotool("key c");
    wait_until(status_width() > plain + 40);
    close_window();
}

// Its track is grey, and a panel over it would darken that.
static uint8_t slider_track(void)
{
    png_picture seen = window_contents();
    return seen.pixels[3 * ((seen.height - 15) * seen.width + 300)];
}

TEST(a_message_stands_above_a_slider)
{
    open_blank("--size 400x300 --background ffffff");
    xdotool("key k");
    wait_until(slider_track() > 100 && slider_track() < 200);
    uint8_t track = slider_track();
    int covered = covered_in_column(10);
    printed_options();
    wait_until(covered_in_column(10) > covered + 30);
    assert_int_equal(slider_track(), track);
    close_window();
}

TEST(past_the_fragment_budget_it_draws_without_a_tree)
{
    open_window(SHOWCASE, "--time 0 --size 400x240 --max-fragments 100");
    xdotool("key b 2 1 l");
    screenshot();
    xdotool("key l");
    assert_int_equal(wrong_pixels(screenshot(), rendered("--mode zbuffer")), 0);
    assert_true(title_has("zbuffer"));
    xdotool("key p");
    wait_until(title_has("peel"));
    const char *messages = close_window();
    assert_contains(messages, "budget of 100 fragments");
    assert_contains(messages, "Z-buffer mode");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(the_picture_follows_the_size_of_the_window),
        window_test(an_animated_level_plays_until_it_is_paused),
        window_test(it_sleeps_when_idle_or_minimised_and_wakes_whole),
        window_test(a_dense_screen_doubles_the_window_and_its_text),
        window_test(help_comes_and_goes_and_fits_a_small_window),
        window_test(the_status_says_when_culling_is_off),
        window_test(a_message_stands_above_a_slider),
        window_test(past_the_fragment_budget_it_draws_without_a_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
