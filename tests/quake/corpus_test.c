// Real maps, compiled for Quake and held to brute force.
#include "quake/level_checks.h"
#include "quake/maps.h"

enum {
    POINTS = 100000,
    PICTURE_PIXELS = 320 * 240,
};

static void compile_and_check(const char *path, size_t points)
{
    print_message("# %s\n", strrchr(path, '/') + 1);
    succeeded(run_cleave("compile", path, "-o", "own.bsp"));
    engine_level level = engine_load(scratch_path("own.bsp"));
    check_lumps(&level);
    check_against_brushes(&level, path, points);
    engine_free(&level);
}

static png_picture picture_of(const char *path, const char *output)
{
    succeeded(run_cleave("render", path, "-o", output, "--unlit", "--size=320x240", "--samples=1",
                         "--data", corpus_path("quake-game/id1")));
    return load_png(scratch_path(output));
}

TEST(librequake_agrees_with_brute_force_and_draws_as_its_source)
{
    for (size_t i = 0; i < COUNT_OF(librequake_maps); i++) {
        const char *path = librequake_path(librequake_maps[i]);
        compile_and_check(path, POINTS);
        size_t wrong = wrong_pixels(picture_of(path, "map.png"), picture_of("own.bsp", "bsp.png"));
        // That map lacks textures, whose placeholders are grey in Quake's palette.
        size_t allowed = PICTURE_PIXELS / (strstr(path, "lq_e1m7") ? 100 : 1000);
        require(wrong <= allowed, "%zu pixels are wrong", wrong);
    }
}

TEST(the_maps_that_test_qbsp_agree_with_brute_force)
{
    const char *folder = corpus_path("quake-map/ericw-tools");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    size_t count = 0;
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (g_str_has_suffix(name, ".map") &&
            (g_str_has_prefix(name, "q1_") || g_str_has_prefix(name, "qbsp"))) {
            compile_and_check(corpus_path_of("quake-map/ericw-tools/%s", name), POINTS / 10);
            count++;
        }
    }
    assert_true(count >= 14);
}

TEST(any_number_of_threads_gives_the_same_bytes)
{
    const char *path = librequake_path("e2/e2m2");
    succeeded(run_cleave("compile", path, "-o", "one.bsp", "--threads=1"));
    succeeded(run_cleave("compile", path, "-o", "three.bsp", "--threads=3"));
    run_tool("cmp", "one.bsp", "three.bsp");
}

TEST(the_fast_pvs_holds_the_full_one_and_more)
{
    const char *path = librequake_path("dm/lqdm3");
    succeeded(run_cleave("compile", path, "-o", "fast.bsp", "--vis=fast"));
    succeeded(run_cleave("compile", path, "-o", "full.bsp"));
    engine_level fast = engine_load(scratch_path("fast.bsp")),
                 full = engine_load(scratch_path("full.bsp"));
    size_t more = 0;
    for (size_t i = 1; i < full.counts[LEAVES]; i++) {
        g_autofree bool *loose = engine_sight(&fast, i), *tight = engine_sight(&full, i);
        for (size_t k = 1; k < full.counts[LEAVES]; k++) {
            assert_true(loose[k] || !tight[k]);
            more += loose[k] && !tight[k];
        }
    }
    assert_true(more > full.counts[LEAVES]);
    engine_free(&fast);
    engine_free(&full);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(librequake_agrees_with_brute_force_and_draws_as_its_source),
        cmocka_unit_test(the_maps_that_test_qbsp_agree_with_brute_force),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(the_fast_pvs_holds_the_full_one_and_more),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
