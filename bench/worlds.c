// Loading a .clv beside compiling its source, and a flight through a world of them.
#include "bench.h"

#include "document/document.h"
#include "formats/clv/world.h"
#include "render/headless.h"
#include "support/files.h"
#include "support/program.h"
#include "support/samples.h"
#include "viewer/world_view.h"

#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

enum {
    SIDE = 10, // of the world, in knots
    SPACING = 5,
};

typedef struct opening {
    const char *path;
    bool with_cells;
} opening;

static void open_level(void *data)
{
    const opening *job = data;
    document opened;
    must(document_open(&opened, job->path, NULL, &error) &&
         document_need_surfaces(&opened, NULL, &error) &&
         document_need_tree(&opened, NULL, &error) &&
         (!job->with_cells || document_need_cells(&opened, NULL, &error)));
    document_close(&opened);
}

static void compare_loading(const char *what, const char *source, const char *compiled,
                            bool with_cells)
{
    double loading = best_seconds(5, open_level, &(opening){compiled, with_cells});
    double compiling = best_seconds(with_cells ? 1 : 3, open_level, &(opening){source, with_cells});
    row_ratio_at_most(what, 1000 * loading, "ms", "its source", 1000 * compiling, 0.1);
}

// Each place has a hard link of its own, which is mapped, validated and uploaded as any other file.
static const char *world_of_copies(const char *compiled)
{
    g_autoptr(GString) text = g_string_new("{\"cleave\": 1, \"objects\": [");
    for (int i = 0; i < SIDE * SIDE; i++) {
        const char *name = named("chunk%d.clv", i);
        if (link(compiled, scratch_path(name)) != 0) {
            give_up("%s cannot be made", scratch_path(name));
        }
        g_string_append_printf(text, "%s{\"file\": \"%s\", \"translate\": [%d, %d, 0]}",
                               i > 0 ? "," : "", name, i % SIDE * SPACING, i / SIDE * SPACING);
    }
    return scratch_text("world.level.json", g_string_append(text, "]}")->str);
}

static void forget_peak_memory(void)
{
    malloc_trim(0);
    FILE *control = fopen("/proc/self/clear_refs", "w");
    if (!control || fputs("5", control) < 0 || fclose(control) != 0) {
        give_up("the peak of memory cannot be reset");
    }
}

static double peak_megabytes(void)
{
    g_autofree char *status = NULL;
    if (!g_file_get_contents("/proc/self/status", &status, NULL, NULL)) {
        give_up("the peak of memory cannot be read");
    }
    return 1024e-6 * strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL);
}

// Up and down every second lane, facing the horizon, and waiting at each knot for all that loads.
static void fly(renderer *drawer)
{
    frame_settings frame = {.camera = {.up = {0, 0, 1}, .fov = DEFAULT_FOV},
                            .width = 1280,
                            .height = 720,
                            .samples = 1};
    for (int lane = 0; lane < SIDE / 2; lane++) {
        int heading = lane % 2 == 0 ? 1 : -1;
        for (int stop = -1; stop < SIDE - 1; stop++) {
            frame.camera.eye = (clv_vec3){SPACING * (heading > 0 ? stop : SIDE - 1 - stop),
                                          SPACING * (2 * lane + 0.5), 2};
            frame.camera.target = vec3_add(frame.camera.eye, (clv_vec3){heading, 0, -0.2});
            for (frame_stats stats = {.is_unfinished = true}; stats.is_unfinished;) {
                must(renderer_draw(drawer, &frame, &stats, &error));
                renderer_finish();
            }
        }
    }
}

static void measure_flight(const char *path)
{
    forget_peak_memory();
    headless_context headless;
    document opened;
    must(headless_open(&headless, &error));
    double start = seconds_now();
    must(document_open(&opened, path, NULL, &error));
    row("World: time to open", 1000 * (seconds_now() - start), "ms");
    renderer *drawer = NULL;
    must(drawer =
             renderer_with_world(renderer_create(opened.level.scene, opened.level.tree, &error),
                                 opened.world, STREAM_LIVE));
    fly(drawer);
    double drawn = 0;
    for (uint32_t i = 0; i < opened.world->chunks->len; i++) {
        const held_chunk *held = world_held(opened.world, i);
        drawn += held->loaded_at > 0 ? held->part.summary.polygon_count : 0;
    }
    row_at_least("Flight: polygons that came into view", drawn / 1e6, "million", 20);
    row_at_most("Flight: peak memory", peak_megabytes(), "MB", 1000);
    renderer_destroy(drawer);
    document_close(&opened);
    headless_close(&headless);
}

void bench_worlds(void)
{
    const char *map = find_in_corpus("quake-map/librequake/lq1/maps/src/e4/e4m4.map");
    if (map) {
        compare_loading("e4m4: loading the tree and the cells", map, compiled_copy(map), true);
    }
    const char *source = saved_as_obj(large_knot(), "knot.obj"), *knot = compiled_copy(source);
    compare_loading("Knot: loading the tree", source, knot, false);
    compare_loading("Knot: loading the tree and the cells", source, knot, true);

    const char *path = world_of_copies(knot);
    measure_flight(path);
    process_cost whole = best_process_cost(1, COMMAND(program_path(), "render", path, "-o",
                                                      scratch_path("world.png"), "--samples", "1"));
    row("All of the world to PNG: time", whole.wall_seconds, "s");
    row_at_most("All of the world to PNG: peak memory", whole.peak_megabytes, "MB", 1000);
}
