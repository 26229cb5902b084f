// Large Doom maps, from the WAD to the tree and cells, beside a node builder.
#include "bench.h"
#include "document/document.h"
#include "support/files.h"
#include "support/program.h"

enum {
    RUNS = 9,
    ENTRY_SIZE = 16,
    MAP_LUMPS = 11,
};

static uint32_t number_at(const char *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT32_FROM_LE(value);
}

// The directory's entry for the first lump of this name after the lump named `label`.
static const char *entry_after(const char *wad, const char *label, const char *name)
{
    bool is_past_label = false;
    for (size_t i = 0; i < number_at(wad + 4); i++) {
        const char *entry = wad + number_at(wad + 8) + ENTRY_SIZE * i;
        is_past_label |= strncmp(entry + 8, label, 8) == 0;
        if (is_past_label && strncmp(entry + 8, name, 8) == 0) {
            return entry;
        }
    }
    give_up("there is no %s after %s", name, label);
}

static char *contents_of(const char *path)
{
    char *bytes = NULL;
    if (!g_file_get_contents(path, &bytes, NULL, NULL)) {
        give_up("%s cannot be read", path);
    }
    return bytes;
}

// The subsectors of the map's GL nodes, which take 4 bytes each.
static double peer_cells(const char *path, const char *map)
{
    g_autofree char *wad = contents_of(path);
    return number_at(entry_after(wad, named("GL_%s", map), "GL_SSECT") + 4) / 4.0;
}

// A WAD of the map alone. It is an IWAD, so that no other is searched for textures.
static const char *without_textures(const char *path, const char *map)
{
    g_autofree char *wad = contents_of(path);
    char entries[MAP_LUMPS][ENTRY_SIZE];
    memcpy(entries, entry_after(wad, map, map), sizeof entries);
    uint32_t head[3] = {0, GUINT32_TO_LE(MAP_LUMPS), GUINT32_TO_LE(sizeof head)};
    memcpy(head, "IWAD", sizeof head[0]);
    g_autoptr(GString) made = g_string_new_len((const char *)head, sizeof head);
    g_string_set_size(made, sizeof head + sizeof entries);
    for (size_t i = 0; i < MAP_LUMPS; i++) {
        uint32_t start = GUINT32_TO_LE((uint32_t)made->len);
        g_string_append_len(made, wad + number_at(entries[i]), number_at(entries[i] + 4));
        memcpy(entries[i], &start, sizeof start);
    }
    memcpy(made->str + sizeof head, entries, sizeof entries);
    return scratch_bytes("alone.wad", made->str, made->len);
}

static void measure_map(const char *game, const char *map)
{
    if (!is_installed("zdbsp") || !g_file_test(game, G_FILE_TEST_EXISTS)) {
        row_skipped(map, "install zdbsp and freedoom");
        return;
    }
    const char *path = without_textures(game, map), *out = scratch_path("nodes.wad");
    double own = INFINITY, peer = INFINITY;
    for (int i = 0; i < RUNS; i++) {
        own = fmin(own, cpu_milliseconds(COMMAND(program_path(), "info", path, "--threads", "1")));
        peer = fmin(peer, cpu_milliseconds(COMMAND("zdbsp", "-x", "-r", "-b", "-q", "-t", "-m", map,
                                                   "-o", out, path)));
    }
    document opened;
    must(document_open(&opened, path, &(read_options){.map = map}, &error) &&
         document_need_surfaces(&opened, NULL, &error));
    row_ratio_at_most(named("%s: subsectors", map),
                      (double)opened.level.scene->layouts.items->subsector_count, "", "zdbsp",
                      peer_cells(out, map), 1);
    row_ratio_at_most(named("%s: CPU time", map), own, "ms", "zdbsp", peer, 0.5);
    document_close(&opened);
}

void bench_doom(void)
{
    for (size_t i = 0; i < COUNT_OF(large_doom_maps); i++) {
        measure_map(large_doom_maps[i].path, large_doom_maps[i].name);
    }
}
