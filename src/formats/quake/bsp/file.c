#include "formats/quake/bsp/file.h"

enum {
    LARGEST_RECORD_BYTES = 128,
    DIRECTORY_ENTRY_BYTES = 8,
};

// A lump's place in the directory, and the size of its records. 0 bytes: the format lacks it.
typedef struct lump_layout {
    uint8_t place, record_bytes;
} lump_layout;

typedef struct layout {
    size_t mark_bytes, lump_count;
    lump_layout lumps[LUMP_COUNT];
} layout;

// clang-format off
static const layout quake = {4, 15, {
    {0, 1}, {1, 20}, {5, 24}, {10, 28}, {14, 64}, {3, 12}, {7, 20}, {8, 1}, {2, 1}, {6, 40},
    {12, 4}, {13, 4}, [LUMP_CLIP_NODES] = {9, 8}}};
static const layout bsp2 = {4, 15, {
    {0, 1}, {1, 20}, {5, 44}, {10, 44}, {14, 64}, {3, 12}, {7, 28}, {8, 1}, {2, 1}, {6, 40},
    {12, 8}, {13, 4}, [LUMP_CLIP_NODES] = {9, 12}}};
static const layout early_bsp2 = {4, 15, {
    {0, 1}, {1, 20}, {5, 32}, {10, 32}, {14, 64}, {3, 12}, {7, 28}, {8, 1}, {2, 1}, {6, 40},
    {12, 8}, {13, 4}, [LUMP_CLIP_NODES] = {9, 12}}};
static const layout quake_2 = {8, 19, {
    {0, 1}, {1, 20}, {4, 28}, {8, 28}, {13, 48}, {2, 12}, {6, 20}, {7, 1}, {0, 0}, {5, 76},
    {11, 4}, {12, 4}, {14, 12}, {15, 4}, {10, 2}}};
static const layout quake_3 = {8, 17, {
    {0, 1}, {2, 16}, {3, 36}, {4, 48}, {7, 40}, {10, 44}, {13, 104}, {14, 1}, {1, 72}, {0, 0},
    {0, 0}, {11, 4}, {8, 12}, {9, 8}, [LUMP_FOGS] = {12, 72}}};

static const struct version {
    char mark[9];
    const char *format;
    quake_game game;
    const layout *layout;
} versions[] = {
    {"\x1d", "bsp29", GAME_QUAKE, &quake},
    {"BSP2", "bsp2", GAME_QUAKE, &bsp2},
    {"2PSB", "2psb", GAME_QUAKE, &early_bsp2},
    {"\x1e", "bsp30", GAME_HALF_LIFE, &quake},
    {"IBSP\x26", "bsp38", GAME_QUAKE_2, &quake_2},
    {"IBSP\x2e", "bsp46", GAME_QUAKE_3, &quake_3},
};

static const char *const lump_names[LUMP_COUNT] = {
    "entities", "planes", "nodes", "leaves", "models", "vertices", "faces", "lighting", "textures",
    "texture placements", "edges", "face corners", "brushes", "brush sides", "leaf brushes",
    "clip nodes", "fogs"};
// clang-format on

static bool refuse_version(byte_span whole, clv_error *error)
{
    char mark[5] = {0};
    memcpy(mark, whole.start, 4);
    // Quake's own formats have a number in place of a mark.
    bool is_word = strspn(mark, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS) == 4;
    g_autofree char *version = !is_word ? g_strdup_printf("%u", u32_at(whole.start))
                                        : g_strdup_printf("%s %u", mark, u32_at(whole.start + 4));
    return FAIL(error, CLV_ERROR_FORMAT,
                "unknown BSP version %s; Cleave reads 29, BSP2 and 2PSB (Quake), 30 (Half-Life), "
                "IBSP 38 (Quake II) and IBSP 46 (Quake III)",
                version);
}

static bool find_lumps(bsp_file *file, const layout *shape)
{
    byte_span directory =
        span_part(file->whole, shape->mark_bytes, shape->lump_count * DIRECTORY_ENTRY_BYTES);
    if (!directory.start) {
        return FAIL(file->error, CLV_ERROR_FORMAT, "the file is cut short in its header");
    }
    for (size_t at = 0; at < directory.size; at += DIRECTORY_ENTRY_BYTES) {
        uint64_t end = (uint64_t)u32_at(directory.start + at) + u32_at(directory.start + at + 4);
        file->end_of_lumps = MAX(file->end_of_lumps, end);
    }
    for (size_t i = 0; i < LUMP_COUNT; i++) {
        const uint8_t *entry = directory.start + shape->lumps[i].place * DIRECTORY_ENTRY_BYTES;
        uint32_t size = shape->lumps[i].record_bytes > 0 ? u32_at(entry + 4) : 0;
        file->record_bytes[i] = MAX(shape->lumps[i].record_bytes, 1U);
        file->lumps[i] = span_part(file->whole, size > 0 ? u32_at(entry) : 0, size);
        if (!file->lumps[i].start || size % file->record_bytes[i] != 0) {
            return FAIL(file->error, CLV_ERROR_FORMAT,
                        "the file is cut short or damaged: the lump of %s %s", lump_names[i],
                        file->lumps[i].start ? "ends in the middle of one" : "lies outside it");
        }
    }
    return true;
}

bool bsp_open(bsp_file *file, byte_span whole, clv_error *error)
{
    *file = (bsp_file){.whole = whole, .error = error};
    if (whole.size < 8) {
        return FAIL(error, CLV_ERROR_FORMAT, "the file is cut short in its header");
    }
    for (const struct version *known = versions; known < versions + COUNT_OF(versions); known++) {
        if (memcmp(whole.start, known->mark, known->layout->mark_bytes) == 0) {
            file->format = known->format;
            file->game = known->game;
            file->has_float_bounds = known->layout == &bsp2;
            file->is_wide = file->has_float_bounds || known->layout == &early_bsp2;
            return find_lumps(file, known->layout);
        }
    }
    return refuse_version(whole, error);
}

size_t bsp_count(const bsp_file *file, lump_name lump)
{
    return file->lumps[lump].size / file->record_bytes[lump];
}

bool bsp_holds(bsp_file *file, lump_name lump, uint64_t first, uint64_t count)
{
    bool holds = count == 0 || first + count <= bsp_count(file, lump);
    if (!holds && !file->is_damaged) {
        file->is_damaged = true;
        error_set(file->error, CLV_ERROR_FORMAT,
                  "the file is damaged: it refers to number %" G_GUINT64_FORMAT " of its %zu %s",
                  first + count, bsp_count(file, lump), lump_names[lump]);
    }
    return holds;
}

const uint8_t *bsp_record(bsp_file *file, lump_name lump, uint64_t index)
{
    static const uint8_t zeros[LARGEST_RECORD_BYTES];
    return bsp_holds(file, lump, index, 1)
               ? file->lumps[lump].start + index * file->record_bytes[lump]
               : zeros;
}

uint32_t bsp_index(const bsp_file *file, const uint8_t *run, size_t n)
{
    return file->is_wide ? u32_at(run + 4 * n) : u16_at(run + 2 * n);
}

clv_plane bsp_plane(bsp_file *file, uint32_t index)
{
    // A normal of floats is not quite a unit long.
    const uint8_t *record = bsp_record(file, LUMP_PLANES, index);
    double length = vec3_length(point_at(record)), offset = f32_at(record + 12) / length;
    if (isfinite(length) && isfinite(offset)) {
        return (clv_plane){vec3_normalize(point_at(record)), offset};
    }
    if (!file->is_damaged) {
        file->is_damaged = true;
        error_set(file->error, CLV_ERROR_FORMAT, "the file is damaged: plane %u is no plane",
                  index);
    }
    return (clv_plane){vec3_axis(0), 0};
}

byte_span bsp_extension_entries(const bsp_file *file)
{
    uint64_t start = (file->end_of_lumps + 3) / 4 * 4;
    byte_span header = span_part(file->whole, start, 8);
    return header.start && span_starts_with(header, "BSPX")
               ? span_part(file->whole, start + 8,
                           (uint64_t)u32_at(header.start + 4) * EXTENSION_ENTRY_BYTES)
               : (byte_span){0};
}

byte_span bsp_extension(const bsp_file *file, const char *name)
{
    byte_span entries = bsp_extension_entries(file);
    for (size_t at = 0; at < entries.size; at += EXTENSION_ENTRY_BYTES) {
        const uint8_t *entry = entries.start + at, *place = entry + EXTENSION_NAME_BYTES;
        if (strncmp((const char *)entry, name, EXTENSION_NAME_BYTES) == 0) {
            return span_part(file->whole, u32_at(place), u32_at(place + 4));
        }
    }
    return (byte_span){0};
}

bsp_model bsp_model_at(bsp_file *file, uint32_t index)
{
    const uint8_t *record = bsp_record(file, LUMP_MODELS, index);
    bsp_model model = {.bounds = {point_at(record), point_at(record + 12)}};
    const uint8_t *faces = record + file->record_bytes[LUMP_MODELS] - 8;
    if (file->game == GAME_QUAKE_3) {
        model.first_brush = u32_at(faces);
        model.brush_count = u32_at(faces + 4);
        faces -= 8;
    } else {
        model.root = u32_at(record + 36);
    }
    for (size_t i = 0; file->game < GAME_QUAKE_2 && i < COUNT_OF(model.hull_roots); i++) {
        model.hull_roots[i] = u32_at(record + 40 + 4 * i);
    }
    model.first_face = u32_at(faces);
    model.face_count = u32_at(faces + 4);
    return model;
}
