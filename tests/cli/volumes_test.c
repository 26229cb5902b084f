// Float volumes, negative charges and the most-splits rule, from a level file to the answers.
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>

enum {
    SIDE = 16
};

static const char *level_with(const char *objects)
{
    g_autofree char *text = g_strdup_printf("{'cleave': 1, 'objects': [%s]}", objects);
    return scratch_quoted("field.level.json", text);
}

static json_t *facts_of(const char *keys)
{
    g_autofree char *object =
        g_strdup_printf("{'volume': {'file': 'ball.raw', 'size': [16, 16, 16] %s}}", keys);
    return json_of(run_cleave("info", level_with(object), "--json"));
}

// Each sample is `scale` times its distance from the middle, except that the first is `first`.
static void save_distances(double scale, const float *first)
{
    uint32_t words[SIDE * SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE % SIDE, z = i / (SIDE * SIDE);
        float value = (float)(scale * vec3_length((clv_vec3){x - 7.5, y - 7.5, z - 7.5}));
        memcpy(&words[i], i == 0 && first ? first : &value, sizeof value);
        words[i] = GUINT32_TO_LE(words[i]);
    }
    scratch_bytes("ball.raw", words, sizeof words);
}

static void expect_ball(const json_t *facts, double radius, size_t warnings)
{
    assert_near(number_in(facts, "solid_volume") / (4 * PI / 3 * pow(radius, 3)), 1, 0.03);
    assert_int_equal(json_array_size(json_object_get(facts, "warnings")), warnings);
}

TEST(a_float_volume_of_distances_is_a_ball_at_any_magnitude)
{
    save_distances(-1e-30, NULL);
    expect_ball(facts_of(", 'level': -6e-30"), 6, 0);
    // The middle of the range, which runs from half a cube's diagonal to 7.5 of them.
    expect_ball(facts_of(""), 4 * sqrt(3), 0);
    save_distances(2e37, &(float){NAN});
    expect_ball(facts_of(", 'level': 1e38, 'inside_below': true"), 5, 1);
}

static double field_on_axis(double x)
{
    return 4 / (x * x) - 0.5 / ((x - 1.8) * (x - 1.8));
}

TEST(a_negative_charge_dents_a_ball_even_in_a_compiled_level)
{
    const char *path = level_with("{'metaballs': {'cells': 32, 'balls': [{'charge': 4}, {'at': "
                                  "[1.8, 0, 0], 'charge': -0.5, 'move': {'by': [0, 9, 0], "
                                  "'seconds': 1}}]}}");
    succeeded(run_cleave("compile", path, "-o", "dent.clv"));
    json_t *hit = json_of(run_program("trace 5 0 0 0 0 0",
                                      (const char *[]){"query", "dent.clv", "--time", "0", NULL}));
    double x = 5 - 5 * number_in(hit, "fraction");
    assert_true(x < 1.5 && field_on_axis(x - 0.02) > 1 && field_on_axis(x + 0.02) < 1);

    outcome run = run_cleave("info", level_with("{'metaballs': {'balls': [{'charge': -1}]}}"));
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "no ball has a positive charge");
    run = run_cleave("info", level_with("{'metaballs': {'balls': [{}, {'charge': 0}]}}"));
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "balls[1]: expected a charge");
}

// The third wall's plane cuts the other three, and theirs cut nothing.
TEST(the_most_splits_rule_takes_the_plane_that_cuts_the_rest)
{
    const char *path = level_with("{'walls': [[0, -1], [0, 1]], 'top': 1},"
                                  "{'walls': [[1, -1], [1, 1]], 'top': 1},"
                                  "{'walls': [[5, 0], [6, 0]], 'top': 1},"
                                  "{'walls': [[2, -1], [2, 1]], 'top': 1}");
    json_t *most = json_of(run_cleave("info", path, "--json", "--splitter", "most-splits"));
    assert_near(number_in(most, "fragments"), 4 + 3, 0);
}

TEST(the_lift_level_opens_clean_and_its_gallery_can_be_reached)
{
    const char *path = source_path("data/lift.level.json");
    outcome run =
        succeeded(run_program("route 0 -3 0 0 4 3", (const char *[]){"query", path, NULL}));
    assert_string_equal(run.err, "");
    assert_true(json_is_true(json_object_get(json_of(run), "found")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_float_volume_of_distances_is_a_ball_at_any_magnitude),
        cmocka_unit_test(a_negative_charge_dents_a_ball_even_in_a_compiled_level),
        cmocka_unit_test(the_most_splits_rule_takes_the_plane_that_cuts_the_rest),
        cmocka_unit_test(the_lift_level_opens_clean_and_its_gallery_can_be_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
