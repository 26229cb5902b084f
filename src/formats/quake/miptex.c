#include "formats/quake/miptex.h"

#include "base/input_limits.h"

// The header: a name, the size, and the offsets of four ever smaller levels.
enum {
    WIDTH_AT = 16,
    HEIGHT_AT = 20,
    FIRST_LEVEL_AT = 24,
    LAST_LEVEL_AT = 36,
    HEADER_BYTES = 40,
    LEVELS = 4,
};

#define FENCE_HOLE 255
#define CLEAR_SKY 0
#define FIRST_FULLBRIGHT 224

bool miptex_parse(byte_span lump, bool has_palette, miptex *stored, clv_error *error)
{
    if (lump.size < HEADER_BYTES) {
        return FAIL(error, CLV_ERROR_FORMAT, "it is cut short");
    }
    uint32_t width = u32_at(lump.start + WIDTH_AT), height = u32_at(lump.start + HEIGHT_AT);
    if (width == 0 || height == 0 || width > LIMIT_IMAGE_SIDE || height > LIMIT_IMAGE_SIDE) {
        return FAIL(error, CLV_ERROR_LIMIT,
                    "it is %u x %u pixels, and a side may have from 1 to %d", width, height,
                    LIMIT_IMAGE_SIDE);
    }
    uint32_t first = u32_at(lump.start + FIRST_LEVEL_AT);
    *stored = (miptex){(int)width, (int)height, span_part(lump, first, width * height).start, NULL};
    if (first < HEADER_BYTES || !stored->indices) {
        return FAIL(error, CLV_ERROR_FORMAT, "its pixels lie outside it");
    }
    if (has_palette) {
        // After the last level, and two bytes that count the colours.
        uint64_t at = (uint64_t)u32_at(lump.start + LAST_LEVEL_AT) + (width / 8) * (height / 8) + 2;
        stored->palette = span_part(lump, at, PALETTE_BYTES).start;
    }
    return !has_palette || stored->palette ||
           FAIL(error, CLV_ERROR_FORMAT, "its palette lies outside it");
}

bool miptex_decode(const miptex *stored, miptex_use use, image *picture)
{
    // Half-Life's skies are single pictures, and are square.
    bool has_layers = use >= MIPTEX_SKY && stored->width == 2 * stored->height;
    picture->width = has_layers ? stored->height : stored->width;
    picture->height = stored->height;
    picture->pixels = ALLOCATE(uint8_t, 4 * (size_t)picture->width * (size_t)picture->height);
    uint8_t *out = picture->pixels;
    for (int y = 0; out && y < picture->height; y++) {
        const uint8_t *row = stored->indices + y * stored->width;
        for (int x = 0; x < picture->width; x++, out += 4) {
            bool is_back = has_layers && (row[x] == CLEAR_SKY || use == MIPTEX_SKY_BACK);
            uint8_t index = is_back ? row[picture->width + x] : row[x];
            memcpy(out, stored->palette + 3 * index, 3);
            out[3] = (use == MIPTEX_FENCE && index == FENCE_HOLE) ||
                             (use == MIPTEX_SKY_CLOUDS && is_back)
                         ? 0
                         : 255;
        }
    }
    return picture->pixels != NULL;
}

bool miptex_split_glow(const miptex *stored, image *picture, image *glow)
{
    size_t count = (size_t)stored->width * (size_t)stored->height;
    glow->width = stored->width;
    glow->height = stored->height;
    for (size_t i = 0; i < count; i++) {
        uint8_t *texel = picture->pixels + 4 * i;
        if (stored->indices[i] >= FIRST_FULLBRIGHT && texel[3] > 0) {
            if (!glow->pixels && !(glow->pixels = ALLOCATE(uint8_t, 4 * count))) {
                return false;
            }
            memcpy(glow->pixels + 4 * i, texel, 3);
            memset(texel, 0, 3);
        }
    }
    for (size_t i = 0; glow->pixels && i < count; i++) {
        glow->pixels[4 * i + 3] = 255;
    }
    return true;
}

void miptex_encode(const miptex *stored, byte_span lump, const char *name, GByteArray *bytes)
{
    uint8_t header[HEADER_BYTES] = {0};
    uint32_t width = (uint32_t)stored->width, height = (uint32_t)stored->height;
    g_strlcpy((char *)header, name, MIPTEX_NAME_BYTES);
    uint8_t *offsets = put_32(put_32(header + WIDTH_AT, width), height);
    for (uint32_t level = 0, at = HEADER_BYTES; level < LEVELS; level++) {
        offsets = put_32(offsets, at);
        at += (width >> level) * (height >> level);
    }
    g_byte_array_append(bytes, header, sizeof header);
    for (uint32_t level = 0; level < LEVELS; level++) {
        uint32_t across = width >> level, size = across * (height >> level);
        uint32_t at = lump.start ? u32_at(lump.start + FIRST_LEVEL_AT + 4 * (size_t)level) : 0;
        const uint8_t *own = at >= HEADER_BYTES ? span_part(lump, at, size).start : NULL;
        g_byte_array_set_size(bytes, bytes->len + size);
        uint8_t *out = bytes->data + bytes->len - size;
        if (own) {
            memcpy(out, own, size);
        }
        for (uint32_t i = 0; !own && i < size; i++) {
            out[i] = stored->indices[(i / across * width + i % across) << level];
        }
    }
}

void miptex_size(byte_span lump, int *width, int *height)
{
    uint32_t across = lump.size < HEADER_BYTES ? 0 : u32_at(lump.start + WIDTH_AT);
    uint32_t down = lump.size < HEADER_BYTES ? 0 : u32_at(lump.start + HEIGHT_AT);
    if (MIN(across, down) > 0 && MAX(across, down) <= LIMIT_IMAGE_SIDE) {
        *width = (int)across;
        *height = (int)down;
    }
}
