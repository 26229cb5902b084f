// Large Doom maps, from the WAD to the tree and cells, beside a node builder.
#include "bench.h"
#include "level/level.h"
#include "support/files.h"
#include "support/program.h"

enum {
    RUNS = 9,
    ENTRY_SIZE = 16,
};

static uint32_t number_at(const char *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT32_FROM_LE(value);
}

// The subsectors of the map's GL nodes, which take 4 bytes each.
static double peer_cells(const char *path, const char *map)
{
    g_autofree char *wad = NULL;
    g_autofree char *label = g_strconcat("GL_", map, NULL);
    bool is_past_label = false;
    size_t count = g_file_get_contents(path, &wad, NULL, NULL) ? number_at(wad + 4) : 0;
    for (size_t i = 0; i < count; i++) {
        const char *entry = wad + number_at(wad + 8) + ENTRY_SIZE * i;
        is_past_label |= strncmp(entry + 8, label, 8) == 0;
        if (is_past_label && strncmp(entry + 8, "GL_SSECT", 8) == 0) {
            return number_at(entry + 4) / 4.0;
        }
    }
    give_up("%s has no GL nodes for %s", path, map);
}

static void measure_map(const char *path, const char *map)
{
    if (!is_installed("zdbsp") || !g_file_test(path, G_FILE_TEST_EXISTS)) {
        row_skipped(map, "install zdbsp and freedoom");
        return;
    }
    const char *out = scratch_path("nodes.wad");
    double own = INFINITY, peer = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        own = fmin(own, best_process_cost(1, COMMAND(program_path(), "info", path, "--map", map,
                                                     "--threads", "1"))
                            .cpu_seconds);
        peer = fmin(peer, best_process_cost(1, COMMAND("zdbsp", "-x", "-r", "-b", "-q", "-t", "-m",
                                                       map, "-o", out, path))
                              .cpu_seconds);
    }
    level opened;
    must(level_read(&opened, path, &(read_options){.map = map}, &error) &&
         level_carve(&opened, NULL, &error));
    row_ratio_at_most(named("%s: cells in the plan", map),
                      (double)opened.scene->plan->layout.cell_count, "", "zdbsp",
                      peer_cells(out, map), 1.05);
    row_ratio_at_most(named("%s: CPU time", map), 1000 * own, "ms", "zdbsp", 1000 * peer, 1.5);
    level_close(&opened);
}

void bench_doom(void)
{
    measure_map("/usr/share/games/doom/freedoom2.wad", "MAP12");
    measure_map("/usr/share/games/doom/freedoom1.wad", "E1M5");
    measure_map("/usr/share/games/doom/freedoom2.wad", "MAP28");
    measure_map("/usr/share/games/doom/freedoom1.wad", "E2M5");
}
