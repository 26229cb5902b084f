#include "formats/common/textures.h"

#include "base/input_limits.h"
#include "formats/common/files.h"
#include "platform/lazy_library.h"

#include <stb_image.h>
#include <webp/decode.h>

#define WEBP_FUNCTIONS(F) F(WebPGetInfo) F(WebPDecodeRGBAInto)
LAZY_DECLARE(libwebp, WEBP_FUNCTIONS);
LAZY_DEFINE(libwebp, WEBP_FUNCTIONS)

// The placeholder's key in the reader's table of textures. Every other key holds a line break.
#define PLACEHOLDER_KEY ""

static size_t pixel_count(const image *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

static bool allocate_pixels(image *picture, int width, int height, clv_error *error)
{
    picture->width = width;
    picture->height = height;
    picture->pixels = ALLOCATE(uint8_t, 4 * pixel_count(picture));
    return picture->pixels || FAIL_MEMORY(error);
}

bool image_size_is_allowed(int width, int height, clv_error *error)
{
    return (width > 0 && height > 0 && width <= LIMIT_IMAGE_SIDE && height <= LIMIT_IMAGE_SIDE) ||
           FAIL(error, CLV_ERROR_LIMIT, "it is %d x %d pixels, and a side may have from 1 to %d",
                width, height, LIMIT_IMAGE_SIDE);
}

bool png_stated_size(const uint8_t *bytes, size_t size, int *width, int *height)
{
    static const char start[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR";
    uint32_t sides[2];
    if (size < sizeof start - 1 + sizeof sides || memcmp(bytes, start, sizeof start - 1) != 0) {
        return false;
    }
    memcpy(sides, bytes + sizeof start - 1, sizeof sides);
    *width = (int)MIN(GUINT32_FROM_BE(sides[0]), INT_MAX);
    *height = (int)MIN(GUINT32_FROM_BE(sides[1]), INT_MAX);
    return true;
}

// stb reads on past the end of a TGA, BMP or PSD, and may leave their pixels unset.
typedef struct image_stream {
    const uint8_t *bytes;
    size_t size, at;
    const char *read_ahead; // stb's own buffer, which it fills first, and which may get less
    bool is_overrun;
} image_stream;

static int read_image_stream(void *context, char *into, int wanted)
{
    image_stream *from = context;
    size_t size = MIN((size_t)wanted, from->size - from->at);
    memcpy(into, from->bytes + from->at, size);
    from->at += size;
    from->read_ahead = from->read_ahead ? from->read_ahead : into;
    from->is_overrun |= size < (into == from->read_ahead ? 1 : (size_t)wanted);
    return (int)size;
}

static void skip_in_image_stream(void *context, int count)
{
    image_stream *from = context;
    from->at += MIN((size_t)count, from->size - from->at);
}

static int image_stream_has_ended(void *context)
{
    const image_stream *from = context;
    return from->at == from->size;
}

static bool decode_webp(const uint8_t *bytes, size_t size, image *picture, clv_error *error)
{
    int width = 0, height = 0;
    if (!libwebp_load(error)) {
        return false;
    }
    if (!libwebp.WebPGetInfo(bytes, size, &width, &height)) {
        return FAIL(error, CLV_ERROR_FORMAT, "it is a damaged WebP image");
    }
    if (!image_size_is_allowed(width, height, error) ||
        !allocate_pixels(picture, width, height, error)) {
        return false;
    }
    if (!libwebp.WebPDecodeRGBAInto(bytes, size, picture->pixels, 4 * pixel_count(picture),
                                    4 * width)) {
        free(g_steal_pointer(&picture->pixels));
    }
    return picture->pixels ||
           FAIL(error, CLV_ERROR_FORMAT, "it is a damaged or animated WebP image");
}

bool image_decode(const uint8_t *bytes, size_t size, image *picture, clv_error *error)
{
    if (size >= 12 && memcmp(bytes, "RIFF", 4) == 0 && memcmp(bytes + 8, "WEBP", 4) == 0) {
        return decode_webp(bytes, size, picture, error);
    }
    // stb gives too few bytes for a 16-bit PGM or PPM, so it is shown none of that family.
    bool is_netpbm = size > 1 && bytes[0] == 'P' && g_ascii_isdigit(bytes[1]);
    int length = (int)MIN(size, LIMIT_FILE_BYTES), width = 0, height = 0;
    if (is_netpbm || !(png_stated_size(bytes, size, &width, &height) ||
                       stbi_info_from_memory(bytes, length, &width, &height, NULL))) {
        return FAIL(error, CLV_ERROR_FORMAT,
                    "it is not a PNG, JPEG, WebP, TGA, BMP, GIF or PSD image");
    }
    // A top-down BMP has a negative height.
    if (!image_size_is_allowed(width, abs(MAX(height, -INT_MAX)), error)) {
        return false;
    }
    static const stbi_io_callbacks calls = {read_image_stream, skip_in_image_stream,
                                            image_stream_has_ended};
    image_stream stream = {.bytes = bytes, .size = size};
    picture->pixels =
        stbi_load_from_callbacks(&calls, &stream, &picture->width, &picture->height, NULL, 4);
    if (stream.is_overrun) {
        stbi_image_free(g_steal_pointer(&picture->pixels));
    }
    return picture->pixels || FAIL(error, CLV_ERROR_FORMAT, "it is damaged (%s)",
                                   stream.is_overrun ? "cut short" : stbi_failure_reason());
}

static bool copy_raw(const image_source *from, image *picture, clv_error *error)
{
    int width = from->raw_width, height = (int)(from->size / 4 / (size_t)width);
    if (!image_size_is_allowed(width, height, error) ||
        !allocate_pixels(picture, width, height, error)) {
        return false;
    }
    memcpy(picture->pixels, from->bytes, 4 * pixel_count(picture));
    for (size_t i = 0; i < pixel_count(picture); i++) {
        SWAP(uint8_t, picture->pixels[4 * i], picture->pixels[4 * i + 2]);
    }
    return true;
}

// Where the image is: its path, or for a held image its address. NULL if it is nowhere.
static char *locate(const reader *in, const image_source *from)
{
    if (from->bytes) {
        return g_strdup_printf("%p", from->bytes);
    }
    g_autofree char *path = from->name ? file_find_moved(in, from->named_in, from->name) : NULL;
    return path ? g_canonicalize_filename(path, NULL) : NULL;
}

static bool load(const image_source *from, const char *place, image *picture, clv_error *error)
{
    if (from->bytes) {
        return from->raw_width > 0 ? copy_raw(from, picture, error)
                                   : image_decode(from->bytes, from->size, picture, error);
    }
    if (!place) {
        return FAIL(error, CLV_ERROR_FILE, "it was not found");
    }
    g_autoptr(GBytes) bytes = file_read(place, error);
    return bytes &&
           image_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), picture, error);
}

// Leaves the picture without pixels if there is none to be had.
static bool load_or_warn(reader *in, const image_source *from, const char *place, image *picture)
{
    clv_error cause = {0};
    if (!from->name || load(from, place, picture, &cause)) {
        return true;
    }
    source_warn(in->source, WARNING_MISSING_TEXTURE, "texture \"%s\" is missing: %s", from->name,
                cause.message);
    return source_note_missing_texture(in->source, from->name, in->error);
}

alpha_use image_alpha(const image *picture)
{
    alpha_use use = ALPHA_NONE;
    for (size_t i = 0; i < pixel_count(picture) && use != ALPHA_GRADED; i++) {
        uint8_t alpha = picture->pixels[4 * i + 3];
        use = alpha == 255 ? use : alpha == 0 ? ALPHA_CUT_OUT : ALPHA_GRADED;
    }
    return use;
}

const uint8_t *image_pixel_under(const image *picture, const image *frame, int x, int y)
{
    size_t column = (size_t)(x * picture->width / frame->width);
    size_t row = (size_t)(y * picture->height / frame->height);
    return picture->pixels + 4 * (row * (size_t)picture->width + column);
}

// The result is as fine as the finer of the two, and white where there is no picture.
static bool apply_mask(image *picture, const image *mask, clv_error *error)
{
    image masked = {.name = picture->name};
    if (!allocate_pixels(&masked, MAX(picture->width, mask->width),
                         MAX(picture->height, mask->height), error)) {
        return false;
    }
    static const uint8_t white[] = {255, 255, 255};
    bool has_alpha = image_alpha(mask) != ALPHA_NONE;
    uint8_t *out = masked.pixels;
    for (int y = 0; y < masked.height; y++) {
        for (int x = 0; x < masked.width; x++, out += 4) {
            const uint8_t *cover = image_pixel_under(mask, &masked, x, y);
            memcpy(out, picture->pixels ? image_pixel_under(picture, &masked, x, y) : white, 3);
            out[3] = has_alpha ? cover[3] : (uint8_t)((cover[0] + cover[1] + cover[2]) / 3);
        }
    }
    free(picture->pixels);
    *picture = masked;
    return true;
}

static bool recall(const reader *in, const char *key, texture *loaded)
{
    const texture *known = g_hash_table_lookup(in->textures, key);
    if (known) {
        *loaded = *known;
    }
    return known != NULL;
}

static void remember(reader *in, const char *key, const texture *loaded)
{
    g_hash_table_insert(in->textures, g_strdup(key), g_memdup2(loaded, sizeof *loaded));
}

static bool add_image(reader *in, image picture, texture *added)
{
    *added = (texture){(uint32_t)in->source->images.count, image_alpha(&picture)};
    return source_add_image(in->source, picture, in->error);
}

// A pale violet chequerboard: plainly not the real texture, yet easy to look at all over a level.
bool texture_placeholder(reader *in, texture *added)
{
    static const uint8_t squares[2][4] = {{216, 216, 216, 255}, {176, 144, 192, 255}};
    if (recall(in, PLACEHOLDER_KEY, added)) {
        return true;
    }
    image picture = {.name = "placeholder"};
    if (!allocate_pixels(&picture, 64, 64, in->error)) {
        return false;
    }
    for (size_t i = 0; i < pixel_count(&picture); i++) {
        memcpy(picture.pixels + 4 * i, squares[(i % 64 / 16 + i / 64 / 16) % 2], 4);
    }
    bool done = add_image(in, picture, added);
    remember(in, PLACEHOLDER_KEY, added);
    return done;
}

bool texture_is_placeholder(const reader *in, texture loaded)
{
    texture placeholder;
    return recall(in, PLACEHOLDER_KEY, &placeholder) && placeholder.image == loaded.image;
}

bool texture_load(reader *in, image_source color, image_source mask, texture *loaded)
{
    *loaded = (texture){NO_INDEX, ALPHA_NONE};
    g_autofree char *color_place = locate(in, &color);
    g_autofree char *mask_place = locate(in, &mask);
    if (color_place && g_strcmp0(color_place, mask_place) == 0) {
        mask = (image_source){0}; // exporters name the image twice to say that its alpha counts
    }
    const char *color_key = color_place ? color_place : color.name;
    const char *mask_key = mask.name && mask_place ? mask_place : mask.name;
    g_autofree char *key =
        g_strconcat(color_key ? color_key : "", "\n", mask_key ? mask_key : "", NULL);
    if (recall(in, key, loaded)) {
        return true;
    }

    image picture = {.name = color.name ? color.name : mask.name}, cover = {0};
    bool done = load_or_warn(in, &color, color_place, &picture) &&
                load_or_warn(in, &mask, mask_place, &cover);
    bool is_missing = color.name && !picture.pixels;
    done = done && (is_missing || !cover.pixels || apply_mask(&picture, &cover, in->error));
    free(cover.pixels);
    if (!done) {
        free(picture.pixels);
        return false;
    }
    done = picture.pixels ? add_image(in, picture, loaded)
                          : !is_missing || texture_placeholder(in, loaded);
    remember(in, key, loaded);
    return done;
}

void material_choose_blend(clv_material *material, alpha_use alpha)
{
    material->blend =
        material->opacity < 1 || alpha == ALPHA_GRADED ? CLV_BLEND_ALPHA : CLV_BLEND_OPAQUE;
    material->cutoff = material->blend == CLV_BLEND_OPAQUE && alpha == ALPHA_CUT_OUT ? 0.5F : 0;
}
