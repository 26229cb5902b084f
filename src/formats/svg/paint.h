// One colour for a whole face: about the mean of what the renderer gives its pixels.
#ifndef FORMATS_SVG_PAINT_H
#define FORMATS_SVG_PAINT_H

#include "formats/export/shading.h"
#include "formats/svg/faces.h"

#include <glib.h>

typedef struct paint {
    rgba color;
    clv_blend blend; // opaque exactly when it hides what is behind
} paint;

typedef struct flat_shader {
    const frame_settings *frame;
    camera_axes axes;
    frozen_materials materials;
    GPtrArray *atlas_means; // of each terrain's atlas
} flat_shader;

// False when out of memory. It is to be freed either way.
bool flat_shader_create(flat_shader *made, const clv_scene *scene, const frame_settings *frame);
void flat_shader_free(flat_shader *made);

paint paint_face(flat_shader *shader, const whole_face *face, bool from_front);

// A section's cap has its solid's mean colour.
paint paint_cap(flat_shader *shader, uint32_t material_index, clv_vec3 normal);
paint paint_terrain(const flat_shader *shader, const terrain_triangle *triangle);

#endif
