// Pictures as PNG files.
#ifndef FORMATS_COMMON_PNG_H
#define FORMATS_COMMON_PNG_H

#include <cleave/base.h>
#include <glib.h>

// The pixels are RGB or RGBA. `stride` is in bytes, and negative if the bottom row comes first.
GBytes *encode_png(int width, int height, bool with_alpha, int stride, const uint8_t *pixels,
                   clv_error *error);

// The pixels are RGB, bottom row first, as OpenGL gives them.
bool write_png(const char *path, int width, int height, const uint8_t *pixels, clv_error *error);

#endif
