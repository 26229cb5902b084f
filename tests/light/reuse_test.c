// Baking again after an edit gives the bytes of a fresh bake, for a part of the work.
#include "base/hash.h"
#include "compile/light/scene_light.h"
#include "compile/options.h"
#include "light/probe.h"
#include "quake/maps.h"

enum {
    LAMPS = 8,
    CRATES = 6,
    EDITS = 12,
};

typedef struct hall {
    clv_vec3 lamps[LAMPS], crates[CRATES];
    const char *keys;
} hall;

typedef struct version {
    document opened;
    scene_light layout;
} version;

static clv_vec3 place_in_hall(uint64_t *random, double z)
{
    return (clv_vec3){100 + random_below(random, 3800), 60 + random_below(random, 300), z};
}

static version *version_of(const hall *plan)
{
    GString *text = g_string_insert(map_of_room(BOX(0, 0, 0, 4096, 448, 256), 0), 2, plan->keys);
    g_autoptr(GString) rest = g_string_new(NULL);
    for (size_t i = 0; i < CRATES; i++) {
        append_map_box(text, "wood", box_grown((clv_box){plan->crates[i], plan->crates[i]}, 30));
    }
    for (size_t i = 0; i < LAMPS; i++) {
        g_string_append_printf(
            rest, "{\n\"classname\" \"light\"\n\"origin\" \"%g %g %g\"\n\"style\" \"%zu\"\n}\n",
            plan->lamps[i].x, plan->lamps[i].y, plan->lamps[i].z, i % 2);
    }
    version *made = g_new(version, 1);
    require_ok(
        document_open(&made->opened, save_map(text, rest->str), &(read_options){0}, &error) &&
        document_need_surfaces(&made->opened, NULL, &error) &&
        scene_light_lay_out(&made->layout, made->opened.level.scene, &error));
    return made;
}

static void version_free(version *made)
{
    scene_light_free(&made->layout);
    document_close(&made->opened);
    g_free(made);
}

static baker *baked(const version *level, const baker *earlier, int threads)
{
    progress meter = tree_options_meter(NULL);
    baker *oven;
    require_ok((oven = baker_create(&level->layout.input, &error)) &&
               (threads == 1 || baker_run(oven, CLV_LIGHT_FAST, NULL, threads, &meter, &error)) &&
               baker_run(oven, CLV_LIGHT_FULL, earlier, threads, &meter, &error));
    return oven;
}

static void assert_same_bytes(const baker *one, const baker *other)
{
    for (size_t i = 0; i < baker_patch_count(one); i++) {
        baked_patch a = baker_patch(one, i), b = baker_patch(other, i);
        assert_int_equal(a.layer_count, b.layer_count);
        assert_memory_equal(a.pixels, b.pixels, 3 * (size_t)a.layer_count * a.size[0] * a.size[1]);
    }
}

static void edit_and_compare(const char *keys)
{
    uint64_t random = 7;
    hall plan = {.keys = keys};
    for (size_t i = 0; i < LAMPS; i++) {
        plan.lamps[i] = place_in_hall(&random, 200);
        plan.crates[i % CRATES] = place_in_hall(&random, 90);
    }
    baker *earlier = NULL;
    size_t relit = 0, all = 0;
    for (int i = 0; i <= EDITS; i++) {
        *(i % 2 ? &plan.lamps[i % LAMPS] : &plan.crates[i % CRATES]) =
            place_in_hall(&random, i % 2 ? 200 : 90);
        version *level = version_of(&plan);
        baker *fresh = baked(level, NULL, 1), *again = baked(level, earlier, 2);
        assert_same_bytes(fresh, again);
        relit += earlier ? baker_relit_count(again) : 0;
        all += earlier ? baker_patch_count(again) : 0;
        baker_destroy(fresh);
        baker_destroy(earlier);
        earlier = again;
        version_free(level);
    }
    baker_destroy(earlier);
    print_message("# %zu of %zu patches were lit again\n", relit, all);
    assert_in_range(relit, 1, all / 2);
}

TEST(with_direct_light)
{
    edit_and_compare("");
}

TEST(with_dirt_and_a_bounce)
{
    edit_and_compare("\"_dirt\" \"1\"\n\"_bounce\" \"1\"\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_direct_light),
        cmocka_unit_test(with_dirt_and_a_bounce),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
