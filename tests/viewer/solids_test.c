// Booleans, sections, line drawings, parts and colliders in the window.
#include "viewer/desktop.h"

#define VIEW "--size 480x300 --eye 2,-7,5 --target 2,0,1.5"

static const char *save_level(const char *operation)
{
    g_autofree char *text = g_strdup_printf(
        "{'cleave': 1, 'objects': [{'%s': [{'box': {'min': [0, 0, 0], 'max': [4, 1, 3]}}, "
        "{'box': {'min': [0.5, -1, 1], 'max': [1.5, 2, 2]}}], 'name': 'wall'}, "
        "{'box': {'min': [5, 0, 0], 'max': [6, 1, 3]}, 'name': 'post'}]}",
        operation);
    return scratch_quoted("solids.level.json", text);
}

static void await_picture(const char *options)
{
    png_picture wanted = rendered(options);
    wait_until(wrong_pixels(screenshot(), wanted) == 0);
}

TEST(the_keys_give_the_pictures_of_render)
{
    open_window(save_level("union"), VIEW);
    save_level("difference");
    await_picture("");
    xdotool("mousemove 260 150 click 1");
    await_message("wall");
    xdotool("key backslash");
    await_picture("--ghost wall");
    assert_contains(printed_options(), "--ghost '#0'");
    xdotool("key Insert F9");
    await_picture("--lines");
    xdotool("key F9");
    await_picture("--dashed");
    xdotool("key F9 F10");
    png_picture plain = rendered("");
    wait_until(wrong_pixels(screenshot(), plain) > 5000);
    close_window();
}

TEST(a_section_from_the_command_line_is_printed_and_can_be_moved)
{
    open_window(save_level("difference"), VIEW " --lines --section 0,-3,4,5");
    await_picture("");
    assert_contains(printed_options(), "--section 0,-0.6,0.8,1 --lines");
    xdotool("key bracketright");
    assert_null(strstr(printed_options(), "0.8,1 "));
    xdotool("key k");
    assert_null(strstr(printed_options(), "--section"));
    close_window();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(the_keys_give_the_pictures_of_render),
        window_test(a_section_from_the_command_line_is_printed_and_can_be_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
