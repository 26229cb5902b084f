// The size of the default splitter's trees, and what a second thread saves.
#include "bench.h"

enum {
    RUNS = 7
};

typedef struct compilation {
    const clv_scene *scene;
    clv_tree_options options;
    double fragments_per_polygon;
} compilation;

static void compile(void *data)
{
    compilation *job = data;
    clv_tree *tree = NULL;
    must(tree = clv_tree_build(job->scene, &job->options, &error));
    job->fragments_per_polygon =
        (double)clv_tree_fragment_count(tree) / (double)job->scene->polygons.count;
    clv_tree_destroy(tree);
}

// Returns the fragments per polygon, and consumes the scene.
static double compare_threads(const char *name, clv_scene *scene)
{
    // In turn, so that a change in the machine's load touches both alike.
    compilation one = {scene, {.threads = 1}, 0}, two = {scene, {.threads = 2}, 0};
    double one_seconds = INFINITY, two_seconds = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        one_seconds = fmin(one_seconds, best_seconds(1, compile, &one));
        two_seconds = fmin(two_seconds, best_seconds(1, compile, &two));
    }
    row(named("%s: polygons", name), (double)scene->polygons.count, "");
    row_ratio_at_most(named("%s: time on two threads", name), 1000 * two_seconds, "ms",
                      "one thread", 1000 * one_seconds, 0.65);
    clv_scene_destroy(scene);
    return one.fragments_per_polygon;
}

// The baseline is what the prototype of the splitter reached on the same file.
static void measure_model(const char *name, const char *file, double baseline)
{
    const char *path = find_assimp_model(file);
    if (!path) {
        row_skipped(name, "install assimp-testmodels");
        return;
    }
    double fragments = compare_threads(name, scene_of_file(path));
    row_ratio_at_most(named("%s: fragments per polygon", name), fragments, "", "prototype",
                      baseline, 1.05);
}

void bench_compile(void)
{
    row_at_most("Knot: fragments per polygon", compare_threads("Knot", large_knot()), "", 1.15);
    measure_model("House", "IFC/AC14-FZK-Haus.ifc", 1.37);
    measure_model("Engine", "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb", 1.54);
}
