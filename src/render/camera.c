#include "render/camera.h"

// The nearest that the near plane comes, as a share of the far plane's distance.
#define LEAST_NEAR 1e-6

// The share of the picture that a framed scene fills.
#define FRAME_FILL 0.92

camera_axes camera_axes_of(const camera *lens)
{
    clv_vec3 forward = vec3_normalize(vec3_sub(lens->target, lens->eye));
    clv_vec3 right = vec3_cross(forward, vec3_normalize(lens->up));
    if (vec3_length(right) < 1e-9) {
        // Straight up or down: east is to the right, as on a map.
        right = vec3_main_axis(forward) == 0 ? vec3_axis(1) : vec3_axis(0);
        right = vec3_add_scaled(right, forward, -vec3_dot(right, forward));
    }
    right = vec3_normalize(right);
    return (camera_axes){right, vec3_cross(right, forward), forward};
}

double camera_half_height(const camera *lens)
{
    return tan(radians(lens->fov) / 2) *
           (lens->parallel ? vec3_distance(lens->eye, lens->target) : 1);
}

// Moves the eye along its line of sight until every corner of the scene just fits.
static void frame_scene(camera *lens, const clv_scene *scene, double aspect)
{
    camera_axes axes = camera_axes_of(lens);
    double slope = FRAME_FILL * tan(radians(lens->fov) / 2), distance = 0;
    for (size_t i = 0; i < scene->corners.count; i++) {
        clv_vec3 offset =
            vec3_sub(scene->vertices.items[scene->corners.items[i]].position, lens->target);
        double reach =
            greater(fabs(vec3_dot(offset, axes.right)) / aspect, fabs(vec3_dot(offset, axes.up)));
        distance = greater(distance,
                           reach / slope - (lens->parallel ? 0 : vec3_dot(offset, axes.forward)));
    }
    lens->eye = vec3_add_scaled(lens->target, axes.forward, distance > 0 ? -distance : -1);
}

// From the front, a little to the right and above.
static clv_vec3 default_direction(clv_vec3 up, double size)
{
    camera level = {.target = vec3_scale(up, -1), .up = up};
    camera_axes map = camera_axes_of(&level);
    clv_vec3 direction = vec3_add_scaled(vec3_scale(map.right, 0.55), map.up, -1);
    return vec3_scale(vec3_add_scaled(direction, up, 0.55), size);
}

camera camera_resolve(const clv_scene *scene, const camera_request *request, double aspect)
{
    bool is_empty = box_is_empty(scene->bounds), from_top = request->view == VIEW_TOP;
    bool from_start = scene->start.given && !from_top;
    double size = is_empty ? 1 : box_radius(scene->bounds);
    camera lens = {
        .target = from_start ? scene->start.target
                  : is_empty ? (clv_vec3){0, 0, 0}
                             : box_centre(scene->bounds),
        .up = vec3_is_zero(request->up) ? vec3_axis(scene->up_axis) : vec3_normalize(request->up),
        .fov = request->fov > 0       ? request->fov
               : scene->start.fov > 0 ? scene->start.fov
                                      : DEFAULT_FOV,
        .parallel = from_top,
    };
    lens.target = request->has_target ? request->target : lens.target;
    lens.eye = request->has_eye ? request->eye : scene->start.eye;
    if (from_top && request->has_eye) {
        // Straight down from the eye, to the target's height.
        double height = fabs(vec3_dot(vec3_sub(lens.eye, lens.target), lens.up));
        lens.target = vec3_add_scaled(lens.eye, lens.up, height > 0 ? -height : -size);
    } else if (!request->has_eye && !from_start) {
        lens.eye = vec3_add(lens.target, from_top ? vec3_scale(lens.up, size)
                                                  : default_direction(lens.up, size));
        frame_scene(&lens, scene, aspect);
    }
    if (vec3_equal(lens.eye, lens.target)) {
        lens.target = vec3_sub(lens.eye, default_direction(lens.up, size));
    }
    return lens;
}

void camera_frustum(const camera *lens, int width, int height, clv_plane sides[4])
{
    camera_axes axes = camera_axes_of(lens);
    double pixel = 2 * camera_half_height(lens) / height;
    for (int i = 0; i < 4; i++) {
        clv_vec3 inward = vec3_scale(i < 2 ? axes.right : axes.up, i % 2 ? -1 : 1);
        double reach = pixel * ((i < 2 ? width : height) / 2.0 + 1);
        sides[i] = lens->parallel
                       ? plane_through(vec3_add_scaled(lens->eye, inward, -reach), inward)
                       : plane_through(lens->eye, vec3_add_scaled(inward, axes.forward, reach));
    }
}

depth_range camera_depth_range(const camera *lens, double aspect, clv_box bounds, double clearance)
{
    if (box_is_empty(bounds)) {
        return (depth_range){1, 2};
    }
    clv_vec3 forward = camera_axes_of(lens).forward;
    double middle = vec3_dot(forward, vec3_sub(box_centre(bounds), lens->eye));
    double reach = vec3_dot(vec3_abs(forward), box_half_size(bounds)) + 0.01 * box_radius(bounds) +
                   1e-4 * fabs(middle);
    if (lens->parallel) {
        return (depth_range){middle - reach, middle + reach};
    }
    // At the picture's corners, a thing at the clearance's distance has the least depth.
    double corner = camera_half_height(lens) * hypot(aspect, 1);
    double near = greater(middle - reach, 0.9 * clearance / hypot(corner, 1));
    double far = greater(middle + reach, greater(1.01 * near, reach));
    return (depth_range){greater(near, LEAST_NEAR * far), far};
}
