#include "render/target.h"

#include <math.h>

static void attach(const target *picture, GLuint buffer, GLenum point, GLenum format, int samples)
{
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format,
                                     picture->width, picture->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
}

// Peeling needs textures of the picture's size, and a viewport past its limit is cut silently.
static int largest_side(void)
{
    GLint viewport[2] = {0};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    return (int)fmin(fmin(viewport[0], viewport[1]),
                     fmin(gl_limit(GL_MAX_RENDERBUFFER_SIZE), gl_limit(GL_MAX_TEXTURE_SIZE)));
}

static bool create(target *picture, clv_error *error)
{
    int largest = largest_side(), most_samples = gl_limit(GL_MAX_SAMPLES);
    if (picture->width > largest || picture->height > largest) {
        return FAIL(error, CLV_ERROR_LIMIT,
                    "the driver draws at most %d pixels a side; give a smaller --size", largest);
    }
    int samples = picture->samples_asked < most_samples ? picture->samples_asked : most_samples;
    glGenRenderbuffers(3, picture->buffers);
    if (samples > 1) {
        glGenFramebuffers(1, &picture->resolved_framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, picture->resolved_framebuffer);
        attach(picture, picture->buffers[2], GL_COLOR_ATTACHMENT0, picture->format, 1);
    }
    glGenFramebuffers(1, &picture->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    attach(picture, picture->buffers[0], GL_COLOR_ATTACHMENT0, picture->format, samples);
    attach(picture, picture->buffers[1], GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples);
    if (!gl_check("making the picture", error)) {
        return false;
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return FAIL(error, CLV_ERROR_GRAPHICS,
                    "the driver cannot make a picture of %d by %d with %d samples; give a smaller "
                    "--size or --samples",
                    picture->width, picture->height, samples);
    }
    // The driver may round the number up.
    picture->samples = samples > 1 ? gl_limit(GL_SAMPLES) : 1;
    return true;
}

bool target_prepare(target *picture, int width, int height, int samples, GLenum format,
                    clv_error *error)
{
    if (format != picture->format || width != picture->width || height != picture->height ||
        samples != picture->samples_asked) {
        target_free(picture);
        *picture =
            (target){.width = width, .height = height, .samples_asked = samples, .format = format};
        if (!create(picture, error)) {
            target_free(picture);
            return false;
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    glViewport(0, 0, width, height);
    return true;
}

void target_free(target *picture)
{
    glDeleteFramebuffers(1, &picture->framebuffer);
    glDeleteFramebuffers(1, &picture->resolved_framebuffer);
    glDeleteRenderbuffers(3, picture->buffers);
    *picture = (target){0};
}

static void copy_to(const target *picture, GLuint framebuffer)
{
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, picture->width, picture->height, 0, 0, picture->width, picture->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

// Samples may be resolved only into the same format, which a window's need not be.
static void bind_resolved_for_reading(const target *picture)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffer);
    if (picture->resolved_framebuffer) {
        copy_to(picture, picture->resolved_framebuffer);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->resolved_framebuffer);
    }
}

void target_read(const target *picture, uint8_t *pixels)
{
    bind_resolved_for_reading(picture);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, picture->width, picture->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
}

void target_show(const target *picture)
{
    bind_resolved_for_reading(picture);
    copy_to(picture, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
