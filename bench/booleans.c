// Booleans beside npm's manifold-3d, which also judges whether each result is a manifold.
#include "bench.h"

#include "formats/export/model.h"
#include "formats/formats.h"
#include "solid/boolean.h"
#include "solid/solids.h"
#include "support/files.h"
#include "support/program.h"

#define CGAL_DATA "/usr/share/doc/libcgal-dev/data.tar.gz"
#define BUNNY "data/meshes/bunny00.off"

enum {
    RUNS = 5,
    RANDOM_PAIRS = 20,
    CHAIN = 100,
};

// `words` ends with NULL. Returns the first two numbers that it prints.
static void ask_manifold(const char *job, char **words, double answers[2])
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "node", source_path("bench/manifold.mjs"), getenv("MANIFOLD"),
                            job, NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *out = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, NULL, &status,
                      NULL) ||
        status != 0) {
        give_up("manifold-3d did not run");
    }
    char *rest = NULL;
    answers[0] = g_ascii_strtod(out, &rest);
    answers[1] = g_ascii_strtod(rest, NULL);
}

// Writes it as `cleave boolean` does, and adds its path to the list.
static void save(const clv_source *solid, GPtrArray *paths)
{
    const char *path = scratch_path(named("solid_%p_%u.obj", (void *)paths, paths->len));
    clv_scene *scene = scene_of_source(solid);
    model made = {.turn = transform_identity(), .scale = 1};
    must(model_add_surfaces(&made, scene, &(surface_options){.is_flat = true}, &error) &&
         write_obj(path, &made, false, &error));
    model_free(&made);
    clv_scene_destroy(scene);
    g_ptr_array_add(paths, (char *)path);
}

static void time_the_bunny(void)
{
    if (!g_file_test(CGAL_DATA, G_FILE_TEST_EXISTS)) {
        row_skipped("The bunny less a moved copy", "install libcgal-demo");
        return;
    }
    run_tool("tar", "xzf", CGAL_DATA, BUNNY);
    clv_source *a = solid_in_file(scratch_path(BUNNY)),
               *b = placed_solid(a, transform_translation((clv_vec3){0.1, 0.05, 0.02}));
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    save(a, paths);
    save(b, paths);
    g_ptr_array_add(paths, NULL);
    double least = HUGE_VAL, own_volume = 0, peer[2];
    for (int run = 0; run < RUNS; run++) {
        json_t *result = json_of(run_cleave("boolean", "difference", paths->pdata[0],
                                            paths->pdata[1], "-o", "less.stl", "--json"));
        least = lesser(least, 1000 * number_in(result, "seconds"));
        own_volume = number_in(result, "volume");
    }
    ask_manifold("subtract", (char **)paths->pdata, peer);
    row_ratio_at_most("The bunny less a moved copy: CPU time", least, "ms", "manifold-3d", peer[0],
                      1);
    row_beside("The same: volume", 1e6 * own_volume, "millionths", "manifold-3d", 1e6 * peer[1]);
    clv_source_destroy(a);
    clv_source_destroy(b);
}

static double volume_alone(const clv_source *solid)
{
    clv_source *alone = NULL;
    must((alone = clv_source_boolean(CLV_UNION, &solid, 1, &error)) != NULL);
    double inside = mesh_volume(alone);
    clv_source_destroy(alone);
    return inside;
}

// Consumes both. Returns by what share the sum of the volumes is out.
static double save_all_three(clv_source *a, clv_source *b, GPtrArray *paths)
{
    double sum = 0, wanted = volume_alone(a) + volume_alone(b);
    for (clv_operation how = CLV_UNION; how <= CLV_INTERSECTION; how++) {
        clv_source *result = combined(how, a, b);
        sum += how == CLV_DIFFERENCE ? 0 : mesh_volume(result);
        save(result, paths);
        clv_source_destroy(result);
    }
    clv_source_destroy(a);
    clv_source_destroy(b);
    return fabs(sum / wanted - 1);
}

static void report_accepted(const char *what, GPtrArray *paths)
{
    double count = paths->len, answers[2];
    g_ptr_array_add(paths, NULL);
    ask_manifold("accept", (char **)paths->pdata, answers);
    row_at_least(named("%s: results that manifold-3d accepts, of %.0f", what, count), answers[0],
                 "", count);
}

static void try_hard_pairs(void)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    double worst = 0;
    for (size_t i = 0; i < HARD_PAIR_COUNT; i++) {
        const char *a = find_in_corpus(named("mesh/manifold/%s.obj", hard_pairs[i][0])),
                   *b = find_in_corpus(named("mesh/manifold/%s.obj", hard_pairs[i][1]));
        if (!a || !b) {
            row_skipped("Hard pairs", "the corpus is absent");
            return;
        }
        worst = greater(worst, save_all_three(solid_in_file(a), solid_in_file(b), paths));
    }
    report_accepted("Hard pairs", paths);
    row("Hard pairs: the worst error in the sum of volumes", 1e9 * worst, "billionths");
}

static clv_source *random_ring(uint64_t *seed)
{
    return shape_solid((shape){SHAPE_TORUS, 0.6, 0.2, 12, 6}, random_place(seed, 0.8));
}

// Each step of the chain reads what the last one wrote.
static void try_random_solids(void)
{
    uint64_t seed = 1;
    g_autoptr(GPtrArray) pairs = g_ptr_array_new(), chain = g_ptr_array_new();
    for (int i = 0; i < RANDOM_PAIRS; i++) {
        clv_source *a = random_ring(&seed);
        save_all_three(a, i % 4 ? random_ring(&seed) : placed_solid(a, transform_identity()),
                       pairs);
    }
    report_accepted("Random pairs", pairs);
    clv_source *solid = box_solid((clv_box){{-1, -1, -1}, {1, 1, 1}}, transform_identity());
    for (int i = 0; i < CHAIN; i++) {
        clv_source *tool = random_ring(&seed),
                   *next = combined(i % 3 ? CLV_DIFFERENCE : CLV_UNION, solid, tool);
        save(next, chain);
        clv_source_destroy(tool);
        clv_source_destroy(next);
        clv_source_destroy(solid);
        solid = solid_in_file(chain->pdata[i]);
    }
    clv_source_destroy(solid);
    report_accepted("A chain through OBJ files", chain);
}

void bench_booleans(void)
{
    if (!getenv("MANIFOLD")) {
        row_skipped("Booleans",
                    "set MANIFOLD to a folder in which `npm install manifold-3d` has run");
        return;
    }
    time_the_bunny();
    try_hard_pairs();
    try_random_solids();
}
