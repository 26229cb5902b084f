// A compiled level gives the picture and the answers of its source, to the bit.
#include "compiled/questions.h"
#include "doom/wads.h"

#include <cleave/walk.h>
#include <unistd.h>

static void assert_same_report(const char *command, const char *source, const char *compiled)
{
    outcome runs[] = {run_cleave(command, source, "--json"),
                      run_cleave(command, compiled, "--json")};
    json_t *reports[2];
    for (size_t i = 0; i < 2; i++) {
        reports[i] = json_of((outcome){.out = runs[i].out, .err = ""});
        // A .clv keeps no game's rules.
        static const char *const apart[] = {"seconds", "problems", "completable", "skill",
                                            "game_mode"};
        for (size_t k = 0; k < COUNT_OF(apart); k++) {
            json_object_del(reports[i], apart[k]);
        }
    }
    assert_int_equal(runs[0].status, runs[1].status);
    require(json_equal(reports[0], reports[1]), "%s\n%s", runs[0].out, runs[1].out);
}

static void assert_same_answers(const char *source, const char *compiled, clv_box bounds)
{
    g_autoptr(GString) text = g_string_new("cell 0\n");
    double half = box_radius(bounds) / 100;
    g_autofree char *sweep = g_strdup_printf("sweep %g %g %g", half, half, 2 * half);
    add_questions(text, 200, "locate", 1, bounds);
    add_questions(text, 200, "trace", 2, bounds);
    add_questions(text, 50, "sight", 2, bounds);
    add_questions(text, 100, sweep, 2, bounds);
    add_questions(text, 3, "box", 2, bounds);
    add_questions(text, 1, "order", 1, bounds);
    const char *expected = answers_of(text->str, source);
    assert_contains(expected, "\"normal\"");
    require(strcmp(answers_of(text->str, compiled), expected) == 0, "%s answers otherwise",
            compiled);
}

// Sets off the way that the level's start looks, and later wanders. Returns the events met.
static size_t assert_same_walk(const document *source, const document *compiled)
{
    clv_walker *walkers[2];
    require_ok(
        (walkers[0] = clv_walker_create(source->level.tree, source->level.cells, NULL, &error)) &&
        (walkers[1] =
             clv_walker_create(compiled->level.tree, compiled->level.cells, NULL, &error)));
    clv_vec3 heading = vec3_sub(source->level.scene->start.target, source->level.scene->start.eye);
    uint64_t seed = 1;
    size_t events = 0;
    for (int step = 1; step <= 1500; step++) {
        if (step >= 600 && step % 100 == 0) {
            heading = point_within(&seed, (clv_box){{-1, -1, -1}, {1, 1, 1}});
        }
        clv_walk_input input = {.move = vec3_normalize(heading), .jump = step % 700 == 0};
        clv_walk_events met = clv_walker_step(walkers[0], &input),
                        other = clv_walker_step(walkers[1], &input);
        assert_int_equal(met.count, other.count);
        for (size_t i = 0; i < met.count; i++, events++) {
            assert_int_equal(met.items[i].kind, other.items[i].kind);
            assert_string_equal(met.items[i].name, other.items[i].name);
        }
        require(vec3_equal(clv_walker_state(walkers[0]).eye, clv_walker_state(walkers[1]).eye),
                "%s: the walks part at step %d", source->path, step);
    }
    clv_walker_destroy(walkers[0]);
    clv_walker_destroy(walkers[1]);
    return events;
}

static size_t assert_same_level(const char *source)
{
    const char *compiled = compiled_copy(source);
    assert_same_picture(picture_of(source), picture_of(compiled));
    assert_same_report("info", source, compiled);
    document both[] = {open_sound(source, (read_options){0}),
                       open_sound(compiled, (read_options){0})};
    assert_same_answers(source, compiled, both[0].level.scene->bounds);
    size_t events = assert_same_walk(&both[0], &both[1]);
    document_close(&both[0]);
    document_close(&both[1]);
    return events;
}

TEST(each_sample_is_the_same_when_compiled)
{
    size_t with_events = 0;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        with_events += assert_same_level(sample_path(sample_names[i])) > 0;
    }
    // The room's door and teleporter, and the gate among the effects.
    assert_int_equal(with_events, 2);
}

TEST(a_compiled_level_keeps_its_leak_and_its_exports)
{
    const char *source = sample_path("leaky.map");
    assert_same_report("check", source, compiled_copy(source));
    source = sample_path("effects.level.json");
    succeeded(run_cleave("export", source, "-o", "a.glb"));
    succeeded(run_cleave("export", compiled_copy(source), "-o", "b.glb"));
    assert_same_bytes(scratch_path("a.glb"), scratch_path("b.glb"));
}

TEST(a_real_mesh_is_the_same)
{
    assert_same_level(corpus_path("mesh/spot/spot_control_mesh.obj"));
}

TEST(a_real_map_is_the_same)
{
    assert_same_level(corpus_path("quake-map/librequake/lq1/maps/src/dm/lqdm2.map"));
}

TEST(a_real_lightmapped_level_is_the_same)
{
    assert_same_level(corpus_path("quake-bsp/qbsp-crate/example-halflife.bsp"));
}

TEST(a_real_doom_map_is_the_same)
{
    assert_same_level(freedoom_path(1));
}

TEST(real_terrain_with_voids_is_the_same)
{
    assert_same_level(corpus_path("terrain/asc/hugo_site.asc"));
}

TEST(a_compiled_level_needs_no_other_file)
{
    const char *names[] = {"two.png", "plan.level.json"}, *copies[2];
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(GBytes) file = bytes_of_file(sample_path(names[i]));
        copies[i] = scratch_bytes(names[i], g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    }
    png_picture expected = picture_of(copies[1]);
    const char *compiled = compiled_copy(copies[1]);
    assert_true(unlink(copies[0]) == 0 && unlink(copies[1]) == 0);
    assert_same_picture(picture_of(compiled), expected);
}

// glibc fills new memory with MALLOC_PERTURB_, which shows up any byte that was never set.
static void assert_bytes_are_fixed(const char *source)
{
    g_setenv("MALLOC_PERTURB_", "17", TRUE);
    succeeded(run_cleave("compile", source, "-o", "one.clv", "--threads", "1"));
    g_setenv("MALLOC_PERTURB_", "170", TRUE);
    succeeded(run_cleave("compile", source, "-o", "five.clv", "--threads", "5"));
    assert_same_bytes(scratch_path("one.clv"), scratch_path("five.clv"));
    succeeded(run_cleave("compile", "one.clv", "-o", "again.clv"));
    assert_same_bytes(scratch_path("one.clv"), scratch_path("again.clv"));
}

TEST(equal_input_gives_equal_bytes_on_any_number_of_threads)
{
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        assert_bytes_are_fixed(sample_path(sample_names[i]));
    }
    assert_bytes_are_fixed(sample_world());
    assert_bytes_are_fixed(scratch_text(
        "knot.level.json", "{\"cleave\": 1, \"objects\": [{\"knot\": {\"sides\": 10}}]}"));
    assert_bytes_are_fixed(freedoom_path(1));
    assert_bytes_are_fixed(corpus_path("quake-bsp/qbsp-crate/example-quake2.bsp"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sample_is_the_same_when_compiled),
        cmocka_unit_test(a_compiled_level_keeps_its_leak_and_its_exports),
        cmocka_unit_test(a_real_mesh_is_the_same),
        cmocka_unit_test(a_real_map_is_the_same),
        cmocka_unit_test(a_real_lightmapped_level_is_the_same),
        cmocka_unit_test(a_real_doom_map_is_the_same),
        cmocka_unit_test(real_terrain_with_voids_is_the_same),
        cmocka_unit_test(a_compiled_level_needs_no_other_file),
        cmocka_unit_test(equal_input_gives_equal_bytes_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
