// Quake map sources: the whole compile beside qbsp, and the speed of the queries.
#include "bench.h"

#include "base/hash.h"
#include "document/document.h"
#include "level/cells.h"
#include "support/files.h"
#include "support/program.h"

#include <cleave/trace.h>

enum {
    RUNS = 5,
    QUERIES = 1 << 20,
};

typedef struct query_job {
    document opened;
    clv_vec3 *points;
    size_t answered; // keeps the calls from being dropped
} query_job;

static void compare_with_qbsp(const named_level *map)
{
    const char *source = find_in_corpus(map->path), *qbsp = g_getenv("QBSP");
    const char *title = named("%s: CPU time", map->name);
    g_autofree char *text = NULL;
    if (!source || !g_file_get_contents(source, &text, NULL, NULL)) {
        row_skipped(title, "the corpus is absent");
        return;
    }
    // Away from its WADs.
    const char *path = scratch_text("alone.map", text);
    double own = INFINITY, peer = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        own = fmin(own, cpu_milliseconds(COMMAND(program_path(), "info", path, "--threads", "1")));
        peer = qbsp ? fmin(peer, cpu_milliseconds(COMMAND(qbsp, "-noclip", path))) : peer;
    }
    if (qbsp) {
        row_ratio_at_most(title, own, "ms", "qbsp", peer, 1.0 / 3);
    } else {
        row(title, own, "ms");
        row_skipped("The same in qbsp", "QBSP does not name it");
    }
    json_t *facts = json_of(run_cleave("info", path, "--json"));
    row_ratio_at_most(named("%s: faces", map->name), number_in(facts, "fragments"), "", "qbsp 2.0",
                      map->faces, 1);
    row_ratio_at_most(named("%s: open cells", map->name), number_in(facts, "cells"), "", "qbsp 2.0",
                      map->leaves, 1);
}

static void locate_all(void *data)
{
    query_job *job = data;
    for (size_t i = 0; i < QUERIES; i++) {
        job->answered += clv_cells_locate(job->opened.level.cells, job->points[i]).contents;
    }
}

static void trace_all(void *data)
{
    query_job *job = data;
    for (size_t i = 0; i < QUERIES; i++) {
        job->answered +=
            clv_tree_trace(job->opened.level.tree, job->points[i], job->points[(i + 1) % QUERIES])
                .hit;
    }
}

// Points in the void would flatter both, so these are spread evenly through the level's inside.
static void time_queries(const char *path)
{
    query_job job = {.points = g_new(clv_vec3, QUERIES)};
    must(document_open(&job.opened, path, &(read_options){0}, &error) &&
         document_need_surfaces(&job.opened, NULL, &error) &&
         document_need_tree(&job.opened, NULL, &error));
    clv_box bounds = job.opened.level.scene->bounds;
    uint64_t seed = 1;
    for (size_t i = 0; i < QUERIES;) {
        job.points[i].x = random_between(&seed, bounds.min.x, bounds.max.x);
        job.points[i].y = random_between(&seed, bounds.min.y, bounds.max.y);
        job.points[i].z = random_between(&seed, bounds.min.z, bounds.max.z);
        i += contents_are_open(clv_cells_locate(job.opened.level.cells, job.points[i]).contents);
    }
    row_at_least("e2m2: locates a second", QUERIES / best_seconds(3, locate_all, &job) / 1e6,
                 "million", 5);
    row_at_least("e2m2: traces a second", QUERIES / best_seconds(3, trace_all, &job) / 1e6,
                 "million", 1);
    g_free(job.points);
    document_close(&job.opened);
}

void bench_maps(void)
{
    for (size_t i = 0; i < COUNT_OF(large_quake_maps); i++) {
        compare_with_qbsp(&large_quake_maps[i]);
    }
    const char *e2m2 = find_in_corpus(large_quake_maps[1].path);
    if (e2m2) {
        time_queries(e2m2);
    }
}
