// Taking WADs apart, for the tests and the benchmark of the node builder.
#ifndef TESTS_DOOM_LUMP_LISTS_H
#define TESTS_DOOM_LUMP_LISTS_H

#include "doom/sketch.h"
#include "formats/doom/map.h"

typedef struct lump_list {
    GBytes *file;
    lump_array lumps;
} lump_list;

static inline lump_list lump_list_open(const char *path)
{
    lump_list wad = {0};
    require_ok((wad.file = file_read(path, &error)) &&
               wad_read_entries(span_of(wad.file), &wad.lumps, &error));
    return wad;
}

static inline void lump_list_close(lump_list *wad)
{
    ARRAY_FREE(wad->lumps);
    g_bytes_unref(wad->file);
}

static inline const lump *lump_in(const lump_list *wad, const char *name)
{
    const lump *found = lump_among(wad->lumps.items, wad->lumps.count, name);
    require(found, "there is no %s", name);
    return found;
}

// The marker of the next map after this one, or of the first after NULL. NULL at the end.
static inline const lump *next_map(const lump_list *wad, const lump *marker)
{
    for (size_t i = marker ? (size_t)(marker - wad->lumps.items) + 1 : 0; i < wad->lumps.count;
         i++) {
        if (wad_starts_map(&wad->lumps, i)) {
            return &wad->lumps.items[i];
        }
    }
    return NULL;
}

// How many lumps there are from a map's marker to the next map, not counting either marker.
static inline size_t lumps_after(const lump_list *wad, const lump *marker)
{
    const lump *next = next_map(wad, marker);
    return (size_t)((next ? next : wad->lumps.items + wad->lumps.count) - marker) - 1;
}

// Has no start if the map lacks it.
static inline byte_span map_lump(const lump_list *wad, const lump *marker, const char *name)
{
    const lump *found = lump_among(marker + 1, lumps_after(wad, marker), name);
    return found ? found->bytes : (byte_span){0};
}

static inline GByteArray *copy_of(byte_span bytes)
{
    return g_byte_array_append(g_byte_array_new(), bytes.start, (guint)bytes.size);
}

// Adds a map in Doom's format with only what its author made.
static inline void wad_add_stripped(wad_file made, const lump_list *wad, const lump *marker)
{
    static const char *const names[] = {"THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS"};
    wad_add(made, marker->name, NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        wad_add(made, names[i], copy_of(map_lump(wad, marker, names[i])));
    }
}

// Whether a test of Freedoom takes this map: one of a few, or any if CLEAVE_ALL_MAPS is set.
static inline bool is_tested_map(const lump *marker)
{
    static const char *const few[] = {"E1M1", "E3M7", "MAP07", "MAP29", NULL};
    return g_getenv("CLEAVE_ALL_MAPS") || g_strv_contains(few, marker->name);
}

// Saves those maps of a WAD, stripped, and returns the path.
static inline const char *save_tested_maps(const lump_list *wad, const char *name)
{
    wad_file made = wad_start();
    for (const lump *marker = NULL; (marker = next_map(wad, marker));) {
        if (is_tested_map(marker)) {
            wad_add_stripped(made, wad, marker);
        }
    }
    return wad_save(made, "PWAD", name);
}

#endif
