// The smallest compiled levels and archives, byte by byte from the formats' descriptions.
#ifndef TESTS_READ_BSP_BUILDER_H
#define TESTS_READ_BSP_BUILDER_H

#include "read/quake.h"

#include <zip.h>

// Appends the numbers, each as the letter in its place says: b, h and i for integers of 1, 2 and 4
// bytes, and f for a float. The last letter stands for all that follow.
#define PUT(bytes, kinds, ...)                                                                     \
    put_numbers(bytes, kinds, (double[]){__VA_ARGS__},                                             \
                sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static inline void put_numbers(GString *bytes, const char *kinds, const double *values,
                               size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char kind = kinds[MIN(i, strlen(kinds) - 1)];
        float single = (float)values[i];
        uint32_t bits = (uint32_t)(int64_t)values[i];
        if (kind == 'f') {
            memcpy(&bits, &single, sizeof bits);
        }
        for (int k = 0; k < (kind == 'b' ? 1 : kind == 'h' ? 2 : 4); k++) {
            g_string_append_c(bytes, (char)(bits >> 8 * k));
        }
    }
}

static inline void put_many(GString *bytes, int value, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_string_append_c(bytes, (char)value);
    }
}

static inline void put_name(GString *bytes, const char *name, size_t size)
{
    g_string_append(bytes, name);
    put_many(bytes, 0, size - strlen(name));
}

static inline const char *scratch_string(const char *name, const GString *bytes)
{
    return scratch_bytes(name, bytes->str, bytes->len);
}

// One square of floor, from 0 to 64, solid below. Model 1 is the same square. Zero is the default.
typedef struct floor_level {
    int version; // 29, 30, 38 or 46
    const char *entities, *texture;
    int texture_offset;    // -1 for a texture that the compiler did not find
    bool texture_is_void;  // of size 0
    int color;             // of every texel, in Quake's palette
    int flags;             // Quake II's
    double texel_scale;    // along X
    size_t light_bytes;    // which count upwards from 10
    int vertex_light;      // Quake III's
    int front_child;       // of the only node
    const char *wide_mark; // "BSP2" or "2PSB", in place of a version
    int clip_from_x;       // where a clip brush starts, in Quake and Half-Life
} floor_level;

static inline void put_miptex(GString *lump, floor_level level)
{
    int side = level.texture_is_void ? 0 : 16;
    PUT(lump, "i", 1, level.texture_offset ? level.texture_offset : 8);
    put_name(lump, level.texture, 16);
    PUT(lump, "i", side, side, 40, 296, 360, 376);
    put_many(lump, level.color, 340);
    PUT(lump, "h", 256);
    for (int i = 0; i < 256; i++) {
        PUT(lump, "b", 0, i, 0);
    }
}

static inline void put_quake_lumps(GString **lumps, floor_level level)
{
    // Planes, vertices, nodes, texinfo, faces, leaves, edges, face edges and models.
    static const int places[2][9] = {{1, 3, 5, 6, 7, 10, 12, 13, 14},
                                     {1, 2, 4, 5, 6, 8, 11, 12, 13}};
    bool is_two = level.version == 38;
    const int *at = places[is_two];
    PUT(lumps[at[0]], "ffffi", 0, 0, 1, 0, 2);
    PUT(lumps[at[1]], "f", 0, 0, 0, 0, 64, 0, 64, 64, 0, 64, 0, 0);
    PUT(lumps[at[2]], is_two ? "iiih" : "ih", 0, level.front_child ? level.front_child - 1 : -2, -1,
        0, 0, 0, 0, 0, 0, 0, 1);
    PUT(lumps[at[3]], "ffffffffi", level.texel_scale ? level.texel_scale : 1, 0, 0, 0, 0, 1, 0, 0,
        level.flags, 0);
    PUT(lumps[at[4]], "hhihhbbbbi", 0, 0, 0, 4, 0, 0, 255, 255, 255, 0);
    PUT(lumps[at[5]], "ih", is_two ? 1 : -2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    PUT(lumps[at[5]], "ih", is_two ? 0 : -1, 0, 0, 0, 0, 0, 64, 64, 64, 0, 0, 0, 0);
    PUT(lumps[at[6]], "h", 0, 0, 0, 1, 1, 2, 3, 2, 3, 0);
    PUT(lumps[at[7]], "i", 1, 2, -3, 4);
    for (int model = 0; model < 2; model++) {
        put_many(lumps[at[8]], 0, is_two ? 40 : 56);
        PUT(lumps[at[8]], "i", 0, 1);
    }
    if (is_two) {
        put_name(lumps[at[3]], level.texture, 36);
    } else {
        put_miptex(lumps[2], level);
    }
}

// Replaces the lumps whose indices have 32 bits. BSP2's bounds are floats.
static inline void widen_lumps(GString **lumps, floor_level level)
{
    const char *bound = strcmp(level.wide_mark, "BSP2") == 0 ? "f" : "h";
    GString *nodes = g_string_truncate(lumps[5], 0), *leaves = g_string_truncate(lumps[10], 0);
    PUT(nodes, "i", 0, -2, -1);
    PUT(nodes, bound, 0, 0, 0, 0, 0, 0);
    PUT(nodes, "i", 0, 1);
    for (int is_open = 0; is_open < 2; is_open++) {
        PUT(leaves, "i", is_open - 2, 0);
        PUT(leaves, bound, 0, 0, 0, 64 * is_open, 64 * is_open, 64 * is_open);
        PUT(leaves, "i", 0, 0, 0);
    }
    PUT(g_string_truncate(lumps[7], 0), "iiiiibbbbi", 0, 0, 0, 4, 0, 0, 255, 255, 255, 0);
    PUT(g_string_truncate(lumps[12], 0), "i", 0, 0, 0, 1, 1, 2, 3, 2, 3, 0);
}

// The standing player's hull: the floor and the clip brush, each grown by that box.
static inline void put_clip_hull(GString **lumps, floor_level level)
{
    PUT(lumps[1], "ffffi", 0, 0, 1, level.version == 30 ? 36 : 24, 2);
    PUT(lumps[1], "ffffi", 1, 0, 0, level.clip_from_x - 16, 0);
    PUT(lumps[9], level.wide_mark ? "i" : "ih", 1, 1, -2);
    PUT(lumps[9], level.wide_mark ? "i" : "ih", 2, -2, -1);
}

static inline void put_quake_3_lumps(GString **lumps, floor_level level)
{
    put_name(lumps[1], level.texture, 64);
    PUT(lumps[1], "i", 0, 1);
    PUT(lumps[7], "i", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0);
    for (int i = 0; i < 4; i++) {
        int x = i / 2, y = (i + 1) / 2 % 2, light = level.vertex_light;
        PUT(lumps[10], "ffffffffffb", 64 * x, 64 * y, 0, x, y, x, y, 0, 0, 1, light, light, light,
            255);
    }
    PUT(lumps[11], "i", 0, 1, 2, 0, 2, 3);
    PUT(lumps[13], "i", 0, -1, 1, 0, 4, 0, 6, level.light_bytes > 0 ? 0 : -1);
    put_many(lumps[13], 0, 72);
}

static inline GString *floor_bytes(floor_level level)
{
    level.version = level.version ? level.version : 29;
    level.texture = level.texture ? level.texture : "stone";
    GString *lumps[19], *file = g_string_new(level.version > 30 ? "IBSP" : "");
    size_t count = level.version == 46 ? 17 : level.version == 38 ? 19 : 15;
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        lumps[i] = g_string_new(i > 0 ? "" : level.entities ? level.entities : WORLD(""));
    }
    (level.version == 46 ? put_quake_3_lumps : put_quake_lumps)(lumps, level);
    if (level.wide_mark) {
        widen_lumps(lumps, level);
    }
    if (level.clip_from_x) {
        put_clip_hull(lumps, level);
    }
    for (size_t i = 0; i < level.light_bytes; i++) {
        PUT(lumps[level.version == 46   ? 14
                  : level.version == 38 ? 7
                                        : 8],
            "b", 10 + (double)(i % 200));
    }
    if (level.wide_mark) {
        g_string_append(file, level.wide_mark);
    } else {
        PUT(file, "i", level.version);
    }
    for (size_t i = 0, at = file->len + 8 * count; i < count; at += lumps[i++]->len) {
        PUT(file, "i", (double)at, (double)lumps[i]->len);
    }
    for (size_t i = 0; i < COUNT_OF(lumps); i++) {
        g_string_append_len(file, lumps[i]->str, (gssize)lumps[i]->len);
        g_string_free(lumps[i], true);
    }
    return file;
}

static inline const char *scratch_floor(const char *name, floor_level level)
{
    g_autoptr(GString) bytes = floor_bytes(level);
    return scratch_string(name, bytes);
}

// The arguments are pairs of a member's name and the path of its contents. The extension chooses.
#define scratch_archive(name, ...) write_archive(name, (const char *[]){__VA_ARGS__, NULL})

static inline const char *write_archive(const char *name, const char *const *pairs)
{
    const char *path = scratch_path(name);
    if (!g_str_has_suffix(name, ".pak")) {
        zip_t *zip = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
        for (; *pairs; pairs += 2) {
            assert_true(zip_file_add(zip, pairs[0], zip_source_file(zip, pairs[1], 0, 0), 0) >= 0);
        }
        assert_int_equal(zip_close(zip), 0);
        return path;
    }
    g_autoptr(GString) file = g_string_new("PACK");
    g_autoptr(GString) members = g_string_new(NULL);
    g_autoptr(GString) directory = g_string_new(NULL);
    for (; *pairs; pairs += 2) {
        g_autofree char *contents = NULL;
        gsize size = 0;
        assert_true(g_file_get_contents(pairs[1], &contents, &size, NULL));
        put_name(directory, pairs[0], 56);
        PUT(directory, "i", 12 + (double)members->len, (double)size);
        g_string_append_len(members, contents, (gssize)size);
    }
    PUT(file, "i", 12 + (double)members->len, (double)directory->len);
    g_string_append_len(file, members->str, (gssize)members->len);
    g_string_append_len(file, directory->str, (gssize)directory->len);
    return scratch_string(name, file);
}

// The first pixel, as 0xRRGGBB.
static inline void assert_image(const clv_source *source, uint32_t index, unsigned color)
{
    require(index < source->images.count, "there is no image %u", index);
    const uint8_t *pixel = source->images.items[index].pixels;
    assert_int_equal(pixel[0] << 16 | pixel[1] << 8 | pixel[2], color);
}

#endif
