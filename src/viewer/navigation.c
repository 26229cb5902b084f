#include "viewer/navigation.h"

// Short of the pole, where left and right would swap.
#define STEEPEST_PITCH radians(89.5)

// The line from eye to target, turned to the right and tipped down.
static clv_vec3 turned_sight(const camera *lens, double right, double down)
{
    camera_axes axes = camera_axes_of(lens);
    double pitch = asin(clamp(vec3_dot(axes.forward, lens->up), -1, 1));
    double tip = clamp(pitch - down, -STEEPEST_PITCH, STEEPEST_PITCH) - pitch;
    clv_vec3 sight = vec3_rotate(vec3_sub(lens->target, lens->eye), axes.right, tip);
    return vec3_rotate(sight, lens->up, -right);
}

static void shift(camera *lens, clv_vec3 offset)
{
    lens->eye = vec3_add(lens->eye, offset);
    lens->target = vec3_add(lens->target, offset);
}

void navigate_orbit(camera *lens, double right, double down)
{
    lens->eye = vec3_sub(lens->target, turned_sight(lens, PI * right, PI * down));
}

void navigate_look(camera *lens, double right, double down)
{
    double rate = 1.5 * radians(lens->fov);
    lens->target = vec3_add(lens->eye, turned_sight(lens, rate * right, rate * down));
}

void navigate_pan(camera *lens, double right, double down)
{
    // What is as far as the target stays under the pointer.
    camera_axes axes = camera_axes_of(lens);
    double height = 2 * tan(radians(lens->fov) / 2) * vec3_distance(lens->eye, lens->target);
    shift(lens, vec3_add_scaled(vec3_scale(axes.right, -right * height * camera_stretch(lens)),
                                axes.up, down * height));
}

void navigate_zoom(camera *lens, double factor, double radius)
{
    double distance =
        clamp(factor * vec3_distance(lens->eye, lens->target), 1e-5 * radius, 1e3 * radius);
    lens->eye = vec3_add_scaled(lens->target, camera_axes_of(lens).forward, -distance);
}

void navigate_fly(camera *lens, double forward, double right, double up)
{
    // In a parallel projection, moving along the line of sight would change nothing.
    camera_axes axes = camera_axes_of(lens);
    clv_vec3 ahead = vec3_scale(lens->parallel ? axes.up : axes.forward, forward);
    shift(lens, vec3_add_scaled(vec3_add_scaled(ahead, axes.right, right), lens->up, up));
}
