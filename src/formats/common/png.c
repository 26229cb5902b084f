#include "formats/common/png.h"

#include "formats/common/output_file.h"

#include <libpng16/png.h>

GBytes *encode_png(int width, int height, bool with_alpha, int stride, const uint8_t *pixels,
                   clv_error *error)
{
    png_image picture = {.version = PNG_IMAGE_VERSION,
                         .width = (png_uint_32)width,
                         .height = (png_uint_32)height,
                         .format = with_alpha ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
                         .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(picture);
    g_autofree void *bytes = g_try_malloc(size);
    bool done = (bytes || FAIL_MEMORY(error)) &&
                (png_image_write_to_memory(&picture, bytes, &size, 0, pixels, stride, NULL) ||
                 FAIL(error, CLV_ERROR_FILE, "a PNG cannot be made: %s", picture.message));
    return done ? g_bytes_new_take(g_realloc(g_steal_pointer(&bytes), size), size) : NULL;
}

bool write_png(const char *path, int width, int height, const uint8_t *pixels, clv_error *error)
{
    g_autoptr(GBytes) file = encode_png(width, height, false, -3 * width, pixels, error);
    return file && write_file(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error);
}
