// The off-screen picture that every frame is drawn into, so that a window and a PNG look the same.
#ifndef RENDER_TARGET_H
#define RENDER_TARGET_H

#include "render/gl.h"

// A zeroed target has no buffers yet.
typedef struct target {
    int width, height;
    int samples_asked, samples;
    GLenum format; // of its colours
    GLuint framebuffer, resolved_framebuffer;
    GLuint buffers[3]; // colour, depth, resolved colour
} target;

// Leaves it bound, with the viewport set. More samples than the driver has means its most.
bool target_prepare(target *picture, int width, int height, int samples, GLenum format,
                    clv_error *error);
void target_free(target *picture);

// RGB, bottom row first.
void target_read(const target *picture, uint8_t *pixels);

// Copies the picture to the window's framebuffer, and leaves that bound.
void target_show(const target *picture);

#endif
