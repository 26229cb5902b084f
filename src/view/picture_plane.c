#include "view/picture_plane.h"

// The near plane's distance, in tolerances. It only keeps the eye's own point out.
#define NEAR_TOLERANCES 0.01

picture_plane picture_plane_of(const frame_settings *frame, double tolerance)
{
    const clv_camera *camera = &frame->camera;
    picture_plane made = {
        *camera,
        camera_axes_of(camera),
        {camera->orthographic ? vec3_sub(camera->eye, camera->target) : camera->eye,
         .parallel = camera->orthographic},
        frame->width,
        frame->height,
        frame->height / (2 * camera_half_height(camera)),
        camera_stretch(camera),
        .outside_count = 4};
    camera_frustum(camera, frame->width, frame->height, made.outside);
    for (size_t i = 0; i < made.outside_count; i++) {
        made.outside[i] = plane_flipped(made.outside[i]);
    }
    if (!camera->orthographic) {
        clv_plane near = plane_through(camera->eye, vec3_scale(made.axes.forward, -1));
        near.offset -= NEAR_TOLERANCES * tolerance;
        made.outside[made.outside_count++] = near;
    }
    if (frame->greatest_distance > 0) {
        made.outside[made.outside_count++] = plane_flipped(frame_far_plane(frame));
    }
    if (frame->inspection.has_section) {
        made.outside[made.outside_count++] = frame->inspection.section;
    }
    return made;
}

clv_vec3 picture_point(const picture_plane *picture, clv_vec3 point)
{
    clv_vec3 offset = vec3_sub(point, picture->camera.eye);
    double here = picture->scale * picture_nearness(picture, point);
    return (clv_vec3){picture->width / 2.0 +
                          here / picture->stretch * vec3_dot(offset, picture->axes.right),
                      picture->height / 2.0 - here * vec3_dot(offset, picture->axes.up),
                      vec3_dot(offset, picture->axes.forward)};
}

bool picture_clip(const picture_plane *picture, winding shape, point_array *seen,
                  point_array scratch[2])
{
    seen->count = 0;
    bool done = ARRAY_APPEND(*seen, shape.points, shape.count);
    for (size_t i = 0; done && i < picture->outside_count; i++) {
        done = polygon_clip(seen, picture->outside[i], 0, scratch);
    }
    return done;
}

bool picture_clip_segment(const picture_plane *picture, clv_vec3 ends[2])
{
    bool is_seen = true;
    for (size_t i = 0; is_seen && i < picture->outside_count; i++) {
        is_seen = segment_clip(ends, picture->outside[i]);
    }
    return is_seen;
}
