#include "formats/doom/nodes/rebuild.h"

#include "base/threads.h"
#include "formats/doom/map.h"

bool is_gl_lump(const char *name, const char *map_name)
{
    static const char *const ends[] = {"LEVEL", "VERT", "SEGS", "SSECT", "NODES", "PVS", NULL};
    return g_str_has_prefix(name, "GL_") &&
           (g_strv_contains(ends, name + 3) || strncmp(name + 3, map_name, LONGEST_GL_NAME) == 0);
}

size_t wad_count_map_lumps(const lump_array *lumps, size_t marker)
{
    const lump *own = lumps->items + marker + 1;
    bool is_udmf = strcmp(own->name, "TEXTMAP") == 0;
    size_t count = 1;
    for (; marker + 1 + count < lumps->count && !wad_starts_map(lumps, marker + 1 + count);
         count++) {
        const char *name = own[count].name;
        if (is_udmf ? strcmp(own[count - 1].name, "ENDMAP") == 0
                    : !(map_owns_lump(name) || is_gl_lump(name, own[-1].name)) ||
                          lump_among(own, count, name)) {
            break;
        }
    }
    return count;
}

static bool find_maps(rebuilt_wad *wad, const char *wanted, clv_error *error)
{
    for (size_t i = 0; i < wad->lumps.count; i++) {
        const lump *marker = &wad->lumps.items[i];
        if (!wad_starts_map(&wad->lumps, i)) {
            continue;
        }
        rebuilt_map map = {marker->name, marker + 1,
                           .lump_count = wad_count_map_lumps(&wad->lumps, i)};
        if ((!wanted || g_ascii_strcasecmp(wanted, map.name) == 0) && !ARRAY_PUSH(wad->maps, map)) {
            return FAIL_MEMORY(error);
        }
        i += map.lump_count;
    }
    return wad->maps.count > 0 ||
           (wanted ? FAIL(error, CLV_ERROR_ARGUMENT,
                          "the WAD holds no map named %s; `cleave list` names its maps", wanted)
                   : FAIL(error, CLV_ERROR_FORMAT, "the WAD holds no map"));
}

bool wad_rebuild(rebuilt_wad *wad, GBytes *input, const rebuild_options *options, clv_error *error)
{
    *wad = (rebuilt_wad){.input = g_bytes_ref(input)};
    if (!wad_read_entries(span_of(input), &wad->lumps, error) ||
        !find_maps(wad, options->map, error)) {
        return false;
    }
    // The threads take a map each, or share the REJECT of a single one.
    int threads = options->threads > 0 ? options->threads : threads_available();
    rebuild_options each = *options;
    each.threads = wad->maps.count == 1 ? threads : 1;
#pragma omp parallel for num_threads(threads) schedule(dynamic) if (wad->maps.count > 1)
    for (size_t i = 0; i < wad->maps.count; i++) {
        rebuild_map(&wad->maps.items[i], &each);
    }
    return true;
}

void rebuilt_wad_free(rebuilt_wad *wad)
{
    for (size_t i = 0; i < wad->maps.count; i++) {
        rebuilt_map_free(&wad->maps.items[i]);
    }
    ARRAY_FREE(wad->maps);
    ARRAY_FREE(wad->lumps);
    g_clear_pointer(&wad->input, g_bytes_unref);
}
