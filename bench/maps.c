// Quake map sources: the whole compile beside qbsp, and the speed of the questions.
#include "bench.h"

#include "base/hash.h"
#include "bsp/cells/cells.h"
#include "level/level.h"
#include "support/files.h"
#include "support/program.h"

#include <cleave/trace.h>

enum {
    QUESTIONS = 1 << 20
};

typedef struct quiz {
    level opened;
    clv_vec3 *points;
    size_t answered; // keeps the calls from being dropped
} quiz;

static const char *find_map(const char *name)
{
    return find_in_corpus(named("quake-map/librequake/lq1/maps/src/%s.map", name));
}

static void compare_with_qbsp(const char *name)
{
    const char *path = find_map(name), *qbsp = g_getenv("QBSP");
    const char *title = named("%s: CPU time", strchr(name, '/') + 1);
    if (!path) {
        row_skipped(title, "the corpus is absent");
        return;
    }
    double own =
        best_process_cost(3, COMMAND(program_path(), "info", path, "--threads", "1")).cpu_seconds;
    if (!qbsp) {
        row(title, 1000 * own, "ms");
        row_skipped("The same in qbsp", "QBSP does not name it");
        return;
    }
    process_cost peer = best_process_cost(3, COMMAND(qbsp, "-threads", "1", "-noclip", "-subdivide",
                                                     "0", path, scratch_path("map.bsp")));
    row_ratio_at_most(title, 1000 * own, "ms", "qbsp", 1000 * peer.cpu_seconds, 1);
}

static void locate_all(void *data)
{
    quiz *asked = data;
    for (size_t i = 0; i < QUESTIONS; i++) {
        asked->answered += clv_cells_locate(asked->opened.cells, asked->points[i]).contents;
    }
}

static void trace_all(void *data)
{
    quiz *asked = data;
    for (size_t i = 0; i < QUESTIONS; i++) {
        asked->answered +=
            clv_tree_trace(asked->opened.tree, asked->points[i], asked->points[(i + 1) % QUESTIONS])
                .hit;
    }
}

// Points in the void would flatter both, so these are spread evenly through the level's inside.
static void time_questions(const char *path)
{
    quiz asked = {.points = g_new(clv_vec3, QUESTIONS)};
    must(level_read(&asked.opened, path, &(read_options){0}, &error) &&
         level_carve(&asked.opened, NULL, &error) && level_compile(&asked.opened, NULL, &error));
    clv_box bounds = asked.opened.scene->bounds;
    uint64_t seed = 1;
    for (size_t i = 0; i < QUESTIONS;) {
        asked.points[i].x = random_between(&seed, bounds.min.x, bounds.max.x);
        asked.points[i].y = random_between(&seed, bounds.min.y, bounds.max.y);
        asked.points[i].z = random_between(&seed, bounds.min.z, bounds.max.z);
        i += contents_are_open(clv_cells_locate(asked.opened.cells, asked.points[i]).contents);
    }
    row_at_least("e2m2: locates a second", QUESTIONS / best_seconds(3, locate_all, &asked) / 1e6,
                 "million", 5);
    row_at_least("e2m2: traces a second", QUESTIONS / best_seconds(3, trace_all, &asked) / 1e6,
                 "million", 1);
    g_free(asked.points);
    level_close(&asked.opened);
}

void bench_maps(void)
{
    const char *names[] = {"dm/lqdm8", "dm/lqdm3", "e1/lq_e1m7", "e2/e2m2", "e4/e4m4"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        compare_with_qbsp(names[i]);
    }
    if (find_map("e2/e2m2")) {
        time_questions(find_map("e2/e2m2"));
    }
}
