// A whole check, without the heat map, beside `info`.
#include "bench.h"

#include "support/program.h"

#define ROUNDS 7
#define MOST_TIMES_INFO 5

// The two take turns, so that a busy moment does not fall on one alone.
static void compare(const char *name, const char *path, const char *map)
{
    if (!path || !g_file_test(path, G_FILE_TEST_EXISTS)) {
        row_skipped(name, "the file is absent");
        return;
    }
    const char *const commands[] = {"check", "info"};
    double seconds[] = {INFINITY, INFINITY};
    for (int i = 0; i < 2 * ROUNDS; i++) {
        process_cost cost = best_process_cost(
            1, COMMAND(program_path(), commands[i % 2], path, map ? "--map" : NULL, map));
        seconds[i % 2] = fmin(seconds[i % 2], cost.wall_seconds);
    }
    row_ratio_at_most(named("%s: check", name), 1000 * seconds[0], "ms", "info", 1000 * seconds[1],
                      MOST_TIMES_INFO);
}

void bench_check(void)
{
    compare(large_doom_maps[0].name, large_doom_maps[0].path, large_doom_maps[0].name);
    compare(large_quake_maps[1].name, find_in_corpus(large_quake_maps[1].path), NULL);
}
