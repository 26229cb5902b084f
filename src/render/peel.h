// Depth peeling: exact transparency from the depth buffer alone, at a pass for every layer.
//
// Layers are peeled from the back, and blended into the picture just as the other modes blend, so
// they round alike. Of surfaces at exactly the same depth, only one is drawn.
#ifndef RENDER_PEEL_H
#define RENDER_PEEL_H

#include "render/overlay.h"
#include "render/surface_shader.h"
#include "render/target.h"

// A zeroed peeler has no buffers yet.
typedef struct peeler {
    int width, height;
    GLenum format;
    GLuint framebuffers[2], depths[2], layer;
    GLuint factors; // the share of what is behind that a layer keeps, if the frame multiplies
    GLuint query;
    overlay blender;
} peeler;

// Each callback draws its polygons with the program and depth state that it finds.
typedef struct peel_subject {
    void (*draw_opaque)(void *context);
    void (*draw_translucent)(void *context);
    void *context;
    size_t translucent_count;
} peel_subject;

// Blends the translucent polygons over a picture that holds the opaque ones already.
bool peel_translucent(peeler *layers, const target *picture, surface_shader *shader,
                      const peel_subject *subject, clv_error *error);
void peeler_free(peeler *layers);

#endif
