// Real compiled levels, from the corpus and from OpenArena.
#include "document/document.h"
#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <cleave/trace.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#define LIBREQUAKE "quake-map/librequake/lq1"

static document opened_level(const char *path, const char *map)
{
    document opened;
    require_ok(document_open(&opened, path, &(read_options){.map = map}, &error) &&
               document_need_surfaces(&opened, NULL, &error) &&
               document_need_cells(&opened, NULL, &error) &&
               document_need_tree(&opened, NULL, &error));
    return opened;
}

static const char *bsp_path(const char *name)
{
    return corpus_path_of("quake-bsp/%s.bsp", name);
}

static clv_vec3 point_in(clv_box box, GRand *random)
{
    return (clv_vec3){g_rand_double_range(random, box.min.x, box.max.x),
                      g_rand_double_range(random, box.min.y, box.max.y),
                      g_rand_double_range(random, box.min.z, box.max.z)};
}

// Returns how many of 20,000 points within the bounds of `a` are solid in just one. What `b` takes
// for the outside is not compared: a compiler may fill it with solid, or leave a pocket empty.
static size_t disagreements(const document *a, const document *b)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    size_t count = 0, open = 0;
    for (size_t i = 0; i < 20000; i++) {
        clv_vec3 point = point_in(a->level.scene->bounds, random);
        clv_contents own = clv_cells_locate(a->level.cells, point).contents;
        clv_contents other = clv_cells_locate(b->level.cells, point).contents;
        count += other != CLV_CONTENTS_OUTSIDE &&
                 (own >= CLV_CONTENTS_SKY) != (other >= CLV_CONTENTS_SKY);
        open += own < CLV_CONTENTS_SKY;
    }
    assert_in_range(open, 200, 19800);
    printf("# %s and %s: %zu of 20000 points differ\n", a->path, b->path, count);
    return count;
}

TEST(every_corpus_level_passes_the_check_with_all_its_light)
{
    const char *names[] = {"librequake/e1m4",
                           "librequake/lqdm2",
                           "librequake/lqdm3",
                           "librequake/start",
                           "qbsp-crate/example-bsp2",
                           "qbsp-crate/example-bsp29",
                           "qbsp-crate/example-halflife",
                           "qbsp-crate/example-quake2",
                           "qbsp-crate/lq_e0m1",
                           "qbsp-crate/lq_e0m1-quake2",
                           "trenchbroom/hl"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        outcome run = succeeded(run_cleave("check", bsp_path(names[i])));
        require(!strstr(run.err, "light") && !strstr(run.err, ".lit") &&
                    !strstr(run.err, "left out"),
                "%s", run.err);
    }
}

TEST(one_scene_is_the_same_in_four_formats)
{
    const char *names[] = {"qbsp-crate/example-bsp2", "qbsp-crate/example-halflife",
                           "qbsp-crate/example-quake2"};
    document first = opened_level(bsp_path("qbsp-crate/example-bsp29"), NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        document other = opened_level(bsp_path(names[i]), NULL);
        assert_true(vec3_equal(first.level.scene->bounds.min, other.level.scene->bounds.min));
        assert_true(vec3_equal(first.level.scene->bounds.max, other.level.scene->bounds.max));
        assert_int_equal(disagreements(&first, &other), 0);
        document_close(&other);
    }
    document_close(&first);
}

TEST(a_level_and_its_source_agree_on_what_is_solid)
{
    const char *pairs[][2] = {{"librequake/lqdm2", LIBREQUAKE "/maps/src/dm/lqdm2.map"},
                              {"librequake/lqdm3", LIBREQUAKE "/maps/src/dm/lqdm3.map"},
                              {"librequake/start", LIBREQUAKE "/maps/src/misc/start.map"},
                              {"librequake/e1m4", LIBREQUAKE "/maps/src/e1/e1m4.map"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const char *source_file = corpus_path(pairs[i][1]);
        document compiled = opened_level(bsp_path(pairs[i][0]), NULL);
        document source = opened_level(source_file, NULL);
        assert_int_equal(disagreements(&compiled, &source), 0);
        document_close(&compiled);
        document_close(&source);
    }
}

// The player starts in the open, and falls on to a floor.
static void assert_has_room_and_a_floor(const char *path, const char *map)
{
    document opened = opened_level(path, map);
    clv_vec3 eye = opened.level.scene->start.eye, below = {eye.x, eye.y, eye.z - 500};
    assert_int_equal(clv_cells_locate(opened.level.cells, eye).contents, CLV_CONTENTS_EMPTY);
    assert_int_equal(clv_cells_locate(opened.level.cells, (clv_vec3){0, 0, 1e5}).contents,
                     CLV_CONTENTS_OUTSIDE);
    clv_hit floor = clv_tree_trace(opened.level.tree, eye, below);
    clv_hit box =
        clv_tree_sweep(opened.level.tree, opened.level.cells, (clv_vec3){1, 1, 8}, eye, below);
    assert_true(floor.hit && box.hit && !box.stuck);
    assert_near(box.point.z, floor.point.z + 8, 0.1);
    assert_true(box.polygon < scene_input_count(opened.level.scene));
    floor.point.z -= 0.5;
    assert_int_equal(clv_cells_locate(opened.level.cells, floor.point).contents,
                     CLV_CONTENTS_SOLID);
    document_close(&opened);
}

TEST(locate_trace_and_sweep_agree_in_quake_and_quake_2)
{
    assert_has_room_and_a_floor(bsp_path("librequake/lqdm3"), NULL);
    assert_has_room_and_a_floor(bsp_path("qbsp-crate/example-quake2"), NULL);
}

TEST(locate_trace_and_sweep_agree_in_quake_3)
{
    assert_has_room_and_a_floor(openarena_maps_path(), "oa_dm4");
}

// Apart from their textures, which take most of the time.
TEST(all_50_openarena_maps_open)
{
    const char *link = scratch_path("alone/maps.pk3");
    assert_int_equal(symlink(openarena_maps_path(), link), 0);
    g_auto(GStrv) names = read_map_names(link, NULL);
    assert_int_equal(g_strv_length(names), 50);
    for (char **name = names; *name; name++) {
        document opened;
        require_ok(document_open(&opened, link, &(read_options){.map = *name}, &error));
        const clv_source *source = opened.source;
        require(source->mesh.polygons.count > 500 && source->brushwork.brushes.count > 20 &&
                    source->start.given && source->warnings.all.count <= 1,
                "%s", *name);
        document_close(&opened);
    }
}

static png_picture view_in(const char *mode, const char *path, const char *const view[3])
{
    const char *out = scratch_path("view.png");
    json_t *facts = json_of(run_cleave("render", path, "--map", view[0], "--eye", view[1],
                                       "--target", view[2], "--mode", mode, "--size", "400x250",
                                       "--samples", "1", "-o", out, "--json"));
    // The second draws what is translucent.
    assert_true(number_in(facts, "draw_calls") >= 2);
    return load_png(out);
}

static void assert_draws_as_peeled(const char *path, const char *const view[3])
{
    png_picture peeled = view_in("peel", path, view);
    size_t wrong = wrong_pixels(view_in("hybrid", path, view), peeled);
    printf("# %s: %zu of 100000 pixels differ\n", view[0], wrong);
    assert_in_range(wrong, 0, 100);
}

TEST(quake_water_draws_as_peeled)
{
    assert_draws_as_peeled(bsp_path("librequake/lqdm3"),
                           (const char *[]){"lqdm3", "700,-300,-130", "560,-240,-190"});
}

TEST(openarena_water_and_glass_draw_as_peeled)
{
    assert_draws_as_peeled(openarena_maps_path(),
                           (const char *[]){"hydronex", "656,1100,40", "656,1296,-64"});
    assert_draws_as_peeled(openarena_maps_path(),
                           (const char *[]){"oa_spirit3", "300,3420,120", "184,3392,104"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_corpus_level_passes_the_check_with_all_its_light),
        cmocka_unit_test(one_scene_is_the_same_in_four_formats),
        cmocka_unit_test(a_level_and_its_source_agree_on_what_is_solid),
        cmocka_unit_test(locate_trace_and_sweep_agree_in_quake_and_quake_2),
        cmocka_unit_test(locate_trace_and_sweep_agree_in_quake_3),
        cmocka_unit_test(all_50_openarena_maps_open),
        cmocka_unit_test(quake_water_draws_as_peeled),
        cmocka_unit_test(openarena_water_and_glass_draw_as_peeled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
