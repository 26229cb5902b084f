#include "write/png.h"

#include "write/file.h"

#include <libpng16/png.h>
#include <stdlib.h>

bool write_png(const char *path, int width, int height, const uint8_t *pixels, clv_error *error)
{
    png_image picture = {.version = PNG_IMAGE_VERSION,
                         .width = (png_uint_32)width,
                         .height = (png_uint_32)height,
                         .format = PNG_FORMAT_RGB,
                         .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(picture);
    void *bytes = malloc(size);
    bool done = (bytes || FAIL_MEMORY(error)) &&
                (png_image_write_to_memory(&picture, bytes, &size, 0, pixels, -3 * width, NULL) ||
                 FAIL(error, CLV_ERROR_FILE, "%s: %s", path, picture.message)) &&
                write_file(path, bytes, size, error);
    free(bytes);
    return done;
}
