// The camera, judged by where a red square in the middle of the view goes.
#include "viewer/desktop.h"

enum {
    WIDTH = 320,
    HEIGHT = 240,
};

typedef struct blob {
    double x, y; // its centre, in pixels to the right of and below the picture's
    double area;
} blob;

// The square is 1 wide and 5 from the eye.
static void open_square(void)
{
    const char *level =
        "{\"cleave\": 1, \"camera\": {\"eye\": [0, -5, 0], \"target\": [0, 0, 0]},"
        " \"materials\": {\"red\": {\"color\": [1, 0, 0]}},"
        " \"objects\": [{\"walls\": [[-0.5, 0], [0.5, 0]], \"bottom\": -0.5, \"top\": 0.5,"
        "                \"material\": \"red\"}]}";
    open_window(scratch_text("square.level.json", level),
                "--size 320x240 --unlit --background 000000");
}

static blob find_square(void)
{
    png_picture picture = screenshot();
    blob found = {0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double cover = picture.pixels[3 * (y * WIDTH + x)] / 255.0;
            found.x += cover * (x + 0.5 - WIDTH / 2.0);
            found.y += cover * (y + 0.5 - HEIGHT / 2.0);
            found.area += cover;
        }
    }
    require(found.area > 0, "the square is out of sight");
    return (blob){found.x / found.area, found.y / found.area, found.area};
}

static void drag(int button, int right, int down)
{
    xdotool("mousemove 100 100 mousedown %d mousemove %d %d mouseup %d", button, 100 + right,
            100 + down, button);
}

TEST(the_left_button_orbits_the_target_and_enter_resets)
{
    open_square();
    blob start = find_square();
    assert_near(sqrt(start.area), HEIGHT / (10 * tan(radians(30))), 0.5);
    drag(1, HEIGHT / 3, 0);
    blob turned = find_square();
    assert_near(turned.area / start.area, cos(radians(60)), 0.03);
    assert_near(turned.x, 0, 2);
    xdotool("key Return");
    assert_int_equal(wrong_pixels(screenshot(), rendered("")), 0);
    close_window();
}

TEST(the_right_button_looks_toward_the_drag)
{
    open_square();
    drag(3, 30, 20);
    blob moved = find_square();
    assert_true(moved.x < -20 && moved.y < -15);
    close_window();
}

TEST(the_middle_button_carries_the_target_with_the_pointer)
{
    open_square();
    drag(2, 50, -30);
    blob moved = find_square();
    assert_near(moved.x, 50, 0.5);
    assert_near(moved.y, -30, 0.5);
    close_window();
}

TEST(the_wheel_zooms_but_sets_the_speed_while_looking)
{
    open_square();
    double start = find_square().area;
    xdotool("click 4");
    assert_true(find_square().area > 1.2 * start);
    xdotool("click 5");
    assert_near(find_square().area, start, 1);
    xdotool("mousedown 3 click 4 mouseup 3");
    assert_near(find_square().area, start, 1);
    close_window();
}

// Taps, since a held key could carry the square out of sight while the test is not running.
static blob after_tap(const char *key)
{
    xdotool("key --delay 0 %s", key);
    return find_square();
}

TEST(six_keys_fly)
{
    open_square();
    double start = find_square().area;
    wait_until(after_tap("a").x > 0.3);
    wait_until(after_tap("d").x < -0.3);
    wait_until(after_tap("e").y > 0.3);
    wait_until(after_tap("q").y < -0.3);
    wait_until(after_tap("w").area > start + 5);
    wait_until(after_tap("s").area < start - 5);
    close_window();
}

TEST(in_the_oblique_view_a_drag_scrolls_with_the_pointer_and_the_wheel_zooms)
{
    open_square();
    xdotool("key o");
    xdotool("mousemove 160 120 click --repeat 6 --delay 1 5");
    blob before = find_square();
    xdotool("mousedown 1 mousemove_relative -- 30 -20 mouseup 1");
    blob after = find_square();
    assert_near(after.x - before.x, 30, 0.5);
    assert_near(after.y - before.y, -20, 0.5);
    assert_near(after.area, before.area, 0.02 * before.area);
    xdotool("click 5");
    assert_true(find_square().area < 0.8 * before.area);
    close_window();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(in_the_oblique_view_a_drag_scrolls_with_the_pointer_and_the_wheel_zooms),
        window_test(the_left_button_orbits_the_target_and_enter_resets),
        window_test(the_right_button_looks_toward_the_drag),
        window_test(the_middle_button_carries_the_target_with_the_pointer),
        window_test(the_wheel_zooms_but_sets_the_speed_while_looking),
        window_test(six_keys_fly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
