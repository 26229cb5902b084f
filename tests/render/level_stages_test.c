// Stages and fog as a level file gives them, from the file to the picture.
#include "support/check.h"
#include "support/files.h"
#include "support/map_text.h"
#include "support/program.h"
#include "support/samples.h"

#define FLOOR "'objects': [{'box': {'min': [-9, -9, -1], 'max': [9, 9, 0]}, 'material': 'it'}]"

static const char *level_with(const char *material, const char *rest)
{
    g_autofree char *text =
        g_strdup_printf("{'cleave': 1, 'materials': {'it': {%s}}, %s " FLOOR "}", material, rest);
    return scratch_quoted("it.level.json", text);
}

static clv_vec3 middle_of(const char *path, const char *eye)
{
    const char *out = scratch_path("out.png");
    succeeded(run_cleave("render", path, "-o", out, "--size", "9x9", "--samples", "1", "--eye", eye,
                         "--target", "0,0,0", "--up", "0,1,0", "--time", "1"));
    const uint8_t *middle = load_png(out).pixels + 3 * 40;
    return (clv_vec3){middle[0], middle[1], middle[2]};
}

TEST(a_level_files_stages_and_fog_reach_the_picture_and_a_compiled_level)
{
    const char *path = level_with(
        "'unlit': true, 'stages': [{'color': [0.8, 0.4, 0]},"
        "  {'source': 'one_minus_dst_color', 'destination': 'dst_alpha', 'color': [0, 1, 1],"
        "   'color_wave': {'shape': 'sawtooth', 'frequency': 0.5}}]",
        "'fog': {'color': [0, 0, 1], 'distance': 4},");
    const char *paths[] = {path, compiled_copy(path)};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        clv_vec3 found = middle_of(paths[i], "0,0,4");
        assert_near_point(found, 255 * 0.4, 255 * 0.35, 255 * 0.75, 2);
    }
}

TEST(faults_and_idle_keys_are_named)
{
    const char *cases[][3] = {
        {"'stages': []", "", "materials.it.stages"},
        {"'stages': [{}, {}, {}, {}, {}, {}, {}, {}, {}]", "", "at most 8 stages"},
        {"'stages': [{'source': 'half'}]", "", "stages[0].source"},
        {"'stages': [{'steps': [{'spin': 1}]}]", "", "stages[0].steps[0]"},
        {"'stages': [{}], 'opacity': 0.5", "", "it.opacity"},
        {"'stages': [{'lit': false}], 'lightmap': {}", "", "it.lightmap"},
        {"", "'fog': {},", "distance"},
        {"", "'fog': [{'distance': 1, 'box': {'min': [0, 0, 0], 'max': [1, 0, 1]}}],",
         "fog[0].box"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        outcome run = run_cleave("info", level_with(cases[i][0], cases[i][1]), "--no-cells");
        assert_contains(run.err, cases[i][2]);
    }
}

// The lava's sides are not drawn, so the floor shows plainly from either place.
TEST(the_picture_is_tinted_only_from_within_a_liquid)
{
    g_autoptr(GString) text = g_string_new("{\n\"classname\" \"worldspawn\"\n");
    append_map_box(text, "*lavaskip", (clv_box){{-64, -64, 64}, {64, 64, 128}});
    append_map_box(text, "sky1", (clv_box){{-64, -64, -8}, {64, 64, 0}});
    const char *path = scratch_text("pool.map", g_string_append(text, "}\n")->str);
    clv_vec3 clear = middle_of(path, "0,0,160"), within = middle_of(path, "0,0,96");
    clv_vec3 tinted =
        vec3_add_scaled(vec3_scale(clear, 105 / 255.0), (clv_vec3){255, 80, 0}, 150 / 255.0);
    assert_true(vec3_distance(within, tinted) <= 2 && vec3_distance(within, clear) > 50);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_files_stages_and_fog_reach_the_picture_and_a_compiled_level),
        cmocka_unit_test(faults_and_idle_keys_are_named),
        cmocka_unit_test(the_picture_is_tinted_only_from_within_a_liquid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
