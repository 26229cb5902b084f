// The camera: where a picture is taken from, and the projection that follows from it.
#ifndef VIEW_CAMERA_H
#define VIEW_CAMERA_H

#include "level/scene.h"

#include <cleave/draw.h>

#define DEFAULT_FOV 60.0
#define DEFAULT_LIFT 0.5

typedef enum view_kind {
    VIEW_PERSPECTIVE,
    VIEW_TOP,
    VIEW_OBLIQUE,      // from above, with height lifting a point up the picture
    VIEW_ORTHOGRAPHIC, // from any eye
    VIEW_MAP,          // an overview to print, whose camera is that of the top view
} view_kind;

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
    bool is_surveyed; // those two are in the coordinates of the terrain's survey, if it has one
    clv_vec3 eye, target, up;
    double fov;
    double pixel_aspect; // or 0; the oblique view has none
    oblique_request oblique;
} camera_request;

typedef struct camera_axes {
    clv_vec3 right, up, forward;
} camera_axes;

// Fills in what the request leaves out, from the scene's start if it has one, and otherwise by
// framing the whole scene. `aspect` is the picture's width over its height.
clv_camera camera_resolve(const clv_scene *scene, const camera_request *request, double aspect);

static inline double scene_fov(const clv_scene *scene)
{
    return scene->start.fov > 0 ? scene->start.fov : DEFAULT_FOV;
}

// Checks what a caller of the library has given.
bool check_picture(const clv_camera *camera, int width, int height, clv_error *error);

camera_axes camera_axes_of(const clv_camera *camera);

// The direction of the sun: to the front left, so that a model's default view shows three shades.
clv_vec3 camera_sun(const clv_camera *camera);

// Half the picture's height at unit distance or, in an orthographic view, at any distance.
double camera_half_height(const clv_camera *camera);

// How much wider than high a pixel is, across the line of sight.
static inline double camera_stretch(const clv_camera *camera)
{
    return hypot(1, camera->lift) * (camera->pixel_aspect > 0 ? camera->pixel_aspect : 1);
}

// Gives the frustum's four side planes, facing inward. `margin` widens each, in halves of the
// picture's height.
void camera_sides(const clv_camera *camera, double aspect, double margin, clv_plane sides[4]);

// Gives the planes to cull by. They are wider by a pixel, so that rounding culls nothing visible.
void camera_frustum(const clv_camera *camera, int width, int height, clv_plane sides[4]);

typedef struct depth_range {
    double near, far;
} depth_range;

// Returns tight near and far planes round `bounds`, given that nothing is within `clearance` of the
// eye.
depth_range camera_depth_range(const clv_camera *camera, double aspect, clv_box bounds,
                               double clearance);

#endif
