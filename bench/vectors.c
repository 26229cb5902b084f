// From polygons in memory to an SVG file, beside GL2PS.
#include "bench.h"

#include "formats/svg/svg.h"
#include "support/files.h"
#include "support/scenes.h"

#include <stdio.h>

enum {
    RUNS = 5
};

static void compile_and_write(void *data)
{
    const vector_job *job = data;
    // Replacing a file would wait for the disk, which the peer does not.
    remove(job->path);
    clv_tree *tree = NULL;
    frame_stats stats;
    must((tree = clv_tree_build(job->scene, &(clv_tree_options){.threads = 1}, &error)) &&
         write_svg(job->path, "", tree, &job->frame, NULL, &stats, &error));
    clv_tree_destroy(tree);
}

static double polygons_in(const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL)) {
        give_up("%s cannot be read", path);
    }
    double count = 0;
    for (const char *at = text; (at = strstr(at, "<polygon")); at++) {
        count++;
    }
    return count;
}

// Seen from a corner, each shows only a thin sliver.
static double seconds_for_stack(int count)
{
    clv_scene *stack = new_scene();
    for (int i = 0; i < count; i++) {
        clv_vec3 corners[4];
        box_side((clv_box){{0, 0, 0}, {1, 1, (double)i / count}}, 5, corners);
        add_face(stack, DEFAULT_MATERIAL, 4, corners);
    }
    finished(stack);
    vector_job job = {stack,
                      {.camera = camera_resolve(stack, &(camera_request){0}, 1280.0 / 720),
                       .width = 1280,
                       .height = 720,
                       .samples = 4},
                      scratch_path("stack.svg")};
    double seconds = best_seconds(RUNS, compile_and_write, &job);
    clv_scene_destroy(stack);
    return seconds;
}

void bench_vectors(void)
{
    row_ratio_at_most("10,000 stacked quads: time", 1000 * seconds_for_stack(10000), "ms",
                      "1,000 of them", 1000 * seconds_for_stack(1000), 15);
    clv_scene *knot = small_knot();
    vector_job job = {knot,
                      {.camera = camera_resolve(knot, &(camera_request){0}, 800.0 / 600),
                       .width = 800,
                       .height = 600,
                       .samples = 4},
                      scratch_path("knot.svg")};
    double own = 1000 * best_seconds(RUNS, compile_and_write, &job), count = polygons_in(job.path);
#ifdef WITH_GL2PS
    double peer = 1000 * seconds_in_gl2ps(RUNS, job);
    row_ratio_at_most("Knot of 20,000 triangles: polygons", count, "", "GL2PS",
                      polygons_in(job.path), 0.25);
    row_ratio_at_most("Knot of 20,000 triangles: time", own, "ms", "GL2PS", peer, 0.2);
#else
    row("Knot of 20,000 triangles: polygons", count, "");
    row("Knot of 20,000 triangles: time", own, "ms");
    row_skipped("The same in GL2PS", "install libgl2ps-dev, and configure again");
#endif
    clv_scene_destroy(knot);
}
