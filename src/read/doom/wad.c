// The maps in a WAD, and the steps that reading one takes.
#include "read/doom/looks.h"
#include "read/files.h"

// A map is a lump of any name, followed by its own.
static bool starts_map(const lump_array *lumps, size_t index)
{
    const char *next = index + 1 < lumps->count ? lumps->items[index + 1].name : "";
    return !map_owns_lump(lumps->items[index].name) &&
           (strcmp(next, "THINGS") == 0 || strcmp(next, "TEXTMAP") == 0);
}

bool list_doom_wad(const char *path, GStrvBuilder *names, clv_error *error)
{
    g_autoptr(GBytes) wad = file_map(path, error);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    lump_array lumps = {0};
    bool done = wad && wad_read_directory(span_of(wad), &lumps, error);
    for (size_t i = 0; done && i < lumps.count; i++) {
        if (starts_map(&lumps, i) && g_hash_table_add(seen, lumps.items[i].name)) {
            g_strv_builder_add(names, lumps.items[i].name);
        }
    }
    ARRAY_FREE(lumps);
    return done;
}

// In a .pk3 the WAD's own name is the map's, whatever its lump is called.
static bool read_map(reader *in, const lump_array *lumps, doom_map *map)
{
    size_t end = lumps->count;
    while (end > 0 && !(starts_map(lumps, end - 1) &&
                        (in->member || strcmp(lumps->items[end - 1].name, in->map) == 0))) {
        end--;
    }
    if (end == 0) {
        return FAIL(in->error, CLV_ERROR_FORMAT, "the WAD holds no map");
    }
    const lump *own = &lumps->items[end];
    bool is_udmf = strcmp(own->name, "TEXTMAP") == 0;
    bool done = is_udmf ? map_read_udmf(map, own->bytes, in->error)
                        : map_read_binary(map, own, lumps->count - end, in->error);
    in->scene->format = is_udmf ? "udmf" : map->has_hexen_specials ? "hexen" : "doom";
    if (!done) {
        error_prefix(in->error, "%s: ", in->map);
    }
    return done;
}

static bool add_to_scene(reader *in, GBytes *wad, const doom_map *map)
{
    look_set looks;
    bool done = looks_open(&looks, in, wad) && map_make_plan(map, &looks) &&
                map_add_things(map, &looks.art);
    looks_warn(&looks);
    looks_close(&looks);
    return done;
}

bool read_doom_wad(reader *in)
{
    g_autoptr(GBytes) wad =
        in->contents ? g_bytes_ref(in->contents) : file_map(in->path, in->error);
    lump_array lumps = {0};
    doom_map map = {.names = g_string_chunk_new(4096)};
    bool done = wad && wad_read_directory(span_of(wad), &lumps, in->error) &&
                read_map(in, &lumps, &map) && add_to_scene(in, wad, &map);
    ARRAY_FREE(lumps);
    ARRAY_FREE(map.vertices);
    ARRAY_FREE(map.lines);
    ARRAY_FREE(map.sides);
    ARRAY_FREE(map.sectors);
    ARRAY_FREE(map.things);
    g_string_chunk_free(map.names);
    return done;
}
