#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>

// Two walls, 4 by 2 and 6 by 2, that cross: whichever divides space cuts the other in two.
#define CROSS                                                                                      \
    scratch_text("cross.obj", "v -2 0 0\nv 2 0 0\nv 2 2 0\nv -2 2 0\nf 1 2 3 4\n"                  \
                              "v 0 0 -3\nv 0 0 3\nv 0 2 3\nv 0 2 -3\nf 5 6 7 8\n")

static const char *text_in(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    require(text, "no text is named \"%s\"", key);
    return text;
}

TEST(the_json_fields_have_the_values_that_geometry_gives)
{
    outcome run = run_cleave("info", CROSS, "--json", "--splitter", "first");
    json_t *result = json_of(run);
    assert_string_equal(run.err, "");
    assert_string_equal(text_in(result, "format"), "obj");
    assert_int_equal(number_in(result, "polygons"), 2);
    assert_int_equal(number_in(result, "fragments"), 3);
    assert_int_equal(number_in(result, "nodes"), 3);
    assert_int_equal(number_in(result, "depth"), 2);
    assert_near(number_in(result, "area"), 20, 1e-12);
    assert_near(number_in(result, "fragment_area"), 20, 1e-12);
    assert_int_equal(number_in(result, "textures"), 0);
    assert_true(g_regex_match_simple("^[0-9a-f]{16}$", text_in(result, "tree_hash"), 0, 0));

    clv_vec3 min, max;
    double read, compile;
    assert_int_equal(json_unpack(result, "{s{s[FFF!] s[FFF!]} s{sF sF} s[!] s[!]}", "bounds", "min",
                                 &min.x, &min.y, &min.z, "max", &max.x, &max.y, &max.z, "seconds",
                                 "read", &read, "compile", &compile, "missing_textures",
                                 "warnings"),
                     0);
    assert_near_point(min, -2, 0, -3, 0);
    assert_near_point(max, 2, 2, 3, 0);
    assert_true(read > 0 && compile > 0);
}

TEST(without_json_each_field_is_a_line)
{
    const char *out = succeeded(run_cleave("info", CROSS)).out;
    assert_true(g_regex_match_simple("^polygons +2$", out, G_REGEX_MULTILINE, 0));
    assert_true(
        g_regex_match_simple("^bounds +min -2,0,-3, max 2,2,3$", out, G_REGEX_MULTILINE, 0));
}

TEST(every_splitter_keeps_the_area)
{
    const char *splitters[] = {"tuned", "first", "largest", "balanced", "fewest-splits"};
    for (size_t i = 0; i < G_N_ELEMENTS(splitters); i++) {
        json_t *result = json_of(run_cleave("info", CROSS, "--json", "--splitter", splitters[i]));
        assert_near(number_in(result, "fragment_area"), 20, 1e-12);
    }
}

static const char *showcase_hash(const char *option, const char *value)
{
    const char *path = source_path("data/showcase.level.json");
    return text_in(json_of(run_cleave("info", path, "--json", option, value)), "tree_hash");
}

TEST(the_hash_follows_the_settings_but_not_the_threads)
{
    const char *hash = showcase_hash("--threads", "1");
    assert_string_equal(showcase_hash("--threads", "5"), hash);
    assert_string_equal(showcase_hash("--effort", "normal"), hash);
    assert_string_not_equal(showcase_hash("--effort", "fast"), hash);
    assert_string_not_equal(showcase_hash("--effort", "best"), hash);
    assert_string_not_equal(showcase_hash("--splitter", "first"), hash);
}

// `name` is in JSON's spelling. Two materials use it.
static const char *level_with_texture(const char *name)
{
    g_autofree char *text = g_strdup_printf(
        "{\"cleave\": 1, \"materials\": {\"a\": {\"texture\": \"%s\"}, \"b\": {\"texture\": "
        "\"%s\"}},"
        " \"objects\": [{\"box\": {\"min\": [0, 0, 0], \"max\": [1, 1, 1]}, \"material\": \"a\"},"
        "               {\"box\": {\"min\": [2, 0, 0], \"max\": [3, 1, 1]}, \"material\": \"b\"}]}",
        name, name);
    return scratch_text("textured.level.json", text);
}

TEST(a_missing_texture_is_one_warning_until_data_finds_it)
{
    const char *level = level_with_texture("brick.png");
    outcome run = run_cleave("info", level, "--json");
    const char *name, *message;
    assert_int_equal(
        json_unpack(json_of(run), "{s[s!] s[s!]}", "missing_textures", &name, "warnings", &message),
        0);
    assert_string_equal(name, "brick.png");
    assert_contains(run.err, message);

    run = run_cleave("info", level, "--json", "--data", source_path("docs"), "--data",
                     source_path("data/textures"));
    assert_int_equal(number_in(json_of(run), "textures"), 1);
    assert_string_equal(run.err, "");
}

TEST(names_stay_text_in_json_and_on_the_terminal)
{
    const char *level = level_with_texture("\\\"}%n\\u001b[2J\\n\\u009bé.png");
    outcome run = run_cleave("info", level, "--json");
    assert_string_equal(
        json_string_value(json_array_get(json_object_get(json_of(run), "missing_textures"), 0)),
        "\"}%n\x1b[2J\n\xc2\x9bé.png");
    assert_true(g_str_is_ascii(run.out));

    run = succeeded(run_cleave("info", level));
    assert_contains(run.out, "\"}%n\\x1b[2J\\x0a\\x9bé.png");
    assert_contains(run.err, "\\x1b[2J\\x0a\\x9bé.png");
}

TEST(a_file_name_that_is_not_utf8_still_gives_valid_json)
{
    const char *path =
        scratch_text("caf\xe9.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    json_t *warnings = json_object_get(json_of(run_cleave("info", path, "--json")), "warnings");
    assert_int_equal(json_array_size(warnings), 1);
    assert_contains(json_string_value(json_array_get(warnings, 0)), "absent.mtl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_json_fields_have_the_values_that_geometry_gives),
        cmocka_unit_test(without_json_each_field_is_a_line),
        cmocka_unit_test(every_splitter_keeps_the_area),
        cmocka_unit_test(the_hash_follows_the_settings_but_not_the_threads),
        cmocka_unit_test(a_missing_texture_is_one_warning_until_data_finds_it),
        cmocka_unit_test(names_stay_text_in_json_and_on_the_terminal),
        cmocka_unit_test(a_file_name_that_is_not_utf8_still_gives_valid_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
