// The processor's work on what moves: posing, cutting and ordering, up to the list of triangles.
#include "bench.h"

#include "support/movers.h"
#include "support/scenes.h"

#include <time.h>

enum {
    FRAMES = 50
};

typedef struct frames_job {
    mover_frames frames;
    unsigned wanted;
} frames_job;

// Of this thread, over frames at different moments. The walk of the level's own tree is left out.
static double milliseconds_a_frame(frames_job *job)
{
    double least = HUGE_VAL;
    for (int run = 0; run < 5; run++) {
        double sum = 0;
        for (int i = 0; i < FRAMES; i++) {
            mover_frames_look(&job->frames, (clv_vec3){3, 2, 0.02 * i}, job->wanted);
            clock_t start = clock();
            mover_frames_insert(&job->frames, 0.1 * i);
            sum += (double)(clock() - start);
        }
        least = lesser(least, sum);
    }
    return 1000 * least / CLOCKS_PER_SEC / FRAMES;
}

// Consumes the scene.
static double measure(clv_scene *scene, unsigned wanted)
{
    clv_tree *tree = NULL;
    must(tree = clv_tree_build(finished(scene), NULL, &error));
    frames_job job = {.wanted = wanted};
    mover_frames_open(&job.frames, tree);
    double milliseconds = milliseconds_a_frame(&job);
    mover_frames_close(&job.frames);
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
    return milliseconds;
}

// Pillars on a grid, one in four of glass, with glass tori of 100 triangles that slide and turn
// through those in the middle.
static clv_scene *hall(int pillars_a_side, int mover_count)
{
    clv_scene *scene = new_scene();
    uint32_t glass = add_color(scene, 0, 0, 1, 0.5), stone = add_color(scene, 1, 1, 1, 1);
    for (int y = 0; y < pillars_a_side; y++) {
        for (int x = 0; x < pillars_a_side; x++) {
            clv_vec3 foot = {4 * x - 2 * pillars_a_side, 4 * y - 2 * pillars_a_side, 0};
            add_box(scene, (x | y) % 2 ? stone : glass,
                    (clv_box){foot, vec3_add(foot, (clv_vec3){1, 1, 4})});
        }
    }
    uint64_t seed = 1;
    for (int i = 0; i < mover_count; i++) {
        clv_vec3 centre = random_point(&seed, 30), by = random_point(&seed, 4);
        centre.z = 2;
        by.z = 0;
        add_moving_shape(
            scene, (shape){SHAPE_TORUS, 0.5, 0.2, 10, 5}, glass, centre,
            (course){.axis = random_direction(&seed), .turn_seconds = 3, .move = {by, 2}});
    }
    return scene;
}

void bench_movers(void)
{
    double large = measure(hall(180, 100), HOLDS_TRANSLUCENT);
    const char *what = "100 movers of 100 triangles, among 194,400 polygons";
    row_at_most(what, large, "ms", 2);
    row_beside(what, large, "ms", "among 2,400", measure(hall(20, 100), HOLDS_TRANSLUCENT));
    row_beside(what, large, "ms", "25 movers", measure(hall(180, 25), HOLDS_TRANSLUCENT));
    row("The same in the bsp mode", measure(hall(180, 100), HOLDS_ANY), "ms");

    clv_scene *scene = new_scene();
    add_four_metaballs(scene, add_color(scene, 0, 0, 1, 0.5), 32);
    row_at_most("Four metaballs on a 32^3 grid, rebuilt and ordered",
                measure(scene, HOLDS_TRANSLUCENT), "ms", 8);
}
