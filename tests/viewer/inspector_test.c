// The inspector's tools, by their keys. One window serves several, since each is slow to open.
#include "doom/rooms.h"
#include "doom/small_game.h"
#include "support/map_text.h"
#include "viewer/desktop.h"

enum {
    WIDTH = 320,
    HEIGHT = 240,
    // Where the minimap lies in a window of that size.
    MAP_X = 265,
    MAP_Y = 55,
};

#define OPTIONS "--size 320x240 --samples 1 --background 000000 --unlit"

// Two panes that cross at the origin, and a green block behind the eye.
static const char *panes_path(void)
{
    return scratch_quoted(
        "panes.level.json",
        "{'cleave': 1, 'camera': {'eye': [0, -4, 1], 'target': [0, 0, 1]},"
        " 'materials': {'red': {'color': [1, 0, 0], 'opacity': 0.5}, 'green': {'color': [0, 1, 0]},"
        "               'blue': {'color': [0, 0, 1], 'opacity': 0.5}},"
        " 'objects': [{'polygon': [[-1, -1, 0], [1, 1, 0], [1, 1, 2], [-1, -1, 2]], 'material': "
        "'red'},"
        "             {'polygon': [[-1, 1, 0], [1, -1, 0], [1, -1, 2], [-1, 1, 2]], 'material': "
        "'blue'},"
        "             {'box': {'min': [2, -7, 0], 'max': [3, -6, 2]}, 'material': 'green'}]}");
}

static size_t covered(png_picture picture)
{
    return WIDTH * HEIGHT - pixels_of(picture, 0x000000);
}

static void check_split(png_picture plain)
{
    png_picture other = rendered("--mode zbuffer"), both = screenshot_after("v");
    assert_true(wrong_pixels(plain, other) > 1000);
    await_message("%.2f%% of the pixels differ",
                  100.0 * (double)wrong_pixels(plain, other) / (WIDTH * HEIGHT));
    // The panes cross in the middle, and only one half of the picture differs. The divider
    // starts where each side shows about half of that.
    assert_in_range(100 * wrong_pixels(both, plain) / wrong_pixels(plain, other), 45, 55);
    size_t left = 3 * WIDTH;
    for (size_t at = 0; at < 3 * WIDTH * HEIGHT; at++) {
        left = both.pixels[at] != plain.pixels[at] ? MIN(left, at % (3 * WIDTH) / 3 * 3) : left;
    }
    for (size_t at = left; at < 3 * WIDTH * HEIGHT; at += 3 * WIDTH) {
        assert_memory_equal(both.pixels + at, other.pixels + at, 3 * WIDTH - left);
    }
    xdotool("key v");
}

// The first that is seen back to front is a far half of a pane, and front to back a near, larger
// one.
static void check_scrubber(png_picture plain)
{
    size_t first_steps[2];
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(covered(screenshot_after("r Home")), 0);
        wait_until((first_steps[i] = covered(screenshot_after("bracketright"))) > 0);
        assert_int_equal(wrong_pixels(screenshot_after("End"), plain), 0);
    }
    assert_in_range(first_steps[0], 1000, first_steps[1] * 0.8);
    xdotool("key r");
    wait_until(title_has("hybrid"));
}

static void check_section(png_picture plain)
{
    png_picture half = screenshot_after("k");
    assert_true(pixels_of(half, 0xff5c8a) > 100);
    // The upper half has gone, and the lower is as it was.
    assert_memory_equal(half.pixels + 3 * (80 * WIDTH + 140), "\0\0\0", 3);
    assert_memory_not_equal(plain.pixels + 3 * (80 * WIDTH + 140), "\0\0\0", 3);
    assert_memory_equal(half.pixels + 3 * (150 * WIDTH + 140),
                        plain.pixels + 3 * (150 * WIDTH + 140), 3);
    assert_true(covered(screenshot_after("Home")) < covered(half) &&
                covered(screenshot_after("End")) > covered(half));
    xdotool("key k k k");
}

static void check_colors(png_picture plain)
{
    png_picture before = plain;
    for (int i = 0; i < 4; i++) {
        xdotool("key u");
        png_picture now;
        wait_until(wrong_pixels(now = screenshot(), plain) > 1000 &&
                   wrong_pixels(now, before) > 1000);
        assert_int_equal(covered(now), covered(plain));
        before = now;
    }
    xdotool("key u");
}

static void check_diagram(void)
{
    png_picture root = screenshot_after("t");
    assert_true(pixels_of(root, 0xffe04d) > 100);
    assert_true(wrong_pixels(screenshot_after("Left"), root) > 100);
    assert_int_equal(wrong_pixels(screenshot_after("Up"), root), 0);
    assert_true(wrong_pixels(screenshot_after("Right"), root) > 100);
    xdotool("key t");
}

static void check_frozen(void)
{
    xdotool("key f click --repeat 9 --delay 1 5");
    // Culling is by nodes, so a face that shares one with the panes stays.
    size_t frozen = pixels_of(screenshot(), 0x00ff00);
    assert_true(pixels_of(screenshot_after("f"), 0x00ff00) > 2 * frozen + 500);
    xdotool("key Return");
}

TEST(each_view_of_the_tree_shows_what_it_should_and_goes_again)
{
    open_window(panes_path(), OPTIONS);
    png_picture plain = rendered("");
    check_split(plain);
    check_scrubber(plain);
    check_section(plain);
    check_colors(plain);
    check_diagram();
    check_frozen();
    assert_int_equal(wrong_pixels(screenshot(), plain), 0);
    close_window();
}

static void await_trial(const char *splitter, int walls)
{
    json_t *info =
        json_of(run_cleave("info", "panes.level.json", "--json", "--splitter", splitter));
    await_message("splitter %s, trial walls %d: %.0f fragments, depth %.0f", splitter, walls,
                  number_in(info, "fragments"), number_in(info, "depth"));
}

TEST(clicks_explain_a_cut_move_the_eye_and_add_a_wall)
{
    open_window(panes_path(), OPTIONS);
    xdotool("key y");
    await_trial("first", 0);
    // The first polygon's plane has cut the second.
    xdotool("mousemove 200 150 click 1");
    await_message("from polygon 0, material red");
    assert_contains(window_messages(), "cleave: polygon 1, material blue");
    assert_contains(window_messages(), "cut by 1 plane:\ncleave: 1. 0.707x - 0.707y = 0");

    xdotool("key m");
    wait_until(pixels_of(window_contents(), 0x6dff8f) > 20 && is_asleep());
    xdotool("mousemove %d %d click 1", MAP_X, MAP_Y);
    clv_vec3 eye = printed_point("--eye ");
    assert_near_point(eye, 1, -3, 1, 0.1);

    // Across the block, from west to east.
    xdotool("mousemove %d %d mousedown 1 mousemove %d %d mouseup 1", MAP_X, MAP_Y + 41, MAP_X + 40,
            MAP_Y + 41);
    await_message("splitter first, trial walls 1: ");
    size_t told = strlen(window_messages());
    xdotool("key BackSpace");
    wait_until(strstr(window_messages() + told, "trial walls 0: "));
    close_window();
}

// A room whose north wall has a hole of 32 by 32.
static const char *leaking_map(void)
{
    static const clv_box walls[] = {
        {{-16, 0, 0}, {0, 256, 128}},     {{256, 0, 0}, {272, 256, 128}},
        {{0, 0, -16}, {256, 256, 0}},     {{0, 0, 128}, {256, 256, 144}},
        {{0, -16, 0}, {256, 0, 128}},     {{0, 256, 0}, {224, 272, 128}},
        {{224, 256, 32}, {256, 272, 128}}};
    g_autoptr(GString) text = g_string_new("{\n'classname' 'worldspawn'\n");
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        append_map_box(text, "wall", walls[i]);
    }
    g_string_append(text, "}\n{\n'classname' 'func_wall'\n");
    append_map_box(text, "crate", (clv_box){{96, 128, 0}, {160, 160, 96}});
    g_string_append(
        text, "}\n{\n'classname' 'info_player_start'\n'origin' '128 32 24'\n'angle' '90'\n}\n");
    return scratch_quoted("leak.map", text->str);
}

TEST(a_map_shows_its_lines_its_cells_and_the_way_to_its_leak)
{
    open_window(leaking_map(), OPTIONS);
    xdotool("mousemove 160 150 click 1");
    await_message("line 62, func_wall, material crate");
    xdotool("click 1");
    assert_int_equal(pixels_of(screenshot(), 0x6dff8f), 0);
    assert_true(pixels_of(screenshot_after("i"), 0x6dff8f) > 100);

    xdotool("key i g");
    wait_until(title_has("walking"));
    xdotool("key j");
    wait_until(!title_has("walking") &&
               vec3_distance(printed_point("--target "), (clv_vec3){240, 264, 16}) <= 8.01);
    png_picture hole = screenshot();
    assert_true(pixels_of(hole, 0xff4040) > 50 && pixels_of(hole, 0xffe04d) > 50);
    close_window();
}

TEST(a_doom_map_is_stretched_and_clicks_hit_what_they_point_at)
{
    // The square's step ends 32 to the right at a depth of 64. With a focal length of 192 pixels,
    // that is at column 256, or at 240 once the picture is stretched.
    sketch map = room();
    g_autofree char *options =
        g_strconcat(OPTIONS " --eye 32,128,12 --target 99,128,12 --data ", small_iwad(), NULL);
    open_window(saved(&map, AS_DOOM), options);
    assert_contains(printed_options(), "--pixel-aspect 1.2");
    png_picture shown = screenshot();
    assert_int_equal(wrong_pixels(shown, rendered("--pixel-aspect 1.2")), 0);
    assert_true(wrong_pixels(shown, rendered("")) > WIDTH * HEIGHT / 10);
    xdotool("mousemove 237 120 click 1");
    await_message("linedef 4, sector 0");
    xdotool("mousemove 243 120 click 1");
    await_message("linedef 2, sector 0");
    close_window();
}

static size_t yellow_pixels(png_picture picture)
{
    size_t count = 0;
    for (int i = 0; i < picture.width * picture.height; i++) {
        const uint8_t *at = picture.pixels + 3 * i;
        count += at[0] > at[2] + 60 && at[1] > at[2] + 50;
    }
    return count;
}

// From the corner room of 36, the two next to it can be seen, and most of the others cannot.
TEST(the_minimap_tints_the_sectors_that_can_be_seen)
{
    open_window(save_rooms(700, AS_DOOM, "rooms.wad"),
                OPTIONS " --eye 56,56,300 --target 60,56,900");
    assert_int_equal(yellow_pixels(window_contents()), 0);
    xdotool("key m");
    wait_until(yellow_pixels(window_contents()) > 100 && is_asleep());
    assert_true(yellow_pixels(window_contents()) < 2000);
    close_window();
}

TEST(two_clicks_show_a_route_round_a_wall_and_a_path_over_it)
{
    open_window(
        scratch_quoted(
            "wall.level.json",
            "{'cleave': 1, 'camera': {'eye': [0, -9, 12], 'target': [0, 0, 0]}, 'objects': ["
            "{'box': {'min': [-9, -9, -1], 'max': [9, 9, 0]}}, {'walls': [[0, -4], [0, 4]], "
            "'bottom': 0, 'top': 1}]}"),
        OPTIONS);
    xdotool("key Tab");
    xdotool("mousemove 110 120 click 1 mousemove 210 120 click 1");
    await_message("route on foot: 11.");
    png_picture on_foot = screenshot();
    assert_true(pixels_of(on_foot, 0x39ff7a) > 300);
    xdotool("key Tab");
    await_message("flying path: 7.");
    assert_true(wrong_pixels(on_foot, screenshot()) > 600);
    assert_int_equal(pixels_of(screenshot_after("Tab"), 0x39ff7a), 0);
    close_window();
}

// The eye looks down at the floor of its own cell, in a shed with a wall across it.
TEST(the_pvs_colours_what_the_eye_may_see)
{
    open_window(
        scratch_quoted(
            "shed.level.json",
            "{'cleave': 1, 'objects': [{'box': {'min': [-4, -2, -1], 'max': [4, 2, 0]}},"
            "{'walls': [[-4, -2], [4, -2], [4, 2], [-4, 2], [-4, -2]], 'bottom': 0, 'top': 9},"
            "{'walls': [[0, -2], [0, 2]], 'bottom': 0, 'top': 9},"
            "{'polygon': [[-4, -2, 9], [4, -2, 9], [4, 2, 9], [-4, 2, 9]]}]}"),
        OPTIONS " --eye -2,0,4 --target -2,0.1,0");
    assert_int_equal(yellow_pixels(screenshot()), 0);
    xdotool("key 9");
    wait_until(yellow_pixels(screenshot()) > WIDTH * HEIGHT / 4);
    xdotool("key 9");
    wait_until(yellow_pixels(screenshot()) == 0);
    close_window();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(each_view_of_the_tree_shows_what_it_should_and_goes_again),
        window_test(clicks_explain_a_cut_move_the_eye_and_add_a_wall),
        window_test(a_map_shows_its_lines_its_cells_and_the_way_to_its_leak),
        window_test(a_doom_map_is_stretched_and_clicks_hit_what_they_point_at),
        window_test(the_pvs_colours_what_the_eye_may_see),
        window_test(the_minimap_tints_the_sectors_that_can_be_seen),
        window_test(two_clicks_show_a_route_round_a_wall_and_a_path_over_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
