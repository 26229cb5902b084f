// Levels that Cleave has compiled, in the game.
#include "base/hash.h"
#include "quake/quakespasm.h"

enum {
    PLACES = 20
};

static void compile_as(const char *path, const char *map, const char *option)
{
    succeeded(run_cleave("compile", path, "-o", game_map_path(map, ".bsp"), option));
}

// The next answer to `viewpos`.
static clv_vec3 next_position(char **text)
{
    *text = strstr(*text, "Viewpos: (");
    require(*text, "the game gave no position");
    double x = strtod(*text + strlen("Viewpos: ("), text), y = strtod(*text, text);
    return (clv_vec3){x, y, strtod(*text, text)};
}

static void script_walk(GString *script, int frames)
{
    g_string_append(script, "+forward\n");
    script_wait(script, frames);
    g_string_append(script, "-forward\n");
    script_wait(script, 30);
    g_string_append(script, "viewpos\n");
}

TEST(every_librequake_map_loads)
{
    GString *script = g_string_new(NULL);
    for (size_t i = 0; i < COUNT_OF(librequake_maps); i++) {
        const char *map = strchr(librequake_maps[i], '/') + 1;
        compile_as(librequake_path(librequake_maps[i]), map, "--vis=fast");
        script_load(script, map);
        g_string_append(script, "mapname\n");
    }
    g_autofree char *out = play(script);
    for (size_t i = 0; i < COUNT_OF(librequake_maps); i++) {
        g_autofree char *answer =
            g_strdup_printf("\"mapname\" is \"%s\"", strchr(librequake_maps[i], '/') + 1);
        assert_contains(out, answer);
    }
    require(!strstr(out, "Mod_") && !strstr(out, "bad numedges"), "the loader complained");
}

TEST(a_walk_ends_where_it_does_in_the_shipped_level)
{
    const char *const maps[] = {"shipped", "own", "wide"};
    run_tool("cp", corpus_path("quake-bsp/librequake/lqdm3.bsp"), game_map_path("shipped", ".bsp"));
    compile_as(librequake_path("dm/lqdm3"), "own", "--bsp=29");
    compile_as(librequake_path("dm/lqdm3"), "wide", "--bsp=2");
    GString *script = g_string_new(NULL);
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        script_load(script, maps[i]);
        script_walk(script, 120);
        g_string_append(script, "+left\n");
        script_wait(script, 40);
        g_string_append(script, "-left\n");
        script_walk(script, 100);
    }
    g_autofree char *out = play(script);
    char *at = out;
    clv_vec3 first = next_position(&at), second = next_position(&at);
    // From y = 784 it goes down the stairs for 2.4 s at 200 units a second, and slides a little.
    assert_near_point(first, -96, 282, 216, 0);
    assert_true(vec3_distance(first, second) > 64);
    for (size_t i = 1; i < COUNT_OF(maps); i++) {
        clv_vec3 ends[] = {next_position(&at), next_position(&at)};
        assert_near_point(ends[0], first.x, first.y, first.z, 0);
        assert_near_point(ends[1], second.x, second.y, second.z, 0);
    }
}

TEST(a_player_is_stopped_by_a_brush_entity_in_a_level_that_leaks)
{
    GString *text = map_of_room(ROOM, 1U << 5);
    next_entity(text, "func_wall", "", "wood", BOX(0, -256, 0, 64, 256, 128));
    compile_as(save_map(text, PLAYER), "leaky", "--json");
    GString *script = g_string_new(NULL);
    script_load(script, "leaky");
    script_walk(script, 100);
    g_autofree char *out = play(script);
    char *at = out;
    clv_vec3 end = next_position(&at);
    assert_near_point(end, -16, -200, 24, 1);
}

static void script_places(GString *script, const char *map)
{
    engine_level level = engine_load(game_map_path(map, ".bsp"));
    uint64_t random = 1;
    for (size_t found = 0; found < PLACES;) {
        clv_vec3 place = engine_random_point(&level, &random);
        if (engine_contents(&level, 0, 1, place) == IN_EMPTY) {
            g_string_append_printf(script, "setpos %g %g %g 10 %u 0\n", place.x, place.y, place.z,
                                   random_below(&random, 360));
            script_wait(script, 15);
            g_string_append(script,
                            "pause\nwait\nwait\nwait\nr_novis 0\nwait\nwait\nscreenshot png\n"
                            "r_novis 1\nwait\nwait\nscreenshot png\npause\n");
            found++;
        }
    }
    engine_free(&level);
}

TEST(the_pvs_changes_no_picture)
{
    compile_as(librequake_path("dm/lqdm3"), "own", "--vis=full");
    GString *script = g_string_new("r_drawentities 0\n");
    script_load(script, "own");
    script_places(script, "own");
    g_free(play(script));
    for (size_t i = 0; i < PLACES; i++) {
        assert_int_equal(wrong_pixels(game_picture(2 * i), game_picture(2 * i + 1)), 0);
        assert_true(i == 0 || wrong_pixels(game_picture(2 * i), game_picture(2 * i - 1)) > 1000);
    }
}

TEST(the_game_shows_the_light_as_cleave_does)
{
    GString *text = map_of_room(ROOM, 0);
    append_map_box(text, "stone", BOX(32, -64, 0, 80, -16, 120));
    const char *path = save_map(
        text, PLAYER
        "{\n\"classname\" \"light\"\n\"origin\" \"-40 30 90\"\n\"_color\" \"1 0.6 0.2\"\n}\n"
        "{\n\"classname\" \"light\"\n\"origin\" \"190 -120 160\"\n\"_color\" \"0.2 0.4 1\"\n}\n");
    compile_as(path, "lit", "--light=full");
    GString *script = g_string_new(
        "r_drawentities 0\nfov_adapt 0\ngamma 1\ngl_overbright 1\nr_lightmap 1\nv_centerspeed 0\n");
    script_load(script, "lit");
    g_string_append(script, "setpos -200 0 80 0 0 0\n");
    script_wait(script, 30);
    g_string_append(script, "screenshot png\n");
    g_free(play(script));
    succeeded(run_cleave("render", game_map_path("lit", ".bsp"), "-o", "own.png", "--size=320x240",
                         "--samples=1", "--fov=73.74", "--eye=-200,0,102", "--target=0,0,102",
                         "--light-alone"));
    png_picture own = load_png(scratch_path("own.png")), game = game_picture(0);
    double difference = 0, sum = 0;
    for (size_t i = 0; i < 3 * (size_t)320 * 240; i++) {
        difference += abs(own.pixels[i] - game.pixels[i]);
        sum += own.pixels[i];
    }
    print_message("# the light differs by %.1f%% of its mean\n", 100 * difference / sum);
    assert_true(difference < 0.05 * sum);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_librequake_map_loads),
        cmocka_unit_test(a_walk_ends_where_it_does_in_the_shipped_level),
        cmocka_unit_test(a_player_is_stopped_by_a_brush_entity_in_a_level_that_leaks),
        cmocka_unit_test(the_pvs_changes_no_picture),
        cmocka_unit_test(the_game_shows_the_light_as_cleave_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
