// The time to the first picture of a large level, as one .clv and in chunks.
#include "bench.h"

#include "document/document.h"
#include "render/headless.h"
#include "support/files.h"
#include "support/program.h"
#include "viewer/world_view.h"

#include <stdio.h>

enum {
    SIDE = 1000, // of a mesh of hills, in squares of two triangles
};

static const char *saved_hills(void)
{
    const char *path = scratch_path("hills.obj");
    FILE *file = fopen(path, "w");
    for (int i = 0; file && i < (SIDE + 1) * (SIDE + 1); i++) {
        int x = i % (SIDE + 1), z = i / (SIDE + 1);
        fprintf(file, "v %d %.4f %d\n", x,
                9 * sin(x / 31.0) * cos(z / 23.0) + sin((x + 2 * z) / 7.0), z);
    }
    for (int i = 0; file && i < SIDE * SIDE; i++) {
        int first = i / SIDE * (SIDE + 1) + i % SIDE + 1, below = first + SIDE + 1;
        fprintf(file, "f %d %d %d\nf %d %d %d\n", first, below, below + 1, first, below + 1,
                first + 1);
    }
    if (!file || fclose(file) != 0) {
        give_up("%s cannot be written", path);
    }
    return path;
}

typedef struct opening {
    const char *path;
    streaming_mode streaming;
    double seconds; // the least so far
} opening;

// From the middle, a little above the hills, towards the horizon.
static void open_to_picture(opening *job)
{
    frame_settings frame = {.camera = {{SIDE / 2.0, 30, SIDE / 2.0},
                                       {SIDE, -60, 0.6 * SIDE},
                                       {0, 1, 0},
                                       .fov = DEFAULT_FOV},
                            .width = 1280,
                            .height = 720,
                            .samples = 1};
    double start = seconds_now();
    document opened;
    renderer *drawer = NULL;
    frame_stats stats;
    must(document_open(&opened, job->path, NULL, &error) &&
         (drawer =
              renderer_with_world(renderer_create(opened.level.scene, opened.level.tree, &error),
                                  opened.world, job->streaming)) &&
         renderer_draw(drawer, &frame, &stats, &error));
    renderer_finish();
    job->seconds = fmin(job->seconds, seconds_now() - start);
    renderer_destroy(drawer);
    document_close(&opened);
}

void bench_chunks(void)
{
    const char *source = saved_hills(), *whole = scratch_path("whole.clv"),
               *chunked = scratch_path("chunked.clv");
    process_cost as_one =
        best_process_cost(1, COMMAND(program_path(), "compile", source, "-o", whole));
    process_cost divided = best_process_cost(
        1, COMMAND(program_path(), "compile", source, "-o", chunked, "--chunk-size", "100"));
    row_beside("2 million triangles: compiling 100 chunks", divided.wall_seconds, "s", "one level",
               as_one.wall_seconds);
    headless_context headless;
    must(headless_open(&headless, &error));
    opening jobs[] = {{whole, STREAM_LIVE, INFINITY},
                      {chunked, STREAM_LIVE, INFINITY},
                      {chunked, STREAM_COMPLETE, INFINITY}};
    for (size_t i = 0; i < 3 * COUNT_OF(jobs); i++) {
        open_to_picture(&jobs[i % COUNT_OF(jobs)]);
    }
    headless_close(&headless);
    row_ratio_at_most("To the window's first picture", 1000 * jobs[1].seconds, "ms", "one level",
                      1000 * jobs[0].seconds, 0.1);
    row_beside("To a picture of all that is in view", 1000 * jobs[2].seconds, "ms", "one level",
               1000 * jobs[0].seconds);
}
