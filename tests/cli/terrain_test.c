// Questions to a level in which terrain and a box share the scene.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

// A ramp with z = x / 2 whose third tile is a hole, and a box of six faces above the first.
static json_t *answer_to(const char *question)
{
    const char *level =
        scratch_text("ramp.level.json",
                     "{\"cleave\": 1, \"terrain\": {\"heights\": [[0, 5, 10, null], [0, 5, 10, "
                     "15]], \"tile_size\": 10},"
                     " \"objects\": [{\"box\": {\"min\": [1, -4, 8], \"max\": [4, -1, 9]}}]}");
    return json_of(run_program(question, (const char *[]){"query", level, NULL}));
}

static const char *contents_at(const char *question)
{
    return json_string_value(json_object_get(answer_to(question), "contents"));
}

static double z_of(const json_t *answer, const char *key)
{
    return json_number_value(json_array_get(json_object_get(answer, key), 2));
}

TEST(below_the_surface_is_solid_except_under_a_hole_or_off_the_map)
{
    assert_string_equal(contents_at("locate 12 -5 5.9"), "solid");
    assert_string_equal(contents_at("locate 12 -5 -1000"), "solid");
    assert_string_equal(contents_at("locate 12 -5 6.1"), "empty");
    assert_string_equal(contents_at("locate 25 -5 1"), "empty");
    assert_string_equal(contents_at("locate 12 1 1"), "empty");
    assert_string_equal(contents_at("locate 2 -2 8.5"), "solid");
}

TEST(a_trace_stops_at_the_nearer_of_terrain_and_box)
{
    json_t *down = answer_to("trace 18 -1 20 18 -1 0");
    assert_near(z_of(down, "point"), 9, 1e-9);
    assert_near(z_of(down, "normal"), 2 / sqrt(5), 1e-9);
    assert_near(number_in(down, "polygon"), 6 + 3, 0);
    assert_near(z_of(answer_to("trace 2 -3 20 2 -3 -20"), "point"), 9, 1e-9);
    json_t *up = answer_to("trace 2 -3 -20 2 -3 20");
    assert_near(z_of(up, "point"), 1, 1e-9);
    assert_near(z_of(up, "normal"), -2 / sqrt(5), 1e-9);
    assert_near(number_in(up, "polygon"), 6, 0);
    assert_true(json_is_false(json_object_get(answer_to("trace 25 -5 20 25 -5 0"), "hit")));
    assert_true(json_is_false(json_object_get(answer_to("sight 18 -1 20 18 -1 0"), "visible")));
}

TEST(a_box_lands_on_its_uphill_edge_and_is_stuck_underground)
{
    json_t *landed = answer_to("sweep 1 1 2 12 -5 30 12 -5 0");
    assert_near(z_of(landed, "point"), 13 / 2.0 + 2, 1e-3);
    assert_true(z_of(landed, "point") > 8.5);
    assert_true(json_is_false(json_object_get(landed, "stuck")));
    assert_true(json_is_true(json_object_get(answer_to("sweep 1 1 1 12 -5 0 12 -5 30"), "stuck")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(below_the_surface_is_solid_except_under_a_hole_or_off_the_map),
        cmocka_unit_test(a_trace_stops_at_the_nearer_of_terrain_and_box),
        cmocka_unit_test(a_box_lands_on_its_uphill_edge_and_is_stuck_underground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
