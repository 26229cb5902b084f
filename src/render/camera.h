// Where a picture is taken from, and the projection that follows from it.
#ifndef RENDER_CAMERA_H
#define RENDER_CAMERA_H

#include "scene/scene.h"

#define DEFAULT_FOV 60.0
#define DEFAULT_LIFT 0.5

typedef enum view_kind {
    VIEW_PERSPECTIVE,
    VIEW_TOP,
    VIEW_OBLIQUE,  // from above, with height lifting a point up the picture
    VIEW_PARALLEL, // from any eye
} view_kind;

// Right-handed, in the scene's units. A parallel projection shows the plane through the target at
// the same size as the perspective one would.
typedef struct camera {
    clv_vec3 eye, target, up;
    double fov; // vertical, in degrees
    bool parallel;
    // An oblique view is a parallel one that leans north by this slope, and is stretched upwards so
    // that level ground keeps its shape. 0 in the other views.
    double lift;
} camera;

// A point lands at pixel ((x - scroll x) zoom, (-y - lift z - scroll y) zoom), from the top left.
typedef struct oblique_request {
    bool has_scroll, has_lift;
    double scroll[2], lift;
    double zoom;    // or 0 to fit the scene
    int pixel_rows; // of the picture that the zoom is meant for
} oblique_request;

// What the user asked for. Whatever is left out comes from the scene.
typedef struct camera_request {
    view_kind view;
    bool has_eye, has_target;
    clv_vec3 eye, target, up;
    double fov;
    oblique_request oblique;
} camera_request;

typedef struct camera_axes {
    clv_vec3 right, up, forward;
} camera_axes;

// The scene's start if it has one, else the whole scene framed in a picture of this width / height.
camera camera_resolve(const clv_scene *scene, const camera_request *request, double aspect);

camera_axes camera_axes_of(const camera *lens);

// The direction of the sun: to the front left, so that a model's default view shows three shades.
clv_vec3 camera_sun(const camera *lens);

// Half the picture's height at unit distance or, in a parallel projection, at any distance.
double camera_half_height(const camera *lens);

// How much wider than high a pixel is, across the line of sight.
static inline double camera_stretch(const camera *lens)
{
    return hypot(1, lens->lift);
}

// The four sides, facing inward. `margin` widens each, in halves of the picture's height.
void camera_sides(const camera *lens, double aspect, double margin, clv_plane sides[4]);

// The same, wider by a pixel so that rounding hides nothing.
void camera_frustum(const camera *lens, int width, int height, clv_plane sides[4]);

typedef struct depth_range {
    double near, far;
} depth_range;

// As tight as holds all of `bounds`, given that nothing is within `clearance` of the eye.
depth_range camera_depth_range(const camera *lens, double aspect, clv_box bounds, double clearance);

#endif
