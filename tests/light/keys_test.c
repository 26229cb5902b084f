// What the lighting keys of a Quake map mean, by the formulas in their documentation.
#include "light/probe.h"
#include "quake/maps.h"

#define KEY(name, value) "\"" name "\" \"" value "\"\n"
#define LIGHT_AT(origin, keys) "{\n" KEY("classname", "light") KEY("origin", origin) keys "}\n"
#define LIGHT(keys) LIGHT_AT("0 0 129", keys)

// At the usual "_range" of 0.5, a light of 255 shows a texture in its own colour.
#define BYTES(light) ((light) / 255.0)

static GString *room_with(const char *world_keys, bool has_sky)
{
    GString *text = g_string_insert(map_of_room(ROOM, (unsigned)has_sky << 5), 2, world_keys);
    if (has_sky) {
        append_map_box(text, "sky1", BOX(-272, -272, 256, 272, 272, 272));
    }
    return text;
}

// The light at a point of the floor, which must be the same in the map and in what it compiles to.
static clv_vec3 color_on_floor(GString *text, const char *entities, double x, double y)
{
    g_autofree char *rest = g_strconcat(PLAYER, entities, NULL);
    document map = opened_and_lit(save_map(text, rest));
    succeeded(compile_own(NULL));
    document compiled = opened_and_lit(scratch_path("own.bsp"));
    clv_vec3 own = light_at(&map, (clv_vec3){x, y, 0}, UP),
             stored = light_at(&compiled, (clv_vec3){x, y, 0}, UP);
    assert_near_point(own, stored.x, stored.y, stored.z, 4 * ONE_STEP);
    document_close(&map);
    document_close(&compiled);
    return stored;
}

TEST(each_key_has_its_formula)
{
    // The point is 160 from the light, which falls on it at a cosine of 0.8.
    const double angled = 0.5 + 0.5 * 0.8;
    const struct {
        const char *world, *entities;
        double light;
    } cases[] = {
        {"", LIGHT(""), 140 * angled},
        {"", LIGHT(KEY("light", "400")), 240 * angled},
        {"", LIGHT(KEY("wait", "0.5")), 220 * angled},
        {"", LIGHT(KEY("delay", "1")), 300 * 0.8 * angled},
        {"", LIGHT(KEY("delay", "2")), 300 * 0.64 * angled},
        {"", LIGHT(KEY("delay", "3")), 300 * angled},
        {"", LIGHT(KEY("delay", "4") KEY("light", "90")) LIGHT(KEY("light", "170")), 90},
        {"", LIGHT(KEY("delay", "5")), 300 * pow(128.0 / 288, 2) * angled},
        {"", LIGHT(KEY("_falloff", "640")), 225 * angled},
        {"", LIGHT(KEY("_anglescale", "1")), 140 * 0.8},
        {"", LIGHT("") LIGHT(KEY("light", "-200")), 100 * angled},
        {"", LIGHT(KEY("mangle", "0 -90 0") KEY("angle", "80")), 140 * angled},
        {"", LIGHT(KEY("mangle", "0 -90 0") KEY("angle", "70")), 0},
        {"",
         LIGHT(KEY("target", "a")) "{\n" KEY("classname", "info_null") KEY("targetname", "a")
             KEY("origin", "96 0 0") "}\n",
         140 * angled},
        {"",
         LIGHT(KEY("target", "a")) "{\n" KEY("classname", "info_null") KEY("targetname", "a")
             KEY("origin", "0 96 0") "}\n",
         0},
        {"", LIGHT(KEY("targetname", "a")), 140 * angled},
        {"", LIGHT(KEY("targetname", "a") KEY("spawnflags", "1")), 0},
        {KEY("_minlight", "50"), LIGHT(KEY("light", "170")), 50},
        {KEY("_minlight", "50"), LIGHT(""), 140 * angled},
        {KEY("_range", "1"), LIGHT(""), 280 * angled},
        {KEY("_dist", "1.5"), LIGHT(""), 60 * angled},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double light = color_on_floor(room_with(cases[i].world, false), cases[i].entities, 96, 0).x;
        require(fabs(light - BYTES(cases[i].light)) < ONE_STEP, "case %zu gives %g, not %g", i,
                255 * light, cases[i].light);
    }
}

TEST(a_colour_goes_to_the_lit_file_and_a_stale_one_does_not_stay)
{
    clv_vec3 light = color_on_floor(room_with("", false), LIGHT(KEY("_color", "255 128 0")), 0, 0);
    assert_near_point(light, BYTES(172), BYTES(86), 0, ONE_STEP);
    assert_true(g_file_test(scratch_path("own.lit"), G_FILE_TEST_EXISTS));
    color_on_floor(room_with("", false), LIGHT(""), 0, 0);
    assert_false(g_file_test(scratch_path("own.lit"), G_FILE_TEST_EXISTS));
}

TEST(the_sun_comes_only_through_the_sky)
{
    const char *sun = KEY("_sunlight", "200") KEY("_sun_mangle", "0 -45 0");
    assert_near(color_on_floor(room_with(sun, true), "", 32, 0).x,
                BYTES(200 * (0.5 + 0.5 * sqrt(0.5))), ONE_STEP);
    assert_near(color_on_floor(room_with(sun, true), "", -32, 0).x, 0, 0);
    assert_near(color_on_floor(room_with(sun, false), "", 32, 0).x, 0, 0);
    const char *dome = KEY("_sunlight2", "200");
    assert_true(color_on_floor(room_with(dome, true), "", 0, 0).x >
                color_on_floor(room_with(dome, true), "", 240, 240).x + BYTES(8));
}

TEST(a_brush_entity_casts_a_shadow_if_it_is_asked_to)
{
    const char *const classes[] = {"func_wall", "func_wall", "func_detail"},
                      *const keys[] = {"", KEY("_shadow", "1"), ""};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        GString *text = room_with("", false);
        next_entity(text, classes[i], keys[i], "wood", BOX(-32, -32, 64, 32, 32, 72));
        assert_near(color_on_floor(text, LIGHT(""), 0, 0).x, i == 0 ? BYTES(172) : 0, ONE_STEP);
    }
}

TEST(dirt_darkens_corners_and_a_bounce_adds_light)
{
    const char *even = LIGHT(KEY("delay", "3") KEY("light", "100") KEY("_anglescale", "0"));
    assert_near(color_on_floor(room_with(KEY("_dirt", "1"), false), even, 0, 0).x, BYTES(100),
                ONE_STEP);
    assert_near(color_on_floor(room_with(KEY("_dirt", "1"), false), even, 255.9, 0).x, BYTES(50),
                BYTES(8));
    // All round is lit alike, and reflects half. The tools leave out the division by pi.
    assert_near(color_on_floor(room_with(KEY("_bounce", "1"), false), even, 0, 0).x,
                BYTES(100 + 50 * PI), BYTES(4));
}

TEST(a_surface_light_is_copied_over_its_texture)
{
    GString *text = room_with("", false);
    append_map_box(text, "wood", BOX(16, 16, 255, 48, 48, 272));
    append_map_box(text, "stone", BOX(8, 8, 255, 16, 56, 256));
    append_map_box(text, "stone", BOX(48, 8, 255, 56, 56, 256));
    append_map_box(text, "stone", BOX(16, 8, 255, 48, 16, 256));
    append_map_box(text, "stone", BOX(16, 48, 255, 48, 56, 256));
    assert_near(color_on_floor(text,
                               LIGHT_AT("200 200 8", KEY("_surface", "wood") KEY("light", "400")),
                               32, 32)
                    .x,
                BYTES(400 - 252), ONE_STEP);
}

TEST(phong_bends_the_normals_at_an_edge)
{
    double lights[2];
    for (int i = 0; i < 2; i++) {
        GString *text = room_with("", false);
        next_entity(text, "func_detail", i ? KEY("_phong_angle", "100") : "", "wood",
                    BOX(-32, -32, 32, 32, 32, 96));
        document map = opened_and_lit(
            save_map(text, PLAYER LIGHT_AT("0 0 250", KEY("delay", "3") KEY("_anglescale", "1"))));
        lights[i] = light_at(&map, (clv_vec3){31.9, 31.9, 96}, UP).x;
        document_close(&map);
    }
    clv_vec3 way = vec3_normalize((clv_vec3){-32, -32, 153});
    assert_near(lights[0], BYTES(300) * way.z, 2 * ONE_STEP);
    assert_near(lights[1], BYTES(300) * (way.x + way.y + way.z) / sqrt(3), 0.08);
}

static int middle_at(const char *path, const char *time)
{
    succeeded(run_cleave("render", path, "-o", "light.png", "--size=8x8", "--eye=0,0,8",
                         "--target=0,0,0", "--up=0,1,0", "--light-alone", "--time", time));
    return load_png(scratch_path("light.png")).pixels[3 * (size_t)36];
}

TEST(a_style_flickers_in_the_map_and_in_what_is_compiled)
{
    save_map(room_with("", false),
             PLAYER LIGHT(KEY("style", "4") KEY("light", "228")) LIGHT(KEY("light", "178")));
    succeeded(compile_own(NULL));
    succeeded(run_cleave("compile", "own.map", "-o", "own.clv"));
    const char *const paths[] = {"own.map", "own.bsp", "own.clv"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_near(middle_at(paths[i], "0.05"), 150 / 2.0, 2);
        assert_near(middle_at(paths[i], "0.15"), 50 / 2.0, 2);
    }
}

TEST(an_unknown_key_and_a_buried_light_each_get_one_warning)
{
    save_map(room_with("", false),
             PLAYER LIGHT(KEY("_glitter", "1")) LIGHT(KEY("_glitter", "2")) LIGHT_AT("0 0 -8", ""));
    const char *err = succeeded(compile_own(NULL)).err;
    assert_contains(err, "line 57: the lighting key \"_glitter\"");
    assert_null(strstr(strstr(err, "_glitter") + 1, "_glitter"));
    assert_contains(err, "line 67");
}

TEST(a_map_that_is_included_is_not_lit)
{
    save_map(room_with("", false), PLAYER LIGHT(""));
    document level = opened_and_lit(
        scratch_quoted("own.level.json", "{'cleave': 1, 'objects': [{'file': 'own.map'}]}"));
    assert_int_equal(scene_material_of(level.level.scene, 0)->lightmap, NO_INDEX);
    document_close(&level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_key_has_its_formula),
        cmocka_unit_test(a_colour_goes_to_the_lit_file_and_a_stale_one_does_not_stay),
        cmocka_unit_test(the_sun_comes_only_through_the_sky),
        cmocka_unit_test(a_brush_entity_casts_a_shadow_if_it_is_asked_to),
        cmocka_unit_test(dirt_darkens_corners_and_a_bounce_adds_light),
        cmocka_unit_test(a_surface_light_is_copied_over_its_texture),
        cmocka_unit_test(phong_bends_the_normals_at_an_edge),
        cmocka_unit_test(a_style_flickers_in_the_map_and_in_what_is_compiled),
        cmocka_unit_test(an_unknown_key_and_a_buried_light_each_get_one_warning),
        cmocka_unit_test(a_map_that_is_included_is_not_lit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
