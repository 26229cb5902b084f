// Building a WAD's nodes, blockmaps and reject tables on one thread, beside ZDBSP.
#include "bench.h"
#include "doom/lump_lists.h"
#include "doom/rooms.h"
#include "support/program.h"

enum {
    RUNS = 5,
    ZOKUMBSP_SEGS_IN_MAP12 = 18262, // version 1.1.1, which Debian lacks
};

#define BUILD(path, ...)                                                                           \
    COMMAND(program_path(), "compile", path, "-o", scratch_path("own.wad"), "--threads=1",         \
            __VA_ARGS__)

typedef struct wad_counts {
    double segs, subsectors, rejected_pairs;
} wad_counts;

// Of one map with vanilla nodes, or of all for NULL.
static wad_counts counts_in(const char *path, const char *map)
{
    lump_list wad = lump_list_open(path);
    wad_counts sum = {0};
    for (const lump *marker = NULL; (marker = next_map(&wad, marker));) {
        if (map && strcmp(map, marker->name) != 0) {
            continue;
        }
        sum.segs += (double)map_lump(&wad, marker, "SEGS").size / 12;
        sum.subsectors += (double)map_lump(&wad, marker, "SSECTORS").size / 4;
        byte_span reject = map_lump(&wad, marker, "REJECT");
        for (size_t i = 0; i < reject.size; i++) {
            sum.rejected_pairs += __builtin_popcount(reject.start[i]);
        }
    }
    lump_list_close(&wad);
    return sum;
}

static void measure_game(const char *name, const char *path)
{
    const char *out = scratch_path("peer.wad");
    double peer = INFINITY, without_reject = INFINITY, whole = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        peer = fmin(peer, cpu_milliseconds(COMMAND("zdbsp", "-q", "-t", "-R", "-o", out, path)));
        without_reject = fmin(without_reject, cpu_milliseconds(BUILD(path, "--reject=empty")));
        whole = fmin(whole, cpu_milliseconds(BUILD(path, "--reject=full")));
    }
    wad_counts own = counts_in(scratch_path("own.wad"), NULL), theirs = counts_in(out, NULL);
    row_ratio_at_most(named("%s: CPU time, nodes and blockmap", name), without_reject, "ms",
                      "zdbsp", peer, 1.0 / 3);
    row_ratio_at_most(named("%s: CPU time, with REJECT", name), whole, "ms", "zdbsp", peer, 2);
    row_ratio_at_most(named("%s: segs", name), own.segs, "", "zdbsp", theirs.segs, 1);
    row_ratio_at_most(named("%s: subsectors", name), own.subsectors, "", "zdbsp", theirs.subsectors,
                      1);
    row_at_least(named("%s: pairs rejected, of the shipped maps'", name),
                 100 * own.rejected_pairs / counts_in(path, NULL).rejected_pairs, "%", 98);
}

static void measure_best_effort(void)
{
    double time =
        cpu_milliseconds(BUILD(FREEDOOM_PHASE_2, "--map=MAP12", "--effort=best", "--reject=empty"));
    wad_counts best = counts_in(scratch_path("own.wad"), "MAP12");
    row_at_most("MAP12 at the best effort: segs", best.segs, "", ZOKUMBSP_SEGS_IN_MAP12);
    row("MAP12 at the best effort: subsectors", best.subsectors, "");
    row("MAP12 at the best effort: CPU time without REJECT", time, "ms");
}

static void measure_growth(void)
{
    const char *paths[] = {save_rooms(6000, AS_DOOM, "small.wad"),
                           save_rooms(60000, AS_DOOM, "large.wad")};
    double times[] = {INFINITY, INFINITY};
    for (int i = 0; i < 2 * RUNS; i++) {
        times[i % 2] = fmin(times[i % 2], cpu_milliseconds(BUILD(paths[i % 2], "--reject=full")));
    }
    row_ratio_at_most("60,000 lines: CPU time", times[1], "ms", "6,000 lines", times[0], 15);
    row("200,000 lines in UDMF: CPU time",
        cpu_milliseconds(BUILD(save_rooms(200000, AS_UDMF, "udmf.wad"), "--nodes=gl")), "ms");
}

void bench_nodes(void)
{
    if (is_installed("zdbsp") && g_file_test(FREEDOOM_PHASE_2, G_FILE_TEST_EXISTS)) {
        measure_game("Phase 1", FREEDOOM_PHASE_1);
        measure_game("Phase 2", FREEDOOM_PHASE_2);
        measure_best_effort();
    } else {
        row_skipped("Freedoom", "install zdbsp and freedoom");
    }
    measure_growth();
}
