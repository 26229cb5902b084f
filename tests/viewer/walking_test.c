// Walking by real keys. How the body moves is tested without a window.
#include "support/map_text.h"
#include "viewer/desktop.h"

// Eastwards from the start lie a trigger, a door, a step and a wall.
static const char *save_corridor(double step)
{
    g_autoptr(GString) text = g_string_new("{\n'classname' 'worldspawn'\n");
    append_map_box(text, "floor", (clv_box){{-128, -512, -16}, {400, 512, 0}});
    append_map_box(text, "step", (clv_box){{280, -64, 0}, {400, 64, step}});
    append_map_box(text, "wall", (clv_box){{400, -64, 0}, {416, 64, 128}});
    g_string_append(text, "}\n{\n'classname' 'func_door'\n'angle' '-1'\n");
    append_map_box(text, "door", (clv_box){{160, -512, 0}, {176, 512, 400}});
    g_string_append(text, "}\n{\n'classname' 'trigger_once'\n'target' 'bell'\n");
    append_map_box(text, "trigger", (clv_box){{48, -64, 0}, {56, 64, 64}});
    g_string_append(text, "}\n");
    return scratch_quoted("corridor.map", text->str);
}

static bool eye_is_at(double x, double z)
{
    return vec3_distance(printed_point("--eye "), (clv_vec3){x, 0, z}) < 0.1;
}

TEST(g_walks_through_a_door_and_up_a_step_and_flies_again)
{
    open_window(save_corridor(16),
                "--size 160x120 --samples 1 --eye 0,0,90 --target 1,0,90 --body eye=40,width=20");
    xdotool("key g");
    wait_until(title_has("walking") && eye_is_at(0, 40));
    // The walker's own copy of the door looks like the level's.
    assert_int_equal(wrong_pixels(screenshot(), rendered("--eye 0,0,40 --target 1,0,40")), 0);

    xdotool("keydown w");
    wait_until(eye_is_at(390, 56));
    xdotool("keyup w keydown space");
    wait_until(printed_point("--eye ").z > 70);
    xdotool("keyup space");
    wait_until(eye_is_at(390, 56) && is_asleep());
    assert_contains(window_messages(), "entered trigger_once bell\ncleave: left trigger_once bell");

    save_corridor(24);
    wait_until(title_has("walking") && eye_is_at(390, 64));
    xdotool("key Return");
    wait_until(eye_is_at(0, 40));
    xdotool("key g");
    wait_until(!title_has("walking"));
    xdotool("key e");
    wait_until(printed_point("--eye ").z > 40.1);
    close_window();
}

TEST(an_open_door_hides_nothing_in_any_mode)
{
    open_window(save_corridor(16),
                "--size 160x120 --samples 1 --eye 100,0,46 --target 200,0,46 --walk");
    png_picture shut = rendered("");
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(scratch_path("corridor.map"), &text, NULL, NULL));
    wait_until(is_asleep());
    // The same level without its door.
    strstr(text, "{\n\"classname\" \"func_door")[0] = '\0';
    succeeded(run_cleave("render", scratch_text("open.map", text), "-o", "open.png",
                         "--size=160x120", "--samples=1", "--eye=100,0,46", "--target=200,0,46"));
    png_picture open = load_png(scratch_path("open.png"));
    assert_true(wrong_pixels(shut, open) > 5000);
    for (int mode = 1; mode <= 4; mode++) {
        xdotool("key %d", mode);
        assert_in_range(wrong_pixels(screenshot(), open), 0, 20);
    }
    xdotool("key 1 g");
    wait_until(!title_has("walking"));
    assert_int_equal(wrong_pixels(screenshot(), shut), 0);
    close_window();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(g_walks_through_a_door_and_up_a_step_and_flies_again),
        window_test(an_open_door_hides_nothing_in_any_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
