// Compiled levels side by side, against the same levels as one scene; and the memory budget.
#include "compiled/questions.h"
#include "doom/wads.h"
#include "formats/clv/world_query.h"
#include "render/headless.h"
#include "viewer/world_view.h"

enum {
    SIDE = 3,
    PIECES = SIDE * SIDE,
};

static const clv_box TOWN = {{-6, -6, -2}, {26, 26, 5}};

static const char *house(void)
{
    return scratch_text(
        "house.level.json",
        "{\"cleave\": 1, \"materials\": {\"red\": {\"color\": [1, 0.2, 0.1], \"opacity\": 0.5},"
        " \"blue\": {\"color\": [0.1, 0.4, 1], \"opacity\": 0.4}}, \"objects\": ["
        "{\"box\": {\"min\": [-4, -4, -1], \"max\": [4, 4, 0]}},"
        "{\"box\": {\"min\": [1, -3, 0], \"max\": [3, -2, 3]}},"
        "{\"walls\": [[-3, -3], [3, 3]], \"top\": 3, \"material\": \"red\"},"
        "{\"walls\": [[-3, 2], [2, -1]], \"top\": 2, \"material\": \"blue\"},"
        "{\"box\": {\"min\": [-3, 0, 1], \"max\": [-2, 1, 2]}, \"material\": \"blue\","
        " \"move\": {\"by\": [4, 0, 0], \"seconds\": 2}}]}");
}

// Houses 10 apart, each turned and scaled in its own way. `file` may hold a %d for its number.
static const char *town(const char *name, const char *file, int degrees, const char *more)
{
    g_autoptr(GString) text = g_string_new("{\"cleave\": 1, \"camera\": {\"eye\": [-9, -7, 7], "
                                           "\"target\": [10, 10, 0]}, \"objects\": [");
    for (int i = 0; i < PIECES; i++) {
        g_autoptr(GString) own = g_string_new(file);
        g_string_replace(own, "%d", (char[]){(char)('0' + i), 0}, 1);
        g_string_append_printf(text,
                               "%s{\"file\": \"%s\", \"rotate\": %d, \"scale\": %g,"
                               " \"translate\": [%d, %d, 0]}",
                               i ? "," : "", own->str, degrees * i, 1.2 - i % 3 / 5.0,
                               10 * (i % SIDE), 10 * (i / SIDE));
    }
    return scratch_text(name, g_string_append(g_string_append(text, more), "]}")->str);
}

// Each house has a file, and so a chunk, of its own.
static const char *town_of_chunks(void)
{
    g_autoptr(GBytes) file = bytes_of_file(compiled_copy(house()));
    for (int i = 0; i < PIECES; i++) {
        g_autofree char *name = g_strdup_printf("house%d.clv", i);
        scratch_bytes(name, g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    }
    return town("chunks.level.json", "house%d.clv", 90, "");
}

static void assert_values_near(const json_t *a, const json_t *b, const char *key)
{
    const json_t *one = json_object_get(a, key), *other = json_object_get(b, key);
    for (size_t i = 0; i < json_array_size(one); i++) {
        assert_near(json_number_value(json_array_get(one, i)),
                    json_number_value(json_array_get(other, i)), 0.01);
    }
    require(json_is_array(one) || one == other || json_equal(one, other), "%s is not %s",
            json_dumps(a, 0), json_dumps(b, 0));
}

static void assert_acts_as(const char *path, const char *one_scene)
{
    assert_in_range(wrong_pixels(picture_of(path), picture_of(one_scene, "--mode", "peel")), 0, 36);
    assert_in_range(wrong_pixels(picture_of(path, "--mode", "bsp", "--eye", "14,12,2"),
                                 picture_of(one_scene, "--mode", "peel", "--eye", "14,12,2")),
                    0, 36);
    g_autoptr(GString) text = g_string_new(NULL);
    add_questions(text, 300, "locate", 1, TOWN);
    add_questions(text, 300, "trace", 2, TOWN);
    add_questions(text, 100, "sight", 2, TOWN);
    add_questions(text, 200, "sweep 0.1 0.2 0.3", 2, TOWN);
    g_auto(GStrv) given = g_strsplit(answers_of(text->str, path), "\n", -1);
    g_auto(GStrv) expected = g_strsplit(answers_of(text->str, one_scene), "\n", -1);
    assert_int_equal(g_strv_length(given), 901);
    for (size_t i = 0; i < 900; i++) {
        json_t *one = json_of((outcome){.out = given[i], .err = ""});
        json_t *other = json_of((outcome){.out = expected[i], .err = ""});
        const char *keys[] = {"contents", "hit", "visible", "stuck", "point", "normal"};
        for (size_t k = 0; k < COUNT_OF(keys); k++) {
            assert_values_near(one, other, keys[k]);
        }
        if (i < 600) {
            assert_values_near(one, other, "polygon");
        }
    }
}

TEST(a_world_looks_and_answers_as_its_levels_do_in_one_scene)
{
    compiled_copy(house());
    const char *placed = town("placed.level.json", "house.clv", 90, "");
    const char *one_scene = town("whole.level.json", "house.level.json", 90, "");
    assert_acts_as(placed, one_scene);
    const char *compiled = compiled_copy(placed);
    assert_same_picture(picture_of(compiled), picture_of(placed));

    json_t *facts = json_of(run_cleave("info", compiled, "--json"));
    json_t *expected = json_of(run_cleave("info", one_scene, "--json"));
    assert_int_equal(number_in(facts, "chunks"), 1);
    assert_int_equal(number_in(facts, "pieces"), PIECES);
    const char *keys[] = {"polygons", "area", "solid_volume"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        assert_near(number_in(facts, keys[i]), number_in(expected, keys[i]), 1e-6);
    }
    succeeded(run_cleave("export", compiled, "-o", "world.glb"));
    succeeded(run_cleave("export", one_scene, "-o", "whole.glb"));
    assert_same_picture(picture_of("world.glb"), picture_of("whole.glb"));
}

TEST(levels_that_cannot_stand_side_by_side_become_one_scene)
{
    compiled_copy(house());
    const char *across = ", {\"walls\": [[-5, -2], [25, 21]], \"top\": 1.5}";
    const struct {
        int degrees;
        const char *more;
    } cases[] = {{20, ""}, {90, across}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = town("placed.level.json", "house.clv", cases[i].degrees, cases[i].more);
        const char *whole =
            town("whole.level.json", "house.level.json", cases[i].degrees, cases[i].more);
        assert_in_range(wrong_pixels(picture_of(path), picture_of(whole)), 0, 36);
    }
}

static size_t loaded_count(const world *whole)
{
    size_t count = 0;
    for (uint32_t i = 0; i < whole->chunks->len; i++) {
        count += world_chunk(whole, i)->level.scene != NULL;
    }
    return count;
}

static size_t bytes_held(const world *whole)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < whole->chunks->len; i++) {
        bytes += held_bytes(world_held(whole, i));
    }
    return bytes;
}

TEST(questions_load_only_what_they_reach_and_keep_to_the_budget)
{
    const char *path = compiled_copy(town_of_chunks());
    document roomy = open_sound(path, (read_options){0});
    assert_int_equal(loaded_count(roomy.world), 0);
    clv_hit expected, found;
    require_ok(world_trace(roomy.world, 0, (clv_vec3){-9, 0, -0.5}, (clv_vec3){30, 0, -0.5}, &found,
                           &error));
    assert_near_point(found.point, -4.8, 0, -0.5, 1e-9);
    assert_int_equal(loaded_count(roomy.world), 1);

    size_t budget = bytes_held(roomy.world) * 5 / 2;
    document tight = open_sound(path, (read_options){.memory_budget = budget});
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        clv_vec3 start = point_within(&seed, TOWN), end = point_within(&seed, TOWN);
        require_ok(world_trace(roomy.world, 1, start, end, &expected, &error) &&
                   world_trace(tight.world, 1, start, end, &found, &error));
        assert_true(found.fraction == expected.fraction && found.polygon == expected.polygon);
        assert_in_range(loaded_count(tight.world), 0, 2);
    }
    assert_int_equal(loaded_count(roomy.world), PIECES);
    document_close(&roomy);
    document_close(&tight);
}

typedef struct sight {
    frame_stats stats;
    size_t loaded, bytes;
    unsigned chunks; // a bit for each that is loaded
    uint64_t hash;
} sight;

// Draws until no more is to come.
static sight look_at(const char *path, size_t budget, streaming_mode streaming, clv_vec3 target)
{
    document opened = open_sound(path, (read_options){.memory_budget = budget});
    frame_settings frame = {
        .camera = {.eye = {-9, -7, 7}, .target = target, .up = {0, 0, 1}, .fov = 60},
        .width = 96,
        .height = 60,
        .samples = 1};
    renderer *drawer;
    require_ok(
        drawer = renderer_with_world(renderer_create(opened.level.scene, opened.level.tree, &error),
                                     opened.world, streaming));
    sight seen = {.stats.is_unfinished = true};
    for (int frames = 0; seen.stats.is_unfinished; frames++) {
        assert_in_range(frames, 0, PIECES);
        require_ok(renderer_draw(drawer, &frame, &seen.stats, &error));
    }
    uint8_t *pixels;
    require_ok(pixels = renderer_read(drawer, &error));
    for (int i = 0; i < 3 * frame.width * frame.height; i++) {
        seen.hash = hash_mix(seen.hash, pixels[i]);
    }
    free(pixels);
    seen.loaded = loaded_count(opened.world);
    for (uint32_t i = 0; i < PIECES; i++) {
        seen.chunks |= world_chunk(opened.world, i)->level.scene ? 1U << i : 0;
    }
    seen.bytes = bytes_held(opened.world);
    renderer_destroy(drawer);
    document_close(&opened);
    return seen;
}

TEST(a_picture_is_whole_under_any_budget_and_a_window_keeps_the_nearest)
{
    const char *path = town_of_chunks();
    headless_context headless;
    require_ok(headless_open(&headless, &error));
    clv_vec3 middle = {10, 10, 0};
    assert_int_equal(look_at(path, 0, STREAM_COMPLETE, (clv_vec3){-30, -30, 7}).loaded, 0);
    sight all = look_at(path, 0, STREAM_COMPLETE, middle);
    assert_int_equal(all.loaded, PIECES);
    assert_int_equal(look_at(path, 0, STREAM_LIVE, middle).hash, all.hash);

    size_t budget = all.bytes * 7 / (2 * (size_t)PIECES);
    sight tight = look_at(path, budget, STREAM_COMPLETE, middle);
    assert_int_equal(tight.hash, all.hash);
    assert_int_equal(tight.loaded, 3);
    sight live = look_at(path, budget, STREAM_LIVE, middle);
    assert_int_equal(live.chunks, 1U | 1U << 1 | 1U << SIDE);
    assert_int_equal(live.stats.placements_left_out, PIECES - 3);
    headless_close(&headless);
}

TEST(a_damaged_chunk_is_named_when_it_comes_into_view)
{
    const char *path = town_of_chunks();
    size_t size;
    g_autofree uint8_t *bytes =
        g_bytes_unref_to_data(bytes_of_file(scratch_path("house8.clv")), &size);
    bytes[500] ^= 1;
    scratch_bytes("house8.clv", bytes, size);
    succeeded(run_cleave("render", path, "-o", "near.png", "--size", "32x32", "--eye", "0,0,9",
                         "--target", "0,1,0"));
    outcome run = run_cleave("render", path, "-o", "all.png", "--size", "32x32");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "house8.clv: the file is damaged");
    assert_contains(run_cleave("check", path).out, "house8.clv: the file is damaged");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_looks_and_answers_as_its_levels_do_in_one_scene),
        cmocka_unit_test(levels_that_cannot_stand_side_by_side_become_one_scene),
        cmocka_unit_test(questions_load_only_what_they_reach_and_keep_to_the_budget),
        cmocka_unit_test(a_picture_is_whole_under_any_budget_and_a_window_keeps_the_nearest),
        cmocka_unit_test(a_damaged_chunk_is_named_when_it_comes_into_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
