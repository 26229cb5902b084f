// Compiling levels for Quake, beside ericw-tools. QBSP, VIS and LIGHT name its programs.
#include "bench.h"

#include "base/hash.h"
#include "compile/light/scene_light.h"
#include "compile/options.h"
#include "document/document.h"
#include "quake/engine_level.h"
#include "support/files.h"
#include "support/program.h"

#include <sys/wait.h>
#include <unistd.h>

enum {
    RUNS = 3,
    POINTS = 20000,
    CAMERAS = 20,
    TIMED_OUT = 124, // the exit status of timeout(1)
};

typedef struct quake_map {
    const char *name, *folder;
    double faces, clip_nodes; // as recorded from qbsp 2.0
} quake_map;

// The peer's vis does not finish the last in reasonable time.
static const quake_map maps[] = {{"lqdm3", "dm", 3744, 2359},
                                 {"lq_e1m7", "e1", 11708, 11994},
                                 {"e2m2", "e2", 9761, 10273},
                                 {"e4m4", "e4", 25409, 33466}};

#define COMPILE(path, output, ...)                                                                 \
    COMMAND(program_path(), "compile", path, "-o", scratch_path(output), __VA_ARGS__)

// The peer writes beside the map, so that is copied, as far from the WADs as it was.
static const char *copy_of(const quake_map *map)
{
    const char *path = find_in_corpus(
        named("quake-map/librequake/lq1/maps/src/%s/%s.map", map->folder, map->name));
    g_autofree char *text = NULL;
    if (!path || !g_file_get_contents(path, &text, NULL, NULL)) {
        return NULL;
    }
    g_autofree char *wads =
        g_canonicalize_filename(find_in_corpus("quake-map/librequake/texture-wads"), NULL);
    const char *link = scratch_path("texture-wads");
    if (!g_file_test(link, G_FILE_TEST_EXISTS) && symlink(wads, link) != 0) {
        give_up("cannot link %s", link);
    }
    return scratch_text(named("lq1/maps/src/dm/%s.map", map->name), text);
}

static bool is_open(int contents)
{
    return contents != IN_SOLID && contents != IN_SKY;
}

// Over the points that are open in both levels.
static void mean_faces_in_sight(const char *const paths[2], double means[2])
{
    engine_level levels[] = {engine_load(paths[0]), engine_load(paths[1])};
    size_t *known[] = {g_new0(size_t, levels[0].counts[LEAVES]),
                       g_new0(size_t, levels[1].counts[LEAVES])};
    uint64_t random = 1;
    means[0] = means[1] = 0;
    for (size_t found = 0; found < POINTS;) {
        clv_vec3 point = engine_random_point(levels, &random);
        bool counts = is_open(engine_contents(&levels[0], 0, 0, point)) &&
                      is_open(engine_contents(&levels[1], 0, 0, point));
        for (size_t i = 0; counts && i < 2; i++) {
            size_t leaf = engine_leaf_at(&levels[i], 0, point);
            known[i][leaf] = known[i][leaf] ? known[i][leaf] : faces_in_sight(&levels[i], leaf);
            means[i] += (double)known[i][leaf] / POINTS;
        }
        found += counts;
    }
    for (size_t i = 0; i < 2; i++) {
        g_free(known[i]);
        engine_free(&levels[i]);
    }
}

static void measure_geometry(const quake_map *map, const char *path, const char *qbsp,
                             double *own_time, double *peer_time)
{
    double own = INFINITY, peer = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        own = fmin(own, cpu_milliseconds(
                            COMPILE(path, "own.bsp", "--threads=1", "--vis=none", "--light=none")));
        peer = qbsp ? fmin(peer, cpu_milliseconds(COMMAND(qbsp, path))) : peer;
    }
    const char *title = named("%s: geometry with hulls, CPU time", map->name);
    if (qbsp) {
        row_ratio_at_most(title, own, "ms", "qbsp", peer, 1.0 / 3);
    } else {
        row(title, own, "ms");
    }
    engine_level level = engine_load(scratch_path("own.bsp"));
    row_ratio_at_most(named("%s: faces", map->name), (double)level.counts[FACES], "", "qbsp 2.0",
                      map->faces, 1);
    row_ratio_at_most(named("%s: clip nodes", map->name), (double)level.counts[CLIP_NODES], "",
                      "qbsp 2.0", map->clip_nodes, 1);
    engine_free(&level);
    *own_time = own;
    *peer_time = peer;
}

static bool files_are_equal(const char *one, const char *other)
{
    engine_level levels[] = {engine_load(one), engine_load(other)};
    bool are_equal = g_bytes_equal(levels[0].file, levels[1].file);
    engine_free(&levels[0]);
    engine_free(&levels[1]);
    return are_equal;
}

static process_cost measure_threads(const quake_map *map, const char *path, int runs)
{
    process_cost one = best_process_cost(runs, COMPILE(path, "own.bsp", "--threads=1"));
    process_cost two = best_process_cost(runs, COMPILE(path, "two.bsp", "--threads=2"));
    if (!files_are_equal(scratch_path("own.bsp"), scratch_path("two.bsp"))) {
        give_up("%s differs on two threads", map->name);
    }
    row_ratio_at_most(named("%s: all of it on two threads, with the same bytes", map->name),
                      1000 * two.wall_seconds, "ms", "one thread", 1000 * one.wall_seconds, 0.6);
    return one;
}

static void measure_largest(process_cost unlit, process_cost whole, const char *vis,
                            const char *theirs)
{
    row("e4m4: geometry and vis, CPU time", unlit.cpu_seconds, "s");
    row("e4m4: all of it, CPU time", whole.cpu_seconds, "s");
    row_at_most("e4m4: peak memory", whole.peak_megabytes, "MB", 500);
    int status = 0;
    if (vis && g_spawn_sync(NULL,
                            (char **)COMMAND("timeout", named("%.1f", 3 * unlit.wall_seconds), vis,
                                             "-threads", "1", theirs),
                            NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                            NULL, NULL, &status, NULL)) {
        row_at_least("e4m4: vis is still running at three times our geometry and vis (1 for yes)",
                     WEXITSTATUS(status) == TIMED_OUT, "", 1);
    }
}

static png_picture light_alone(const char *path, clv_vec3 eye, double yaw)
{
    cpu_milliseconds(COMMAND(
        program_path(), "render", path, "-o", scratch_path("light.png"), "--light-alone",
        "--size=320x240", "--fov=75", named("--eye=%g,%g,%g", eye.x, eye.y, eye.z),
        named("--target=%g,%g,%g", eye.x + 100 * cos(yaw), eye.y + 100 * sin(yaw), eye.z - 15)));
    return load_png(scratch_path("light.png"));
}

// As a share of the peer's mean, from places where a player fits.
static double light_difference(const char *own, const char *theirs)
{
    engine_level level = engine_load(theirs);
    uint64_t random = 1;
    double difference = 0, sum = 0;
    for (size_t found = 0; found < CAMERAS;) {
        clv_vec3 eye = engine_random_point(&level, &random);
        if (engine_contents(&level, 0, 1, eye) != IN_EMPTY ||
            engine_contents(&level, 0, 0, eye) != IN_EMPTY) {
            continue;
        }
        double yaw = random_between(&random, 0, 2 * PI);
        png_picture pictures[] = {light_alone(own, eye, yaw), light_alone(theirs, eye, yaw)};
        for (int i = 0; i < 3 * pictures->width * pictures->height; i++) {
            difference += abs(pictures[0].pixels[i] - pictures[1].pixels[i]);
            sum += pictures[1].pixels[i];
        }
        found++;
    }
    engine_free(&level);
    return difference / sum;
}

// What the window does for a save, on all cores, but for drawing.
static baker *open_and_bake(const char *path, const baker *earlier)
{
    document opened;
    scene_light layout;
    baker *oven = NULL;
    progress meter = tree_options_meter(NULL);
    must(document_open(&opened, path, &(read_options){0}, &error) &&
         document_need_tree(&opened, NULL, &error) &&
         scene_light_lay_out(&layout, opened.level.scene, &error) &&
         (oven = baker_create(&layout.input, &error)) &&
         baker_run(oven, CLV_LIGHT_FULL, earlier, (int)g_get_num_processors(), &meter, &error) &&
         scene_light_store(&layout, oven));
    scene_light_free(&layout);
    document_close(&opened);
    return oven;
}

static double milliseconds_to_move_a_light(const char *path)
{
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    g_autoptr(GString) moved = g_string_new(text);
    const char *key = strstr(strstr(text, "\"classname\" \"light\""), "\"origin\" \"");
    char *end, *first = strchr(key, ' ') + 2;
    const char *place = named("%g", strtod(first, &end) + 16);
    g_string_insert(g_string_erase(moved, first - text, end - first), first - text, place);
    const char *saved = scratch_text("lq1/maps/src/dm/moved.map", moved->str);
    baker *earlier = open_and_bake(path, NULL);
    double least = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        double start = seconds_now();
        baker_destroy(open_and_bake(saved, earlier));
        least = fmin(least, seconds_now() - start);
    }
    baker_destroy(earlier);
    return 1000 * least;
}

// Of each stage, in milliseconds of CPU time.
typedef struct stage_times {
    double geometry, vis, light;
} stage_times;

static void compare_light(const quake_map *map, const char *path, const char *theirs,
                          stage_times own, stage_times peer)
{
    const char *title = named("%s: light, CPU time", map->name);
    if (!g_getenv("LIGHT") || peer.vis == 0) {
        row(title, own.light, "ms");
        return;
    }
    peer.light = cpu_milliseconds(COMMAND(g_getenv("LIGHT"), "-threads", "1", "-lit", theirs));
    row_ratio_at_most(title, own.light, "ms", "light", peer.light, 0.5);
    row_ratio_at_most(named("%s: all of it, CPU time", map->name),
                      own.geometry + own.vis + own.light, "ms", "qbsp, vis and light",
                      peer.geometry + peer.vis + peer.light, 0.25);
    if (strcmp(map->name, "e2m2") == 0) {
        row_ratio_at_most("e2m2: reading and lighting it again after a light is moved",
                          milliseconds_to_move_a_light(path), "ms", "qbsp, vis and light",
                          peer.geometry + peer.vis + peer.light, 0.1);
    }
    row_at_most(named("%s: mean difference from that light", map->name),
                100 * light_difference(scratch_path("own.bsp"), theirs), "%", 5);
}

void bench_quake(void)
{
    const char *qbsp = g_getenv("QBSP"), *vis = qbsp ? g_getenv("VIS") : NULL;
    double own_sum = 0, peer_sum = 0;
    for (const quake_map *map = maps; map < maps + COUNT_OF(maps); map++) {
        const char *path = copy_of(map);
        if (!path) {
            row_skipped(map->name, "the corpus is absent");
            return;
        }
        const char *theirs = scratch_path(named("lq1/maps/src/dm/%s.bsp", map->name));
        bool is_largest = map == maps + COUNT_OF(maps) - 1;
        stage_times own = {0}, peer = {0};
        measure_geometry(map, path, qbsp, &own.geometry, &peer.geometry);
        process_cost unlit = best_process_cost(
            is_largest ? 1 : RUNS, COMPILE(path, "own.bsp", "--threads=1", "--light=none"));
        process_cost whole = measure_threads(map, path, is_largest ? 1 : RUNS);
        if (is_largest) {
            measure_largest(unlit, whole, vis, theirs);
            continue;
        }
        own.vis = 1000 * unlit.cpu_seconds - own.geometry;
        own.light = 1000 * (whole.cpu_seconds - unlit.cpu_seconds);
        own_sum += own.vis;
        if (vis) {
            peer_sum += peer.vis = cpu_milliseconds(COMMAND(vis, "-threads", "1", theirs));
            double means[2];
            mean_faces_in_sight((const char *[]){scratch_path("own.bsp"), theirs}, means);
            row_ratio_at_most(named("%s: mean faces in the PVS", map->name), means[0], "", "vis",
                              means[1], 1.05);
        }
        compare_light(map, path, theirs, own, peer);
    }
    if (vis) {
        row_ratio_at_most("Full vis of the first three, CPU time", own_sum, "ms", "vis", peer_sum,
                          0.2);
    } else {
        row("Full vis of the first three, CPU time", own_sum, "ms");
        row_skipped("The same in ericw-tools", "QBSP, VIS and LIGHT do not name them");
    }
}
