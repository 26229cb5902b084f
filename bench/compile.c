// The size of the default splitter's trees, and what a second thread saves.
#include "bench.h"

#include "support/scenes.h"

enum {
    RUNS = 7
};

static double seconds_to_compile(const clv_scene *scene, clv_tree_options options,
                                 size_t *fragments)
{
    clv_tree *tree = NULL;
    double start = seconds_now();
    must(tree = clv_tree_build(scene, &options, &error));
    double seconds = seconds_now() - start;
    *fragments = clv_tree_fragment_count(tree);
    clv_tree_destroy(tree);
    return seconds;
}

// Returns the number of fragments.
static size_t compare_threads(const char *name, const clv_scene *scene)
{
    // In turn, so that a change in the machine's load touches both alike.
    double one = INFINITY, two = INFINITY, polygons = (double)scene->mesh.polygons.count;
    size_t fragments = 0;
    for (int i = 0; i < RUNS; i++) {
        one = fmin(one, seconds_to_compile(scene, (clv_tree_options){.threads = 1}, &fragments));
        two = fmin(two, seconds_to_compile(scene, (clv_tree_options){.threads = 2}, &fragments));
    }
    row(named("%s: triangles", name), polygons, "");
    row_ratio_at_most(named("%s: time on two threads", name), 1000 * two, "ms", "one thread",
                      1000 * one, 1 / 1.7);
    return fragments;
}

// Consumes the scene.
static clv_scene *as_triangles(clv_scene *scene)
{
    clv_scene *made = new_scene();
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        const polygon *face = &scene->mesh.polygons.items[i];
        for (size_t k = 2; k < face->corner_count; k++) {
            add_face(made, DEFAULT_MATERIAL, 3,
                     (clv_vec3[]){scene_corner(scene, face, 0)->position,
                                  scene_corner(scene, face, k - 1)->position,
                                  scene_corner(scene, face, k)->position});
        }
    }
    clv_scene_destroy(scene);
    return finished(made);
}

// The targets are the splitter's own fragment counts at the normal and the best effort, on the file
// read as triangles. A tree does not depend on the machine, so any rise is a change in the
// compiler.
static void measure_model(const char *name, const char *file, double normal, double best)
{
    const char *path = find_assimp_model(file);
    if (!path) {
        row_skipped(name, "install assimp-testmodels");
        return;
    }
    clv_scene *scene = as_triangles(scene_of_file(path));
    size_t fragments = compare_threads(name, scene);
    row_at_most(named("%s: fragments", name), (double)fragments, "", normal);
    double seconds =
        seconds_to_compile(scene, (clv_tree_options){.effort = CLV_EFFORT_BEST}, &fragments);
    row_at_most(named("%s: fragments at the best effort", name), (double)fragments, "", best);
    row(named("%s: time at the best effort", name), seconds, "s");
    clv_scene_destroy(scene);
}

void bench_compile(void)
{
    clv_scene *knot = large_knot();
    double fragments = (double)compare_threads("Knot", knot);
    row_at_most("Knot: fragments per triangle", fragments / (double)clv_scene_polygon_count(knot),
                "", 1.15);
    clv_scene_destroy(knot);
    measure_model("House", "IFC/AC14-FZK-Haus.ifc", 45735, 43686);
    measure_model("Engine", "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb", 164366,
                  149473);
}
