// Pictures laid over the window, pixel for pixel.
#ifndef RENDER_OVERLAY_H
#define RENDER_OVERLAY_H

#include "render/gl.h"
#include "source/material.h"

// Blends a texture over the whole viewport. A zeroed one is ready.
typedef struct overlay {
    GLuint program, empty_vertex_array;
    GLuint texture; // for overlay_draw_image
} overlay;

// The texture is premultiplied. If `factors` is not 0, it is added to what is behind times that
// second texture. One overlay is always given factors, or never.
bool overlay_draw(overlay *layer, GLuint texture, GLuint factors, clv_error *error);

// The image is premultiplied, bottom row first. (x, y) is its bottom left corner.
bool overlay_draw_image(overlay *layer, const image *picture, int x, int y, clv_error *error);
void overlay_free(overlay *layer);

#endif
