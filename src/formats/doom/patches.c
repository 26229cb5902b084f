#include "formats/doom/patches.h"

#include "base/input_limits.h"
#include "formats/common/textures.h"

#include <stb_image.h>

enum {
    PATCH_HEADER_SIZE = 8,
    END_OF_COLUMN = 255,
    FLAT_SIDE = 64,
};

static bool is_image_file(byte_span bytes)
{
    return span_starts_with(bytes, "\x89PNG") || span_starts_with(bytes, "\xFF\xD8\xFF");
}

// A PNG keeps a sprite's origin in a chunk named grAb.
static void find_png_origin(byte_span bytes, picture *size)
{
    for (uint64_t at = 8; bytes.start[1] == 'P' && at + 16 <= bytes.size;) {
        const uint8_t *chunk = bytes.start + at;
        if (memcmp(chunk + 4, "grAb", 4) == 0) {
            size->left = (int16_t)(chunk[10] << 8 | chunk[11]);
            size->top = (int16_t)(chunk[14] << 8 | chunk[15]);
        }
        at += 12 + (uint64_t)GUINT32_SWAP_LE_BE(u32_at(chunk));
    }
}

bool patch_measure(byte_span bytes, bool is_flat, picture *size)
{
    *size = NO_PICTURE;
    if (is_image_file(bytes)) {
        find_png_origin(bytes, size);
        (void)stbi_info_from_memory(bytes.start, (int)bytes.size, &size->width, &size->height,
                                    NULL);
    } else if (is_flat) {
        // Larger flats are square. Some are a few rows too long, which the game never reaches.
        int side = (int)sqrt((double)bytes.size);
        size->width = size->height =
            (size_t)side * (size_t)side == bytes.size ? side : FLAT_SIDE * (side >= FLAT_SIDE);
    } else if (bytes.size >= PATCH_HEADER_SIZE &&
               bytes.size >= PATCH_HEADER_SIZE + 4 * (size_t)u16_at(bytes.start)) {
        *size = (picture){NO_INDEX,
                          i16_at(bytes.start),
                          i16_at(bytes.start + 2),
                          .left = i16_at(bytes.start + 4),
                          .top = i16_at(bytes.start + 6),
                          .scale = {1, 1}};
    }
    return image_size_is_allowed(size->width, size->height, NULL);
}

static uint8_t *pixel_at(const image *canvas, int x, int y)
{
    return canvas->pixels + 4 * ((size_t)y * (size_t)canvas->width + (size_t)x);
}

// Draws one column of a patch, which is a list of posts. In a tall patch, a post whose offset is no
// greater than that of the one before is relative to that one.
//
// The original game takes a column that only one patch reaches straight from that patch, so a
// negative `y` has no effect there. In any other column, a post that starts above the texture loses
// its last texels and not its first. Artists made their textures to look right in that game. A
// positive `y` always counts, as it does in GZDoom.
static bool draw_column(const patch_canvas *canvas, byte_span patch, size_t at, int x, int y)
{
    y = canvas->coverage && canvas->coverage[x] == 1 ? MAX(y, 0) : y;
    for (int top = -1; at < patch.size && patch.start[at] != END_OF_COLUMN;) {
        const uint8_t *run = patch.start + at;
        if (at + 3 > patch.size || at + 3 + run[1] > patch.size || top > LIMIT_IMAGE_SIDE) {
            return false;
        }
        top = run[0] <= top ? top + run[0] : run[0];
        int first = MAX(0, -y - top), end = MIN(run[1], canvas->pixels.height - y - top);
        const uint8_t *texel = run + 3;
        for (int i = first, skipped = canvas->coverage ? first : 0; i < end; i++) {
            memcpy(pixel_at(&canvas->pixels, x, y + top + i),
                   canvas->palette + 4 * (size_t)texel[i - skipped], 4);
        }
        at += run[1] + 4U;
    }
    return at < patch.size;
}

static double combined(patch_style style, double over, double under, double alpha)
{
    switch (style) {
    case STYLE_TRANSLUCENT:
        return under + alpha * (over - under);
    case STYLE_ADD:
        return under + alpha * over;
    case STYLE_SUBTRACT:
        return under - alpha * over;
    case STYLE_REVERSE_SUBTRACT:
        return alpha * over - under;
    case STYLE_MODULATE:
        return under * over / UINT8_MAX;
    default:
        return over;
    }
}

// The plain styles lay the texel over the target by its alpha. The others replace the target's.
static void blend_texel(uint8_t target[4], const uint8_t texel[4], const patch_placement *place)
{
    double alpha = clamp(place->alpha, 0, 1);
    bool lies_over = place->style == STYLE_COPY || place->style == STYLE_COPY_ALPHA ||
                     place->style == STYLE_OVERLAY;
    int over = texel[3], under = lies_over ? target[3] * (UINT8_MAX - over) / UINT8_MAX : 0;
    for (unsigned k = 0; k < 3; k++) {
        double tint = place->tint >> (16 - 8 * k) & UINT8_MAX, own = texel[k];
        own = place->tinting == TINT_MULTIPLIED ? own * tint / UINT8_MAX
              : place->tinting == TINT_MIXED    ? own + place->tint_share * (tint - own)
                                                : own;
        int value = (int)(clamp(combined(place->style, own, target[k], alpha), 0, UINT8_MAX) + 0.5);
        target[k] = (uint8_t)((value * over + target[k] * under) / (over + under));
    }
    target[3] = (uint8_t)(place->style == STYLE_COPY_NEW_ALPHA ? over * alpha
                          : place->style == STYLE_COPY_ALPHA   ? over
                                                               : over + under);
}

// The texel of the part that lands at this column and row of its turned self.
static const uint8_t *turned_texel(const image *part, const patch_placement *place, int column,
                                   int row)
{
    unsigned turns = place->quarter_turns;
    int x = turns % 2 ? row : column, y = turns % 2 ? column : row;
    bool reverses_x = (turns >= 2) != place->flips[0];
    bool reverses_y = (turns == 1 || turns == 2) != place->flips[1];
    return pixel_at(part, reverses_x ? part->width - 1 - x : x,
                    reverses_y ? part->height - 1 - y : y);
}

void patch_blend(patch_canvas *canvas, const image *part, const patch_placement *place)
{
    bool is_on_its_side = place->quarter_turns % 2;
    int columns = MIN(is_on_its_side ? part->height : part->width, canvas->pixels.width - place->x);
    int rows = MIN(is_on_its_side ? part->width : part->height, canvas->pixels.height - place->y);
    bool is_plain = place->style == STYLE_COPY && place->tinting == TINT_NONE;
    for (int row = MAX(0, -place->y); row < rows; row++) {
        for (int column = MAX(0, -place->x); column < columns; column++) {
            const uint8_t *texel = turned_texel(part, place, column, row);
            uint8_t *target = pixel_at(&canvas->pixels, place->x + column, place->y + row);
            if (is_plain && texel[3] == UINT8_MAX) {
                memcpy(target, texel, 4);
            } else if (texel[3] > 0) {
                blend_texel(target, texel, place);
                canvas->is_graded |= target[3] % UINT8_MAX != 0;
            }
        }
    }
}

static bool draw_image_file(patch_canvas *canvas, byte_span bytes, int x, int y)
{
    image part = {0};
    part.pixels =
        stbi_load_from_memory(bytes.start, (int)bytes.size, &part.width, &part.height, NULL, 4);
    if (!part.pixels) {
        return false;
    }
    patch_blend(canvas, &part, &(patch_placement){.x = x, .y = y});
    stbi_image_free(part.pixels);
    return true;
}

bool patch_draw(patch_canvas *canvas, byte_span bytes, bool is_flat, int x, int y)
{
    picture size;
    bool done = patch_measure(bytes, is_flat, &size);
    if (done && is_image_file(bytes)) {
        return draw_image_file(canvas, bytes, x, y);
    }
    const image *pixels = &canvas->pixels;
    for (int column = MAX(0, -x); done && column < MIN(size.width, pixels->width - x); column++) {
        for (int row = MAX(0, -y); is_flat && row < MIN(size.height, pixels->height - y); row++) {
            memcpy(pixel_at(pixels, x + column, y + row),
                   canvas->palette + 4 * (size_t)bytes.start[row * size.width + column], 4);
        }
        done = is_flat || draw_column(canvas, bytes,
                                      u32_at(bytes.start + PATCH_HEADER_SIZE + 4 * (size_t)column),
                                      x + column, y);
    }
    return done;
}
