#include "render/peel.h"

static GLuint color_buffer(const target *picture)
{
    GLuint texture = gl_texture(GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)picture->format, picture->width, picture->height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return texture;
}

static bool prepare(peeler *layers, const target *picture, bool multiplies, clv_error *error)
{
    int width = picture->width, height = picture->height;
    if (layers->format == picture->format && layers->width == width && layers->height == height &&
        (layers->factors != 0) == multiplies) {
        return true;
    }
    peeler_free(layers);
    glGenQueries(1, &layers->query);
    glGenFramebuffers(2, layers->framebuffers);
    layers->layer = color_buffer(picture);
    layers->factors = multiplies ? color_buffer(picture) : 0;
    for (int i = 0; i < 2; i++) {
        // In floats, a depth reads back as the very value that the shader wrote.
        layers->depths[i] = gl_texture(GL_TEXTURE_2D, GL_NEAREST);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, width, height, 0, GL_DEPTH_COMPONENT,
                     GL_FLOAT, NULL);
        glBindFramebuffer(GL_FRAMEBUFFER, layers->framebuffers[i]);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, layers->layer, 0);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, layers->factors, 0);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, layers->depths[i], 0);
    }
    if (!gl_check("preparing to peel", error)) {
        return false;
    }
    layers->format = picture->format;
    layers->width = width;
    layers->height = height;
    return true;
}

static void start_layer(const peeler *layers, unsigned layer, GLenum depth_test, double clear_depth)
{
    glBindFramebuffer(GL_FRAMEBUFFER, layers->framebuffers[layer % 2]);
    glBindTexture(GL_TEXTURE_2D, layers->depths[(layer + 1) % 2]);
    glDisable(GL_BLEND);
    // With two draw buffers, a blend function that names a second source is an error even unused.
    glBlendFunc(GL_ONE, GL_ZERO);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
    glDepthFunc(depth_test);
    // Layer 0 is the opaque surfaces' depth, drawn by a program that has no second colour.
    bool has_factors = layers->factors && layer > 0;
    glDrawBuffers(has_factors ? 2 : 1, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    glClearColor(0, 0, 0, 0);
    glClearDepth(clear_depth);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (has_factors) {
        glClearBufferfv(GL_COLOR, 1, (float[]){1, 1, 1, 1});
    }
}

static bool blend_layer(peeler *layers, const target *picture, int sample, clv_error *error)
{
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    if (picture->samples > 1) {
        glEnable(GL_SAMPLE_MASK);
        glSampleMaski(0, 1U << sample);
    }
    bool done = overlay_draw(&layers->blender, layers->layer, layers->factors, error);
    glDisable(GL_SAMPLE_MASK);
    return done;
}

// OpenGL 3.3 cannot shade by sample, so each is peeled on its own, moved to the pixel's centre.
static bool peel_sample(peeler *layers, const target *picture, int sample, surface_shader *shader,
                        const peel_subject *subject, clv_error *error)
{
    float position[2] = {0.5F, 0.5F};
    if (picture->samples > 1) {
        glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
        glGetMultisamplefv(GL_SAMPLE_POSITION, (GLuint)sample, position);
    }
    float shift[] = {0.5F - position[0], 0.5F - position[1]};
    if (!surface_shader_use(shader, PASS_PLAIN, shift, error)) {
        return false;
    }
    start_layer(layers, 0, GL_LESS, 1);
    subject->draw_opaque(subject->context);

    // Each layer is strictly nearer than the last, and no pixel has more than there are polygons.
    for (unsigned layer = 1; layer <= subject->translucent_count; layer++) {
        if (!surface_shader_use(shader, PASS_PEELING, shift, error)) {
            return false;
        }
        start_layer(layers, layer, GL_GREATER, 0);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, layers->query);
        subject->draw_translucent(subject->context);
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        GLuint any_drawn = GL_FALSE;
        glGetQueryObjectuiv(layers->query, GL_QUERY_RESULT, &any_drawn);
        if (!any_drawn) {
            break;
        }
        if (!blend_layer(layers, picture, sample, error)) {
            return false;
        }
    }
    return true;
}

bool peel_translucent(peeler *layers, const target *picture, surface_shader *shader,
                      const peel_subject *subject, clv_error *error)
{
    bool done = prepare(layers, picture, surface_shader_multiplies(shader), error);
    for (int sample = 0; done && sample < picture->samples; sample++) {
        done = peel_sample(layers, picture, sample, shader, subject, error);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    return done;
}

void peeler_free(peeler *layers)
{
    glDeleteFramebuffers(2, layers->framebuffers);
    glDeleteTextures(2, layers->depths);
    glDeleteTextures(1, &layers->layer);
    glDeleteTextures(1, &layers->factors);
    overlay_free(&layers->blender);
    glDeleteQueries(1, &layers->query);
    *layers = (peeler){0};
}
