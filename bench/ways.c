// Paths and routes between random points of a Quake map.
#include "bench.h"

#include "base/hash.h"
#include "level/level.h"

#include <cleave/cleave.h>
#include <cleave/io.h>

enum {
    PATHS = 2000,
    ROUTES = 100,
};

static const clv_vec3 HALF_SIZE = {16, 16, 28};

typedef struct questions {
    clv_pathfinder *finder;
    clv_vec3 ends[PATHS][2];
} questions;

static clv_vec3 free_point(const clv_level *level, uint64_t *seed)
{
    for (clv_box box = level->scene->bounds;;) {
        clv_vec3 point = {random_between(seed, box.min.x, box.max.x),
                          random_between(seed, box.min.y, box.max.y),
                          random_between(seed, box.min.z, box.max.z)};
        if (clv_cells_locate(level->cells, point).contents < CLV_CONTENTS_SKY &&
            !clv_tree_sweep(level->tree, level->cells, HALF_SIZE, point, point).hit) {
            return point;
        }
    }
}

static bool has_path(clv_pathfinder *finder, const clv_vec3 ends[2])
{
    clv_way way;
    must(clv_pathfinder_find(finder, ends[0], ends[1], &way, &error));
    return way.found;
}

static void find_paths(void *data)
{
    const questions *asked = data;
    for (size_t i = 0; i < PATHS; i++) {
        has_path(asked->finder, asked->ends[i]);
    }
}

// Doors are shut to a flying box, so most pairs have no path, and that is known at once.
static void measure_paths(const clv_level *level, questions *asked)
{
    clv_path_options options = {sizeof options, .half_size = HALF_SIZE};
    double start = seconds_now();
    must(asked->finder = clv_pathfinder_create(level, &options, &error));
    row("e2m2: creating a pathfinder", 1000 * (seconds_now() - start), "ms");
    uint64_t seed = 1;
    for (int must_be_joined = 1; must_be_joined >= 0; must_be_joined--) {
        for (size_t i = 0; i < PATHS;
             i += !must_be_joined || has_path(asked->finder, asked->ends[i])) {
            asked->ends[i][0] = free_point(level, &seed);
            asked->ends[i][1] = free_point(level, &seed);
        }
        row_at_least(must_be_joined ? "Paths between points that have one"
                                    : "Paths between any points",
                     PATHS / best_seconds(5, find_paths, asked), "a second", 10000);
    }
    clv_pathfinder_destroy(asked->finder);
}

static void measure_routes(const clv_level *level, const questions *asked)
{
    clv_router *router = NULL;
    double start = seconds_now();
    must(router = clv_router_create(level, NULL, &error));
    row("e2m2: creating a router", 1000 * (seconds_now() - start), "ms");
    start = seconds_now();
    for (size_t i = 0; i < ROUTES; i++) {
        clv_way way;
        must(clv_router_find(router, asked->ends[i][0], asked->ends[i][1], &way, &error));
    }
    row("A route between any points", 1000 * (seconds_now() - start) / ROUTES, "ms");
    clv_router_destroy(router);
}

void bench_ways(void)
{
    const char *path = find_in_corpus("quake-map/librequake/lq1/maps/src/e2/e2m2.map");
    if (!path) {
        row_skipped("e2m2", "the corpus is absent");
        return;
    }
    clv_level *level = NULL;
    must(level = clv_level_open(path, NULL, &error));
    g_autofree questions *asked = g_new(questions, 1);
    measure_paths(level, asked);
    measure_routes(level, asked);
    clv_level_destroy(level);
}
