// How the body moves, against what geometry and the laws of falling say.
#include "walk/outing.h"

static const clv_walk_input JUMP = {.jump = true};

static outing before_step(double limit, double height)
{
    return outing_in("'body': {'step': %g}, 'objects': [" GROUND
                     ", " BOX("2, -20, 0", "20, 20, %.9g") "}]",
                     limit, height);
}

TEST(a_step_of_the_set_height_is_climbed_and_a_higher_one_is_not)
{
    const double limits[] = {0.05, 0.35, 1};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        g_auto(outing) low = before_step(limits[i], limits[i]);
        g_auto(outing) high = before_step(limits[i], limits[i] + 0.001);
        // Head on, at a slant, creeping and running.
        const double moves[][2] = {{1, 0}, {0.5, 0.8}, {0.2, 0}, {2, 0}};
        for (size_t k = 0; k < COUNT_OF(moves); k++) {
            stand_at(&low, 0, 0, 0);
            stand_at(&high, 0, 0, 0);
            go(&low, moves[k][0], moves[k][1], 1 / moves[k][0]);
            go(&high, moves[k][0], moves[k][1], 1 / moves[k][0]);
            assert_true(low.now.feet.x > 3);
            assert_near(low.now.feet.z, limits[i], GAP);
            assert_near(high.now.feet.x, 1.75, GAP);
            assert_near(high.highest, 0, GAP);
        }
    }
}

TEST(an_opening_of_the_bodys_size_is_passed_and_a_smaller_one_is_not)
{
    const double less[][2] = {{0, 0}, {0.005, 0}, {0, 0.005}};
    for (size_t i = 0; i < COUNT_OF(less); i++) {
        g_auto(outing) trip =
            outing_in("'objects': [" GROUND ", " BOX("2, -9, 0", "3, -0.25, 3") "}, " BOX(
                          "2, %g, 0", "3, 9, 3") "}, " BOX("2, -9, %g", "3, 9, 3") "}]",
                      0.25 - less[i][0], 1.8 - less[i][1]);
        go(&trip, 1, 0, 2);
        assert_int_equal(trip.now.feet.x > 3, i == 0);
    }
}

TEST(a_step_under_a_lintel_is_climbed)
{
    g_auto(outing) trip = outing_in("'objects': [" GROUND ", " BOX(
        "2, -9, 0", "9, 9, 0.2") "}, " BOX("2, -9, 2.01", "9, 9, 3") "}]");
    go(&trip, 1, 0, 1.5);
    assert_true(trip.now.feet.x > 4);
}

static outing before_slope(double degrees)
{
    double rise = 10 * tan(radians(degrees));
    return outing_in("'body': {'slope': 40}, 'objects': [" GROUND ", {'polygon': [[2, -20, 0], "
                     "[12, -20, %.17g], [12, 20, %.17g], [2, 20, 0]]}]",
                     rise, rise);
}

TEST(a_slope_of_the_set_angle_is_stood_on_and_a_steeper_one_is_not)
{
    g_auto(outing) gentle = before_slope(40);
    go(&gentle, 1, 0, 2);
    go(&gentle, 0, 0, 1);
    clv_vec3 rest = gentle.now.feet;
    assert_true(rest.x > 6 && gentle.now.is_still);
    // On the box's leading edge.
    assert_near(rest.z, (rest.x + 0.25 - 2) * tan(radians(40)), GAP);
    for (int i = 0; i < STEPS_A_SECOND; i++) {
        go(&gentle, -1, 0, CLV_WALK_STEP_SECONDS);
        assert_true(gentle.now.on_ground);
    }

    g_auto(outing) steep = before_slope(41);
    go(&steep, 1, 0, 3);
    assert_near(steep.highest, 0, GAP);
    stand_at(&steep, 8, 0, 9);
    go(&steep, 1, 0, 15);
    assert_near(steep.now.feet.z, 0, GAP);
}

TEST(a_wall_takes_only_the_motion_into_it)
{
    g_auto(outing) open = outing_in("'objects': [" GROUND "]");
    g_auto(outing) walled =
        outing_in("'objects': [" GROUND ", {'walls': [[1, -9], [1, 9], [-9, 9]], 'top': 3}]");
    go(&open, 0.6, 0.8, 2);
    go(&walled, 0.6, 0.8, 2);
    assert_near(vec3_length(open.now.velocity), clv_walker_body(open.walker).speed, 1e-9);
    assert_near_point(walled.now.feet, 0.75, open.now.feet.y, 0, GAP);
    go(&walled, 0.6, 0.8, 3);
    assert_near_point(walled.now.feet, 0.75, 8.75, 0, GAP);
}

TEST(the_fastest_body_does_not_pass_a_thin_wall)
{
    g_auto(outing) trip = outing_in("'body': {'speed': 1000}, 'objects': [" GROUND
                                    ", {'walls': [[5, -9], [5, 9]], 'top': 3}]");
    go(&trip, 16, 0, 1);
    assert_near(trip.now.feet.x, 4.75, GAP);
}

TEST(a_passable_wall_is_walked_through)
{
    g_auto(outing) trip = outing_in("'materials': {'mist': {'passable': true}}, 'objects': [" GROUND
                                    ", {'walls': [[2, -9], [2, 9]], 'top': 3, 'material': 'mist'}, "
                                    "{'walls': [[4, -9], [4, 9]], 'top': 3}]");
    go(&trip, 1, 0, 2);
    assert_near(trip.now.feet.x, 3.75, GAP);
}

TEST(a_jump_reaches_its_height_or_the_ceiling)
{
    g_auto(outing) trip = outing_in("'body': {'jump': 1.25, 'gravity': 10}, 'objects': [" GROUND
                                    ", " BOX("5, -9, 2.3", "9, 9, 3") "}]");
    go_on(&trip, JUMP, 0.5);
    assert_near(trip.now.feet.z, 1.25, GAP);
    // Holding the key gives no second jump in the air.
    go_on(&trip, JUMP, 0.45);
    assert_near(trip.now.feet.z, 1.25 - 5 * 0.45 * 0.45, GAP);
    go(&trip, 0, 0, 0.1);
    assert_true(trip.now.on_ground);
    stand_at(&trip, 7, 0, 0);
    go_on(&trip, JUMP, 1);
    assert_near(trip.highest, 0.5, GAP);
}

TEST(a_body_falls_off_a_ledge_and_is_lost_below_the_level)
{
    g_auto(outing) trip = outing_in("'objects': [" GROUND ", " BOX("5, -9, 0", "9, 9, 6") "}]");
    stand_at(&trip, 8, 0, 6);
    while (trip.now.on_ground) {
        go(&trip, 1, 0, CLV_WALK_STEP_SECONDS);
    }
    assert_near(trip.now.feet.x, 9.25, 3.5 / STEPS_A_SECOND);
    go(&trip, 0, 0, 1);
    assert_near(trip.now.feet.z, 6 - 9.81 / 2, GAP);
    go(&trip, 0, 0, 1);
    assert_true(trip.now.on_ground && !trip.now.is_lost);
    go(&trip, 1, 0, 5);
    assert_true(trip.now.is_lost);
}

TEST(the_eye_takes_a_step_smoothly)
{
    g_auto(outing) trip = before_step(0.35, 0.35);
    for (int i = 0; i < 2 * STEPS_A_SECOND; i++) {
        double before = trip.now.eye.z;
        go(&trip, 1, 0, CLV_WALK_STEP_SECONDS);
        assert_near(trip.now.eye.z, before, 0.05);
    }
    assert_near(trip.now.eye.z, 0.35 + 1.65, GAP);
}

TEST(the_size_is_the_callers_then_the_levels_then_a_guess)
{
    const char *path = scratch_text(
        "sized.level.json", "{\"cleave\": 1, \"body\": {\"height\": 9, \"step\": 3}, \"objects\": "
                            "[{\"box\": {\"min\": [0, 0, 0], \"max\": [50, 50, 1]}}]}");
    g_auto(outing) own = outing_open(path, NULL, (clv_walk_options){0});
    assert_near(clv_walker_body(own.walker).width, 2.5, 1e-12);
    assert_near(clv_walker_body(own.walker).step, 3, 1e-12);
    g_auto(outing) given =
        outing_open(path, NULL, (clv_walk_options){.body = {.height = 3, .width = 2}});
    assert_near(clv_walker_body(given.walker).width, 2, 1e-12);
    assert_near(clv_walker_body(given.walker).step, 1, 1e-12);

    // Y is up in these, and the second is too long to be in metres.
    const double sides[][2] = {{30, 1.8}, {3000, 150}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        g_autofree char *text =
            g_strdup_printf("v 0 7 0\nv 0 7 %g\nv %g 7 0\nf 1 2 3\n", sides[i][0], sides[i][0]);
        g_auto(outing) mesh =
            outing_open(scratch_text("floor.obj", text), NULL, (clv_walk_options){0});
        assert_near(clv_walker_body(mesh.walker).height, sides[i][1], 1e-9);
        assert_near(mesh.now.feet.y, 7, 1e-6);
    }
}

TEST(with_no_start_the_body_stands_on_the_floor_and_not_on_a_roof_or_in_a_solid)
{
    // The large slab's middle is inside a block, so the walker takes the next floor, under a roof.
    const char *text =
        "{'cleave': 1, 'objects': [" GROUND
        ", " BOX("-2, -2, -0.5",
                 "2, 2, 9") "}, "
                            "{'polygon': [[30, -5, 1], [40, -5, 1], [40, 5, 1], [30, 5, 1]]}, " BOX(
                                "32, -3, 4", "38, 3, 5") "}]}";
    g_auto(outing) trip =
        outing_open(scratch_quoted("hut.level.json", text), NULL, (clv_walk_options){0});
    assert_near_point(trip.now.feet, 35, 0, 1, GAP);
}

TEST(any_axis_can_be_up)
{
    const char *path =
        scratch_text("cube.level.json", "{\"cleave\": 1, \"objects\": [{\"box\": {\"min\": "
                                        "[-9, -9, -9], \"max\": [9, 9, 9]}}]}");
    for (int i = 0; i < 6; i++) {
        clv_vec3 up = vec3_scale(vec3_axis(i / 2), i % 2 ? -1 : 1);
        g_auto(outing) trip = outing_open(path, NULL, (clv_walk_options){.up = up});
        go_on(&trip, JUMP, 0.4);
        assert_true(vec3_dot(trip.now.feet, up) > 9.8);
        go(&trip, 0, 0, 1);
        assert_near(vec3_dot(trip.now.feet, up), 9, GAP);
    }
}

TEST(nonsense_is_refused_or_ignored)
{
    g_auto(outing) trip = outing_in("'objects': [" GROUND "]");
    const struct {
        clv_body body;
        const char *part;
    } cases[] = {{{.height = -1}, "height is -1"},
                 {{.slope = 90}, "at most 89"},
                 {{.speed = NAN}, "speed"},
                 {{.step = 2}, "lower than its height"},
                 {{.width = 0.001}, "a hundredth"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        clv_error error = {0};
        assert_null(clv_walker_create(trip.opened.level.tree, NULL,
                                      &(clv_walk_options){.body = cases[i].body}, &error));
        assert_contains(error.message, cases[i].part);
    }
    assert_false(clv_walker_place(trip.walker, (clv_vec3){30, 0, 5}));
    assert_false(clv_walker_place(trip.walker, (clv_vec3){NAN, 0, 5}));
    go(&trip, NAN, INFINITY, 1);
    assert_near_point(trip.now.feet, 0, 0, 0, GAP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_of_the_set_height_is_climbed_and_a_higher_one_is_not),
        cmocka_unit_test(an_opening_of_the_bodys_size_is_passed_and_a_smaller_one_is_not),
        cmocka_unit_test(a_step_under_a_lintel_is_climbed),
        cmocka_unit_test(a_slope_of_the_set_angle_is_stood_on_and_a_steeper_one_is_not),
        cmocka_unit_test(a_wall_takes_only_the_motion_into_it),
        cmocka_unit_test(the_fastest_body_does_not_pass_a_thin_wall),
        cmocka_unit_test(a_passable_wall_is_walked_through),
        cmocka_unit_test(a_jump_reaches_its_height_or_the_ceiling),
        cmocka_unit_test(a_body_falls_off_a_ledge_and_is_lost_below_the_level),
        cmocka_unit_test(the_eye_takes_a_step_smoothly),
        cmocka_unit_test(the_size_is_the_callers_then_the_levels_then_a_guess),
        cmocka_unit_test(
            with_no_start_the_body_stands_on_the_floor_and_not_on_a_roof_or_in_a_solid),
        cmocka_unit_test(any_axis_can_be_up),
        cmocka_unit_test(nonsense_is_refused_or_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
