#include "viewer/navigation.h"

// The pitch stops short of the pole, where left and right would swap.
#define STEEPEST_PITCH radians(89.5)

// Zooming keeps the eye between these distances from its target, in radii of the scene.
#define NEAREST_RADII 1e-5
#define FURTHEST_RADII 1e3

// The line from eye to target, turned to the right and tipped down.
static clv_vec3 turned_sight(const clv_camera *camera, double right, double down)
{
    camera_axes axes = camera_axes_of(camera);
    double pitch = asin(clamp(vec3_dot(axes.forward, camera->up), -1, 1));
    double tip = clamp(pitch - down, -STEEPEST_PITCH, STEEPEST_PITCH) - pitch;
    clv_vec3 sight = vec3_rotate(vec3_sub(camera->target, camera->eye), axes.right, tip);
    return vec3_rotate(sight, camera->up, -right);
}

static void shift(clv_camera *camera, clv_vec3 offset)
{
    camera->eye = vec3_add(camera->eye, offset);
    camera->target = vec3_add(camera->target, offset);
}

void navigate_orbit(clv_camera *camera, double right, double down)
{
    camera->eye = vec3_sub(camera->target, turned_sight(camera, PI * right, PI * down));
}

void navigate_look(clv_camera *camera, double right, double down)
{
    double rate = 1.5 * radians(camera->fov);
    camera->target = vec3_add(camera->eye, turned_sight(camera, rate * right, rate * down));
}

void navigate_pan(clv_camera *camera, double right, double down)
{
    // What is as far as the target stays under the pointer.
    camera_axes axes = camera_axes_of(camera);
    double height = 2 * tan(radians(camera->fov) / 2) * vec3_distance(camera->eye, camera->target);
    shift(camera, vec3_add_scaled(vec3_scale(axes.right, -right * height * camera_stretch(camera)),
                                  axes.up, down * height));
}

void navigate_zoom(clv_camera *camera, double factor, double radius)
{
    double distance = clamp(factor * vec3_distance(camera->eye, camera->target),
                            NEAREST_RADII * radius, FURTHEST_RADII * radius);
    camera->eye = vec3_add_scaled(camera->target, camera_axes_of(camera).forward, -distance);
}

void navigate_fly(clv_camera *camera, double forward, double right, double up)
{
    // In an orthographic view, moving along the line of sight would change nothing.
    camera_axes axes = camera_axes_of(camera);
    clv_vec3 ahead = vec3_scale(camera->orthographic ? axes.up : axes.forward, forward);
    shift(camera, vec3_add_scaled(vec3_add_scaled(ahead, axes.right, right), camera->up, up));
}
