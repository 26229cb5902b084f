// A real elevation tile beside an empty level, and a very large heightmap beside a common one.
#include "bench.h"

#include "render/headless.h"
#include "render/terrain_uploads.h"
#include "support/files.h"
#include "support/landscapes.h"
#include "support/program.h"

static process_cost cost_to_png(int runs, const char *path)
{
    return best_process_cost(
        runs, COMMAND(program_path(), "render", path, "-o", scratch_path("out.png")));
}

static void measure_srtm(void)
{
    const char *tile = find_in_corpus("terrain/srtm/N27E086.hgt");
    if (!tile) {
        row_skipped("SRTM tile to PNG", "set CLEAVE_CORPUS");
        return;
    }
    const char *empty = scratch_text("empty.level.json", "{\"cleave\": 1, \"objects\": []}");
    row_ratio_at_most("SRTM tile to PNG", cost_to_png(5, tile).wall_seconds, "s", "empty level",
                      cost_to_png(5, empty).wall_seconds, 5);
}

// The same hills at any resolution, with a lake across all of them if asked. Returns the level.
static const char *saved_hills(int side, bool with_lake)
{
    const char *name = named("%d.r16", side);
    if (!g_file_test(scratch_path(name), G_FILE_TEST_EXISTS)) {
        size_t count = (size_t)side * (size_t)side;
        g_autofree uint16_t *heights = g_new(uint16_t, count);
#pragma omp parallel for
        for (int row = 0; row < side; row++) {
            for (int column = 0; column < side; column++) {
                double height = hills_at(column / (side - 1.0), row / (side - 1.0));
                heights[(size_t)row * (size_t)side + (size_t)column] =
                    GUINT16_TO_LE((uint16_t)(32000 + 30000 * height));
            }
        }
        scratch_bytes(name, heights, count * sizeof *heights);
    }
    const char *lake = "{\"material\": \"water\", \"translate\": [0, 0, 270], \"polygon\": "
                       "[[0, 0, 0], [0, -8192, 0], [8192, -8192, 0], [8192, 0, 0]]}";
    return scratch_text(
        "hills.level.json",
        named("{\"cleave\": 1, \"materials\": {\"water\": {\"color\": [0, 0.4, 1], \"opacity\": "
              "0.5}},"
              " \"terrain\": {\"heights\": \"%s\", \"tile_size\": %d, \"height_scale\": 0.01},"
              " \"objects\": [%s]}",
              name, 8192 / (side - 1), with_lake ? lake : ""));
}

typedef struct frame_times {
    double whole, low, whole_by_tree;
} frame_times;

static frame_times time_frames(const char *path)
{
    clv_scene *scene = scene_of_file(path);
    clv_tree *tree = NULL;
    must(tree = clv_tree_build(scene, NULL, &error));
    drawing job = {.frame = {.camera = camera_resolve(scene, &(camera_request){0}, 16.0 / 9),
                             .width = 1280,
                             .height = 720,
                             .samples = 4}};
    must(job.drawer = renderer_create(scene, tree, &error));
    frame_times times = {.whole = milliseconds_in(job, MODE_HYBRID),
                         .whole_by_tree = milliseconds_in(job, MODE_BSP)};
    job.frame.camera.eye = (clv_vec3){4096, -7800, 600};
    job.frame.camera.target = (clv_vec3){4096, -6000, 250};
    times.low = milliseconds_in(job, MODE_HYBRID);
    renderer_destroy(job.drawer);
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
    return times;
}

typedef struct frame_traffic {
    double megabytes, draw_calls; // the mean, and the most
} frame_traffic;

// Over two seconds at 60 frames a second, after a first frame. The eye either orbits the whole map
// by half a degree a frame, or flies low over new ground and would cross it in a minute.
static frame_traffic traffic_of(const char *path, draw_mode mode, bool is_flying)
{
    enum {
        FRAMES = 120
    };
    clv_scene *scene = scene_of_file(path);
    clv_tree *tree = NULL;
    renderer *drawer = NULL;
    must(tree = clv_tree_build(scene, NULL, &error));
    must(drawer = renderer_create(scene, tree, &error));
    clv_camera start = camera_resolve(scene, &(camera_request){0}, 16.0 / 9);
    frame_settings frame = {
        .camera = start, .mode = mode, .width = 1280, .height = 720, .samples = 1};
    frame_traffic traffic = {0};
    for (int i = 0; i <= FRAMES; i++) {
        clv_vec3 arm = vec3_rotate(vec3_sub(start.eye, start.target), start.up, radians(i / 2.0));
        double y = -7800 + i * 8192 / 3600.0;
        frame.camera.eye = is_flying ? (clv_vec3){4096, y, 600} : vec3_add(start.target, arm);
        frame.camera.target = is_flying ? (clv_vec3){4096, y + 1800, 250} : start.target;
        frame_stats stats;
        uploads_begin();
        must(renderer_draw(drawer, &frame, &stats, &error));
        double bytes = (double)uploads_end();
        glFinish();
        traffic.megabytes += i > 0 ? bytes / 1e6 / FRAMES : 0;
        traffic.draw_calls = greater(traffic.draw_calls, (double)stats.draw_calls);
    }
    renderer_destroy(drawer);
    clv_tree_destroy(tree);
    clv_scene_destroy(scene);
    return traffic;
}

static void measure_traffic(void)
{
    frame_traffic flying = traffic_of(saved_hills(8193, false), MODE_HYBRID, true);
    row_at_most("Bytes uploaded for a frame of terrain, the eye moving", flying.megabytes, "MB",
                0.1);
    row("Most draw calls in those frames", flying.draw_calls, "");
    row_at_most("The same bytes, the eye orbiting",
                traffic_of(saved_hills(8193, false), MODE_HYBRID, false).megabytes, "MB", 0.1);
    row("The same bytes, flying over a lake in the bsp mode",
        traffic_of(saved_hills(8193, true), MODE_BSP, true).megabytes, "MB");
}

void bench_terrain(void)
{
    measure_srtm();
    process_cost opening = cost_to_png(2, saved_hills(8193, false));
    row("8193 x 8193 to PNG: time", opening.wall_seconds, "s");
    row_at_most("8193 x 8193 to PNG: peak memory", opening.peak_megabytes, "MB", 1000);

    headless_context headless;
    must(headless_open(&headless, &error));
    frame_times small = time_frames(saved_hills(1025, false));
    frame_times large = time_frames(saved_hills(8193, false));
    frame_times flooded = time_frames(saved_hills(8193, true));
    measure_traffic();
    headless_close(&headless);
    row_ratio_at_most("8193 x 8193: frame of it all", large.whole, "ms", "1025 x 1025", small.whole,
                      2);
    row_ratio_at_most("8193 x 8193: frame from low down", large.low, "ms", "1025 x 1025", small.low,
                      2);
    row_beside("8193 x 8193 with a lake: bsp frame", flooded.whole_by_tree, "ms", "hybrid",
               flooded.whole);
}
