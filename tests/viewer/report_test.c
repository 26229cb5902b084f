// The level's report in the window.
#include "check/halls.h"
#include "viewer/desktop.h"

#define DOG_AT(place)                                                                              \
    {                                                                                              \
        .keys = "'classname' 'monster_dog' 'health' '77' 'origin' '" place "'"                     \
    }

static bool looks_at(clv_vec3 point)
{
    return vec3_distance(printed_point("--target "), point) < 1;
}

static bool has_flown_to(clv_vec3 point)
{
    xdotool("key comma");
    wait_until(is_asleep());
    return looks_at(point);
}

TEST(the_list_flies_to_each_problem_and_is_renewed_on_a_save)
{
    const quake_entity wall = {"", ACROSS(500)};
    open_window(
        QUAKE_HALL(wall, {"", {{700, 0, 0}, {700.05, 32, 32}}}, QUAKE_START, DOG_AT("900 0 24")),
        "--size 640x400 --problems");
    wait_until(has_flown_to((clv_vec3){700, 16, 16}));
    clv_vec3 eye = printed_point("--eye ");
    require(box_distance((clv_box){{516, -64, 0}, {1024, 64, 128}}, eye) == 0,
            "the eye is at %g %g %g", eye.x, eye.y, eye.z);

    QUAKE_HALL(wall, {"", {{300, 0, 0}, {300.05, 32, 32}}}, QUAKE_START, DOG_AT("900 0 24"));
    wait_until(has_flown_to((clv_vec3){300, 16, 16}));
    assert_true(printed_point("--eye ").x < 500);
    close_window();
}

TEST(entities_are_shown_and_clicked_and_the_pictures_are_those_of_render)
{
    open_window(QUAKE_HALL(QUAKE_START, QUAKE_EXIT, DOG_AT("300 0 24")),
                "--size 640x400 --eye 100,0,24 --target 300,0,24");
    xdotool("key F3");
    png_picture wanted = rendered("--entities");
    wait_until(wrong_pixels(screenshot(), wanted) == 0);
    xdotool("mousemove 320 200 click 1");
    await_message("health: 77");
    xdotool("key F7 F5");
    assert_contains(printed_options(), "--heat");
    wait_until(strstr(printed_options(), "--skill 2"));
    xdotool("key F6");
    wanted = rendered("--view map --skill 2 --heat");
    wait_until(wrong_pixels(screenshot(), wanted) == 0);
    close_window();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        window_test(the_list_flies_to_each_problem_and_is_renewed_on_a_save),
        window_test(entities_are_shown_and_clicked_and_the_pictures_are_those_of_render),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
