// The exact frame beside the unsorted one, which is the floor, and beside depth peeling. The
// second ratio has no target, because no code can meet one on a software renderer.
#include "bench.h"

#include "render/gl.h"
#include "render/headless.h"
#include "render/renderer.h"

#include <stdio.h>

static void draw(void *data)
{
    drawing *job = data;
    clv_camera *camera = &job->frame.camera;
    camera->eye = vec3_add(camera->target,
                           vec3_rotate(vec3_sub(camera->eye, camera->target), camera->up, 1e-3));
    frame_stats stats;
    must(renderer_draw(job->drawer, &job->frame, &stats, &error));
    renderer_finish();
}

double milliseconds_in(drawing job, draw_mode mode)
{
    job.frame.mode = mode;
    return 1000 * best_seconds(mode == MODE_PEEL ? 3 : 10, draw, &job);
}

// Consumes the scene.
static void measure(const char *name, clv_scene *scene, double target)
{
    clv_tree *tree = NULL;
    must(tree = clv_tree_build(scene, NULL, &error));
    drawing job = {.frame = {.camera = camera_resolve(scene, &(camera_request){0}, 800.0 / 600),
                             .width = 800,
                             .height = 600,
                             .samples = 1,
                             .xray = true,
                             .xray_opacity = 0.5}};
    must(job.drawer = renderer_create(scene, tree, &error));
    // In turn, so that a change in the machine's load touches all alike.
    double exact = INFINITY, unsorted = INFINITY, peeled = INFINITY;
    for (int i = 0; i < 5; i++) {
        exact = fmin(exact, milliseconds_in(job, MODE_HYBRID));
        unsorted = fmin(unsorted, milliseconds_in(job, MODE_ZBUFFER));
        peeled = fmin(peeled, milliseconds_in(job, MODE_PEEL));
    }
    const char *what = named("%s: hybrid", name);
    row_ratio_at_most(what, exact, "ms", "unsorted", unsorted, target);
    row_beside(what, exact, "ms", "depth peeling", peeled);
    renderer_destroy(job.drawer);
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
}

void bench_frames(void)
{
    headless_context headless;
    must(headless_open(&headless, &error));
    measure("Knot of 20,000 triangles", small_knot(), 1.1);
    measure("Knot of 200,000 triangles", large_knot(), 1.15);
    printf("\nDrawn by %s.\n", gl_renderer_name());
    headless_close(&headless);
}
