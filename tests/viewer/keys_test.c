// Each key, judged by the title and by what `cleave render` draws with the matching option.
#include "read/bsp_builder.h"
#include "viewer/desktop.h"

// X11's codes for positions, named by what a US keyboard prints there.
enum {
    AT_1 = 10,
    AT_3 = 12,
    AT_W = 25,
    AT_Y = 29,
    AT_Z = 52,
    AT_X = 53,
    AT_B = 56,
    AT_N = 57,
    AT_SLASH = 61,
};

static void open_showcase(void)
{
    open_window(source_path("data/showcase.level.json"), "--time 0 --size 240x160 --samples 1");
}

static void assert_mode(const char *mode)
{
    g_autofree char *title = g_strdup_printf("showcase.level.json - %s - Cleave", mode);
    screenshot();
    wait_until(title_has(title));
}

static void assert_draws_as(const char *options)
{
    assert_int_equal(wrong_pixels(screenshot(), rendered(options)), 0);
}

TEST(digits_choose_the_mode_and_f12_saves_what_render_draws)
{
    open_showcase();
    const char *modes[] = {"hybrid", "bsp", "zbuffer", "peel"};
    for (int i = 3; i >= 0; i--) {
        g_autofree char *option = g_strconcat("--mode ", modes[i], NULL);
        xdotool("key %d", AT_1 + i);
        assert_mode(modes[i]);
        assert_draws_as(option);
    }
    assert_true(wrong_pixels(screenshot(), rendered("--mode zbuffer")) > 1000);
    assert_contains(close_window(), "cleave-001.png");
}

TEST(b_and_z_choose_the_mode_together_and_p_goes_to_peeling_and_back)
{
    open_showcase();
    const char *steps[][2] = {{"z", "bsp"},  {"b", "none"},    {"z", "zbuffer"},
                              {"p", "peel"}, {"p", "zbuffer"}, {"b", "hybrid"}};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        xdotool("key %s", steps[i][0]);
        assert_mode(steps[i][1]);
    }
    close_window();
}

TEST(o_switches_to_the_oblique_view_and_5_to_8_choose_the_terrain_light)
{
    open_window(source_path("data/valley.level.json"), "--size 240x160 --samples 1");
    png_picture start = screenshot(), orthographic = rendered("--view orthographic");
    assert_true(wrong_pixels(orthographic, start) > 1000);
    assert_int_equal(wrong_pixels(rendered("--view parallel"), orthographic), 0);
    xdotool("key o");
    assert_draws_as("--view oblique");
    const char *lights[] = {"both", "primary", "secondary", "neither"};
    for (int i = 3; i >= 0; i--) {
        g_autofree char *options = g_strconcat("--view oblique --terrain-light ", lights[i], NULL);
        xdotool("key %d", AT_1 + 4 + i);
        assert_draws_as(options);
    }
    xdotool("key o");
    assert_int_equal(wrong_pixels(screenshot(), start), 0);
    close_window();
}

TEST(x_l_and_c_switch_xray_wireframe_and_culling)
{
    open_showcase();
    png_picture plain = screenshot();
    xdotool("key x");
    assert_true(wrong_pixels(screenshot(), plain) > 1000);
    assert_draws_as("--opacity 0.3");
    xdotool("key x l");
    assert_true(wrong_pixels(screenshot(), plain) > 1000);
    assert_draws_as("--wireframe");
    assert_draws_as("--outlines");
    xdotool("key l c");
    assert_int_equal(wrong_pixels(screenshot(), plain), 0);
    close_window();
}

TEST(f11_turns_the_up_axis_and_enter_keeps_it)
{
    open_window(source_path("data/links.obj"), "--size 160x120 --samples 1");
    png_picture start = screenshot();
    assert_true(wrong_pixels(screenshot_after("F11 Return"), start) > 1000);
    assert_draws_as("--up 0,0,1");
    xdotool("key F11 F11");
    assert_contains(printed_options(), "--up 0,-1,0");
    assert_int_equal(wrong_pixels(screenshot_after("F11 F11 F11"), start), 0);
    close_window();
}

TEST(a_german_z_is_where_it_is_printed)
{
    set_layout("de");
    open_showcase();
    xdotool("key %d", AT_Y);
    assert_mode("bsp");
    close_window();
}

TEST(a_french_z_moves_so_the_depth_key_goes_by_position)
{
    set_layout("fr");
    open_showcase();
    png_picture start = screenshot();
    xdotool("keydown %d", AT_W);
    wait_until(wrong_pixels(screenshot(), start) > 1000);
    xdotool("keyup %d", AT_W);
    assert_mode("hybrid");
    xdotool("key %d", AT_Z);
    assert_mode("bsp");
    xdotool("key %d", AT_3);
    assert_mode("zbuffer");
    close_window();
}

TEST(russian_keys_go_by_position)
{
    set_layout("ru");
    open_showcase();
    xdotool("key %d %d", AT_Z, AT_B);
    assert_mode("none");
    xdotool("key %d %d", AT_1, AT_X);
    assert_draws_as("--opacity 0.3");
    close_window();
}

TEST(dvorak_keys_go_by_their_letters)
{
    set_layout("us -variant dvorak");
    open_showcase();
    xdotool("key %d %d %d", AT_N, AT_SLASH, AT_B);
    assert_draws_as("--mode none --opacity 0.3");
    close_window();
}

TEST(page_up_and_down_go_round_an_archive_and_past_a_broken_map)
{
    const char *path = scratch_archive("game/maps.pak", "maps/a.bsp",
                                       scratch_floor("a.bsp", (floor_level){.color = 15}),
                                       "maps/b.bsp", scratch_text("b.bsp", "broken"), "maps/c.bsp",
                                       scratch_floor("c.bsp", (floor_level){.color = 1}));
    open_window(path, "--size 240x160 --samples 1");
    assert_true(wrong_pixels(screenshot(), rendered("--map c")) > 1000);
    xdotool("key Next");
    wait_until(strstr(window_messages(), "maps/b.bsp"));
    xdotool("key Next");
    wait_until(title_has("maps.pak: c - hybrid - Cleave"));
    assert_draws_as("--map c");
    xdotool("key Next");
    wait_until(title_has("maps.pak: a - hybrid - Cleave"));
    assert_draws_as("--map a");
    xdotool("key Prior");
    wait_until(title_has("maps.pak: c - hybrid - Cleave"));
    assert_draws_as("--map c");
    close_window();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(digits_choose_the_mode_and_f12_saves_what_render_draws),
        window_test(b_and_z_choose_the_mode_together_and_p_goes_to_peeling_and_back),
        window_test(o_switches_to_the_oblique_view_and_5_to_8_choose_the_terrain_light),
        window_test(x_l_and_c_switch_xray_wireframe_and_culling),
        window_test(f11_turns_the_up_axis_and_enter_keeps_it),
        window_test(a_german_z_is_where_it_is_printed),
        window_test(a_french_z_moves_so_the_depth_key_goes_by_position),
        window_test(russian_keys_go_by_position),
        window_test(page_up_and_down_go_round_an_archive_and_past_a_broken_map),
        window_test(dvorak_keys_go_by_their_letters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
