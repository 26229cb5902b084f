// A camera's matrices. The shaders, the marks and the minimap all project with these, and so agree.
#ifndef RENDER_PROJECTION_H
#define RENDER_PROJECTION_H

#include "view/camera.h"

#include <cglm/types.h>

// Floats serve at any distance from the origin, because the matrices work on a point's offset from
// the eye, which is taken in doubles and multiplied by `scale`.
typedef struct projection {
    mat4 view_to_clip;
    mat4 to_clip; // from the scaled offset
    clv_vec3 eye;
    double scale;
    int width, height;
} projection;

// `shift` moves the picture, in pixels, and may be NULL.
projection projection_of(const clv_camera *camera, int width, int height, depth_range depths,
                         double scale, const float shift[2]);

// A pixel counts from the top left, and its z is the depth, from -1 at the near plane to 1 at the
// far one.
clv_vec3 projection_to_pixel(const projection *seen, clv_vec3 point);
clv_vec3 projection_from_pixel(const projection *seen, clv_vec3 pixel);

#endif
