// The size of the default splitter's trees, and what a second thread saves.
#include "bench.h"

enum {
    RUNS = 7
};

static double seconds_to_compile(const clv_scene *scene, int threads, size_t *fragments)
{
    clv_tree *tree = NULL;
    double start = seconds_now();
    must(tree = clv_tree_build(scene, &(clv_tree_options){.threads = threads}, &error));
    double seconds = seconds_now() - start;
    *fragments = clv_tree_fragment_count(tree);
    clv_tree_destroy(tree);
    return seconds;
}

// Returns the fragments per polygon, and consumes the scene.
static double compare_threads(const char *name, clv_scene *scene)
{
    // In turn, so that a change in the machine's load touches both alike.
    double one = INFINITY, two = INFINITY, polygons = (double)scene->polygons.count;
    size_t fragments = 0;
    for (int i = 0; i < RUNS; i++) {
        one = fmin(one, seconds_to_compile(scene, 1, &fragments));
        two = fmin(two, seconds_to_compile(scene, 2, &fragments));
    }
    row(named("%s: polygons", name), polygons, "");
    row_ratio_at_most(named("%s: time on two threads", name), 1000 * two, "ms", "one thread",
                      1000 * one, 0.65);
    clv_scene_destroy(scene);
    return (double)fragments / polygons;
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
