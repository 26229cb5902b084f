// The maps in a WAD, and the steps that reading one takes.
#include "formats/common/files.h"
#include "formats/doom/check/check.h"

bool wad_starts_map(const lump_array *lumps, size_t index)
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
        if (wad_starts_map(&lumps, i) && g_hash_table_add(seen, lumps.items[i].name)) {
            g_strv_builder_add(names, lumps.items[i].name);
        }
    }
    ARRAY_FREE(lumps);
    return done;
}

// A compiled lump with no scripts in it is only a header.
static void note_scripts(doom_map *map, const lump_array *lumps, size_t first)
{
    enum {
        LARGEST_EMPTY_BEHAVIOR = 32
    };
    for (size_t i = first; i < lumps->count && !wad_starts_map(lumps, i); i++) {
        if (strcmp(lumps->items[i].name, "BEHAVIOR") == 0 &&
            lumps->items[i].bytes.size > LARGEST_EMPTY_BEHAVIOR) {
            omissions_note(&map->omitted, OMIT_SCRIPTS, "lump BEHAVIOR");
        }
    }
}

// In a .pk3 the WAD's own name is the map's, whatever its lump is called.
static bool read_map(reader *in, const lump_array *lumps, doom_map *map)
{
    size_t end = lumps->count;
    while (end > 0 && !(wad_starts_map(lumps, end - 1) &&
                        (in->member || strcmp(lumps->items[end - 1].name, in->map) == 0))) {
        end--;
    }
    if (end == 0) {
        return FAIL(in->error, CLV_ERROR_FORMAT, "the WAD holds no map");
    }
    const lump *own = &lumps->items[end];
    bool is_udmf = strcmp(own->name, "TEXTMAP") == 0;
    map->lumps = own;
    map->lump_count = wad_count_map_lumps(lumps, end - 1);
    bool done = is_udmf ? map_read_udmf(map, own->bytes, in->error)
                        : map_read_binary(map, own, lumps->count - end, in->error);
    in->source->format = is_udmf ? "udmf" : map->has_hexen_specials ? "hexen" : "doom";
    note_scripts(map, lumps, end);
    if (!done) {
        error_prefix(in->error, "%s: ", in->map);
    }
    return done;
}

// Notes the lumps that give things other looks. An IWAD's are taken to describe its own game.
static void note_actors(doom_map *map, lump_stack *lumps)
{
    static const char *const names[] = {"DECORATE", "ZSCRIPT", "DEHACKED"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_autoptr(GPtrArray) named = lumps_named(lumps, names[i]);
        for (guint k = 0; k < named->len; k++) {
            const lump *text = named->pdata[k];
            byte_span bytes = text->is_of_iwad ? (byte_span){0} : lump_bytes(lumps, text);
            // Many DEHACKED lumps only name the maps.
            if (bytes.size > 0 &&
                (strcmp(names[i], "DEHACKED") != 0 ||
                 g_strstr_len((const char *)bytes.start, (gssize)bytes.size, "\nThing "))) {
                omissions_note(&map->omitted, OMIT_ACTORS, "lump %s", names[i]);
            }
        }
    }
}

static bool add_to_source(reader *in, GBytes *wad, doom_map *map)
{
    material_set materials;
    bool done = materials_open(&materials, in, wad, map) && map_make_plan(map, &materials) &&
                map_add_things(map, &materials);
    if (done) {
        note_actors(map, &materials.pictures.lumps);
        omissions_warn(&map->omitted, in->source);
    }
    if (done && reader_findings(in)) {
        map_check(map, &materials, reader_findings(in));
    }
    materials_warn(&materials);
    materials_close(&materials);
    return done;
}

void map_free(doom_map *map)
{
    ARRAY_FREE(map->vertices);
    ARRAY_FREE(map->lines);
    ARRAY_FREE(map->sides);
    ARRAY_FREE(map->sectors);
    ARRAY_FREE(map->things);
    g_string_chunk_free(map->names);
}

bool read_doom_wad(reader *in)
{
    g_autoptr(GBytes) wad =
        in->contents ? g_bytes_ref(in->contents) : file_map(in->path, in->error);
    lump_array lumps = {0};
    doom_map map = {
        .names = g_string_chunk_new(4096), .source = in->source, .play = in->job->options.play};
    map.play.skill = map.play.has_skill ? map.play.skill : USUAL_SKILL;
    bool done = wad &&
                (map.play.skill >= 1 ||
                 FAIL(in->error, CLV_ERROR_ARGUMENT, "Doom's skills are 1 to %d, not %d", SKILLS,
                      map.play.skill)) &&
                wad_read_directory(span_of(wad), &lumps, in->error) && read_map(in, &lumps, &map) &&
                add_to_source(in, wad, &map);
    ARRAY_FREE(lumps);
    map_free(&map);
    return done;
}
