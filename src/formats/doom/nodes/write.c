#include "formats/doom/nodes/write.h"

#include "base/input_limits.h"
#include "formats/doom/nodes/encode.h"

enum {
    HEADER_SIZE = 12,
    ENTRY_SIZE = 16,
    NAME_AT = 8,
};

static const char *const built_names[BUILT_LUMP_COUNT] = {
    "VERTEXES", "SEGS",    "SSECTORS", "NODES",    "REJECT",  "BLOCKMAP",
    "ZNODES",   "GL_VERT", "GL_SEGS",  "GL_SSECT", "GL_NODES"};

typedef struct output_lump {
    char name[LUMP_NAME_LENGTH];
    byte_span bytes;
} output_lump;

typedef struct wad_plan {
    const rebuilt_wad *wad;
    GArray *lumps; // of output_lump
    GStringChunk *texts;
} wad_plan;

static void add_named(wad_plan *plan, const char *name, byte_span bytes)
{
    output_lump added = {.bytes = bytes};
    memcpy(added.name, name, strnlen(name, LUMP_NAME_LENGTH));
    g_array_append_val(plan->lumps, added);
}

// With its name as the input spells it.
static void add_unchanged(wad_plan *plan, const lump *old)
{
    const uint8_t *file = span_of(plan->wad->input).start;
    output_lump added = {.bytes = old->bytes};
    size_t index = (size_t)(old - plan->wad->lumps.items);
    memcpy(added.name, file + u32_at(file + 8) + ENTRY_SIZE * index + NAME_AT, LUMP_NAME_LENGTH);
    g_array_append_val(plan->lumps, added);
}

static void add_made(wad_plan *plan, const rebuilt_map *map, built_lump kind)
{
    add_named(plan, built_names[kind], (byte_span){map->made[kind]->data, map->made[kind]->len});
}

// The games find these by their distance from the marker, so each is there even if it is empty.
static void add_in_order(wad_plan *plan, const rebuilt_map *map, built_lump first, built_lump last)
{
    for (built_lump kind = first; kind <= last; kind++) {
        const lump *old = lump_among(map->lumps, map->lump_count, built_names[kind]);
        if (map->made[kind]) {
            add_made(plan, map, kind);
        } else if (old) {
            add_unchanged(plan, old);
        } else {
            add_named(plan, built_names[kind], (byte_span){0});
        }
    }
}

// A name too long for the marker goes inside one called GL_LEVEL.
static void add_gl_lumps(wad_plan *plan, const rebuilt_map *map)
{
    bool fits = strlen(map->name) <= LONGEST_GL_NAME;
    g_autofree char *marker = g_strconcat("GL_", fits ? map->name : "LEVEL", NULL);
    g_autofree char *line = g_strconcat("LEVEL=", map->name, "\n", NULL);
    const char *text = g_string_chunk_insert(plan->texts, fits ? "" : line);
    add_named(plan, marker, (byte_span){(const uint8_t *)text, strlen(text)});
    add_in_order(plan, map, LUMP_GL_VERT, LUMP_GL_NODES);
}

static built_lump kind_of(const lump *old)
{
    built_lump kind = 0;
    while (kind < BUILT_LUMP_COUNT && strcmp(old->name, built_names[kind]) != 0) {
        kind++;
    }
    return kind;
}

// New nodes make old GL lumps wrong, so those go.
static void add_binary_map(wad_plan *plan, const rebuilt_map *map)
{
    for (const lump *old = map->lumps; old < map->lumps + map->lump_count; old++) {
        if (kind_of(old) == LUMP_VERTEXES) {
            add_in_order(plan, map, LUMP_VERTEXES, LUMP_NODES);
        } else if (is_gl_lump(old->name, map->name) ? !map->made[LUMP_NODES]
                                                    : kind_of(old) == BUILT_LUMP_COUNT) {
            add_unchanged(plan, old);
        }
        if (strcmp(old->name, "SECTORS") == 0) {
            add_in_order(plan, map, LUMP_REJECT, LUMP_BLOCKMAP);
        }
    }
    if (map->made[LUMP_GL_NODES]) {
        add_gl_lumps(plan, map);
    }
}

static void add_udmf_map(wad_plan *plan, const rebuilt_map *map)
{
    for (const lump *old = map->lumps; old < map->lumps + map->lump_count; old++) {
        built_lump kind = kind_of(old);
        if (kind < BUILT_LUMP_COUNT && map->made[kind]) {
            add_made(plan, map, kind);
        } else {
            add_unchanged(plan, old);
        }
        if (old == map->lumps && map->made[LUMP_ZNODES] &&
            !lump_among(map->lumps, map->lump_count, "ZNODES")) {
            add_made(plan, map, LUMP_ZNODES);
        }
    }
}

static void plan_lumps(wad_plan *plan)
{
    const rebuilt_wad *wad = plan->wad;
    const lump *next = wad->lumps.items;
    for (const rebuilt_map *map = wad->maps.items; map < wad->maps.items + wad->maps.count; map++) {
        if (!map->is_built) {
            continue;
        }
        for (; next < map->lumps; next++) {
            add_unchanged(plan, next);
        }
        (strcmp(next->name, "TEXTMAP") == 0 ? add_udmf_map : add_binary_map)(plan, map);
        next += map->lump_count;
    }
    for (; next < wad->lumps.items + wad->lumps.count; next++) {
        add_unchanged(plan, next);
    }
}

// Lumps that lay together in the input, with at most padding between them, are written as one run.
static void add_to_runs(GArray *runs, byte_span input, byte_span bytes, uint64_t *size)
{
    byte_span *last = &g_array_index(runs, byte_span, runs->len - 1);
    uintptr_t gap = (uintptr_t)bytes.start - ((uintptr_t)last->start + last->size);
    bool are_in_input = (uintptr_t)bytes.start - (uintptr_t)input.start < input.size &&
                        (uintptr_t)last->start - (uintptr_t)input.start < input.size;
    if (are_in_input && gap < 4) {
        last->size += gap + bytes.size;
        *size += gap + bytes.size;
    } else if (bytes.size > 0) {
        g_array_append_val(runs, bytes);
        *size += bytes.size;
    }
}

bool rebuilt_wad_write(const rebuilt_wad *wad, FILE *stream, clv_error *error)
{
    g_autoptr(GArray) lumps = g_array_new(FALSE, FALSE, sizeof(output_lump));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(64);
    plan_lumps(&(wad_plan){wad, lumps, texts});

    uint8_t header[HEADER_SIZE];
    g_autoptr(GByteArray) directory = bytes_of_size((size_t)ENTRY_SIZE * lumps->len);
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(byte_span));
    g_array_append_vals(runs, &(byte_span){header, sizeof header}, 1);
    uint64_t size = sizeof header;
    for (size_t i = 0; i < lumps->len; i++) {
        const output_lump *added = &g_array_index(lumps, output_lump, i);
        add_to_runs(runs, span_of(wad->input), added->bytes, &size);
        uint8_t *at =
            put_32(directory->data + ENTRY_SIZE * i, (uint32_t)(size - added->bytes.size));
        memcpy(put_32(at, (uint32_t)added->bytes.size), added->name, LUMP_NAME_LENGTH);
    }
    if (size + directory->len > LIMIT_FILE_BYTES) {
        return FAIL(error, CLV_ERROR_LIMIT, "the WAD would have more than %d bytes",
                    LIMIT_FILE_BYTES);
    }
    memcpy(header, span_of(wad->input).start, 4);
    put_32(put_32(header + 4, lumps->len), (uint32_t)size);
    g_array_append_vals(runs, &(byte_span){directory->data, directory->len}, 1);
    for (size_t i = 0; i < runs->len; i++) {
        byte_span run = g_array_index(runs, byte_span, i);
        fwrite(run.start, 1, run.size, stream);
    }
    return true;
}
