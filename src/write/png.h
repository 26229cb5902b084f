// Pictures as PNG files.
#ifndef WRITE_PNG_H
#define WRITE_PNG_H

#include <cleave/base.h>

// The pixels are RGB, bottom row first, as OpenGL gives them.
bool write_png(const char *path, int width, int height, const uint8_t *pixels, clv_error *error);

#endif
