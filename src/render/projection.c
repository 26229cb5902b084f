#include "render/projection.h"

#include <cglm/cglm.h>

projection projection_of(const clv_camera *camera, int width, int height, depth_range depths,
                         double scale, const float shift[2])
{
    projection made = {.eye = camera->eye, .scale = scale, .width = width, .height = height};
    float near = (float)(depths.near * scale), far = (float)(depths.far * scale);
    float across = (float)width, down = (float)height;
    if (camera->orthographic) {
        float top = (float)(camera_half_height(camera) * scale);
        float right = top * (float)camera_stretch(camera) * across / down;
        glm_ortho(-right, right, -top, top, near, far, made.view_to_clip);
    } else {
        glm_perspective((float)radians(camera->fov), (float)camera_stretch(camera) * across / down,
                        near, far, made.view_to_clip);
    }
    camera_axes axes = camera_axes_of(camera);
    vec3 forward, up;
    vec3_to_floats(axes.forward, forward);
    vec3_to_floats(axes.up, up);
    mat4 to_view;
    glm_look((vec3){0}, forward, up, to_view);
    glm_translate_make(made.to_clip,
                       shift ? (vec3){2 * shift[0] / across, 2 * shift[1] / down, 0} : (vec3){0});
    glm_mat4_mul(made.to_clip, made.view_to_clip, made.to_clip);
    glm_mat4_mul(made.to_clip, to_view, made.to_clip);
    return made;
}

// As a viewport, this puts the first row at the top.
#define FROM_TOP_LEFT(seen)                                                                        \
    ((vec4){0, (float)(seen)->height, (float)(seen)->width, (float)-(seen)->height})

clv_vec3 projection_to_pixel(const projection *seen, clv_vec3 point)
{
    vec3 offset, pixel;
    vec3_to_floats(vec3_scale(vec3_sub(point, seen->eye), seen->scale), offset);
    glm_project(offset, (vec4 *)seen->to_clip, FROM_TOP_LEFT(seen), pixel);
    return (clv_vec3){pixel[0], pixel[1], 2.0 * pixel[2] - 1};
}

clv_vec3 projection_from_pixel(const projection *seen, clv_vec3 pixel)
{
    vec3 offset;
    glm_unproject((vec3){(float)pixel.x, (float)pixel.y, (float)(pixel.z + 1) / 2},
                  (vec4 *)seen->to_clip, FROM_TOP_LEFT(seen), offset);
    return vec3_add_scaled(seen->eye, vec3_from_floats(offset), 1 / seen->scale);
}
