// One colour for a whole face: about the mean of what the renderer gives its pixels.
#ifndef WRITE_SVG_PAINT_H
#define WRITE_SVG_PAINT_H

#include "write/looks.h"
#include "write/svg/faces.h"

typedef struct paint {
    rgba color;
    blend_mode blend; // opaque exactly when it hides what is behind
} paint;

typedef struct painter {
    const frame_settings *frame;
    camera_axes axes;
    still_looks looks;
    clv_vec3 *cell_means; // of the terrain's atlas
} painter;

void painter_create(painter *made, const clv_scene *scene, const frame_settings *frame);
void painter_free(painter *made);

paint paint_face(painter *artist, const whole_face *face, bool from_front);
paint paint_terrain(const painter *artist, const terrain_triangle *triangle);

#endif
