// The CPU's work on moving objects: transforming, splitting and ordering their triangles.
#include "bench.h"

#include "document/document.h"
#include "support/files.h"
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
            mover_frames_begin(&job->frames, (clv_vec3){3, 2, 0.02 * i}, job->wanted);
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

static void add_torus(clv_scene *scene, uint32_t glass, clv_vec3 centre, double size,
                      uint64_t *seed)
{
    clv_vec3 by = random_point(seed, 4 * size);
    by.z = 0;
    add_moving_shape(scene, (shape){SHAPE_TORUS, 0.5 * size, 0.2 * size, 10, 5}, glass, centre,
                     (course){.axis = random_direction(seed), .turn_seconds = 3, .move = {by, 2}});
}

// Glass tori as large as a player, each starting at one of the map's things. None is culled.
static void measure_in_doom(const char *path, const char *map)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        row_skipped(map, "install freedoom");
        return;
    }
    document opened;
    must(document_open(&opened, path, &(read_options){.map = map}, &error) &&
         document_need_surfaces(&opened, NULL, &error) &&
         document_need_tree(&opened, NULL, &error));
    clv_scene *tori = new_scene();
    uint32_t glass = add_color(tori, 0, 0, 1, 0.5);
    uint64_t seed = 1;
    for (size_t i = 0; i < 100; i++) {
        clv_vec3 foot =
            opened.level.scene->billboards.items[i * opened.level.scene->billboards.count / 100]
                .position;
        add_torus(tori, glass, vec3_add(foot, (clv_vec3){0, 0, 30}), 40, &seed);
    }
    frames_job job = {.wanted = HOLDS_TRANSLUCENT};
    mover_frames_open(&job.frames, opened.level.tree);
    pose_set_free(&job.frames.poses);
    must(pose_set_create(&job.frames.poses, finished(tori), &error));
    row_at_most(named("100 glass movers of 100 triangles in Freedoom's %s", map),
                milliseconds_a_frame(&job), "ms", 2);
    mover_frames_close(&job.frames);
    clv_scene_destroy(tori);
    document_close(&opened);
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
        clv_vec3 centre = random_point(&seed, 30);
        centre.z = 2;
        add_torus(scene, glass, centre, 1, &seed);
    }
    return scene;
}

void bench_movers(void)
{
    measure_in_doom(FREEDOOM_PHASE_2, "MAP12");
    double large = measure(hall(180, 100), HOLDS_TRANSLUCENT);
    const char *what = "The same among glass and stone pillars, 194,400 polygons";
    row_at_most(what, large, "ms", 2);
    row_beside(what, large, "ms", "among 2,400", measure(hall(20, 100), HOLDS_TRANSLUCENT));
    row_beside(what, large, "ms", "25 movers", measure(hall(180, 25), HOLDS_TRANSLUCENT));
    row("The same in the bsp mode", measure(hall(180, 100), HOLDS_ANY), "ms");

    clv_scene *scene = new_scene();
    add_four_metaballs(scene, add_color(scene, 0, 0, 1, 0.5), 32);
    row_at_most("Four metaballs on a 32^3 grid, rebuilt and ordered",
                measure(scene, HOLDS_TRANSLUCENT), "ms", 8);
}
