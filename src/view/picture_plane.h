// Projecting on to a picture without a GPU, for vector drawings.
#ifndef VIEW_PICTURE_PLANE_H
#define VIEW_PICTURE_PLANE_H

#include "view/frame.h"

typedef struct picture_plane {
    clv_camera camera;
    camera_axes axes;
    clv_view view; // with no frustum
    int width, height;
    double scale, stretch;
    // What is in front of one of these is not seen. A section is the last.
    clv_plane outside[7];
    size_t outside_count;
} picture_plane;

picture_plane picture_plane_of(const frame_settings *frame, double tolerance);

// How many times larger than at unit distance things are drawn there.
static inline double picture_nearness(const picture_plane *picture, clv_vec3 point)
{
    return picture->camera.orthographic
               ? 1
               : 1 / vec3_dot(vec3_sub(point, picture->camera.eye), picture->axes.forward);
}

// In pixels from the top left, for a point that is seen. z is its depth.
clv_vec3 picture_point(const picture_plane *picture, clv_vec3 point);

// Replaces `seen` with the part of a convex polygon that is in view. False when out of memory.
bool picture_clip(const picture_plane *picture, winding shape, point_array *seen,
                  point_array scratch[2]);

// The same in place for a segment. False if none of it is.
bool picture_clip_segment(const picture_plane *picture, clv_vec3 ends[2]);

// Whether the view draws a face of this material, given the side that it sees.
static inline bool view_draws_face(const frame_settings *frame, const clv_material *material,
                                   bool from_front)
{
    return (from_front || frame->xray || frame->inspection.shows_backs ||
            material_shows_back(material)) &&
           !(material->overhead && frame->camera.orthographic && frame->camera.lift == 0);
}

#endif
