// Framing a scene with a camera, and the frustum and depth range that follow from the camera.
#include "view/camera.h"

#include "base/arguments.h"
#include "base/input_limits.h"
#include "source/terrain_survey.h"

// The near plane is at least this share of the far plane's distance, to keep depth precision.
#define LEAST_NEAR 1e-6

// Below this sine between the line of sight and the up vector, their cross product is only noise.
#define VERTICAL_SINE 1e-9

// The depth range is padded by these shares of the scene's radius and of its distance, so that
// rounding to floats clips nothing.
#define DEPTH_MARGIN_OF_RADIUS 0.01
#define DEPTH_MARGIN_OF_DISTANCE 1e-4

// The near plane stops at this share of the way to the nearest surface, so as not to touch it.
#define NEAR_OF_CLEARANCE 0.9

// The far plane stays beyond the near one by this factor, even if the scene is behind the eye.
#define LEAST_FAR_OF_NEAR 1.01

// The share of the picture that a framed scene fills.
#define FRAME_FILL 0.92

// A terrain is framed by the boxes of its quadtree's blocks, this many levels below the root.
#define FRAMING_LEVELS 6

camera_axes camera_axes_of(const clv_camera *camera)
{
    clv_vec3 forward = vec3_normalize(vec3_sub(camera->target, camera->eye));
    clv_vec3 right = vec3_cross(forward, vec3_normalize(camera->up));
    if (vec3_length(right) < VERTICAL_SINE) {
        // Straight up or down: east is to the right, as on a map.
        right = vec3_main_axis(forward) == 0 ? vec3_axis(1) : vec3_axis(0);
        right = vec3_add_scaled(right, forward, -vec3_dot(right, forward));
    }
    right = vec3_normalize(right);
    return (camera_axes){right, vec3_cross(right, forward), forward};
}

double camera_half_height(const clv_camera *camera)
{
    return tan(radians(camera->fov) / 2) *
           (camera->orthographic ? vec3_distance(camera->eye, camera->target) : 1);
}

// The extent of the points that must be in the picture, measured from the camera's target along its
// axes.
typedef struct framing {
    const terrain *ground;
    clv_vec3 target;
    camera_axes axes;
    double slope, aspect; // of the picture's top edge, and its width over its height
    clv_box extent;       // right, up and forward
    clv_box overhang; // how far points lie beyond each edge of a perspective view from the target
} framing;

static void include_point(framing *frame, clv_vec3 point)
{
    clv_vec3 offset = vec3_sub(point, frame->target);
    clv_vec3 seen = {vec3_dot(offset, frame->axes.right), vec3_dot(offset, frame->axes.up),
                     vec3_dot(offset, frame->axes.forward)};
    frame->extent = box_with_point(frame->extent, seen);
    clv_vec3 half_view = vec3_scale((clv_vec3){frame->aspect, 1, 0}, frame->slope * seen.z);
    frame->overhang =
        box_union(frame->overhang, (clv_box){vec3_add(seen, half_view), vec3_sub(seen, half_view)});
}

static bool include_block(void *context, terrain_block block, clv_box box)
{
    framing *frame = context;
    bool goes_on = block.level > 0 && block.level + FRAMING_LEVELS > frame->ground->top_level;
    for (unsigned corner = 0; !goes_on && corner < 8; corner++) {
        include_point(frame, box_corner(box, corner));
    }
    return goes_on;
}

static framing measure_scene(const clv_camera *camera, const clv_scene *scene, double aspect)
{
    framing frame = {.target = camera->target,
                     .axes = camera_axes_of(camera),
                     .slope = FRAME_FILL * tan(radians(camera->fov) / 2),
                     .aspect = aspect,
                     .extent = box_empty(),
                     .overhang = box_empty()};
    for (size_t i = 0; i < scene->mesh.corners.count; i++) {
        include_point(&frame, scene->mesh.vertices.items[scene->mesh.corners.items[i]].position);
    }
    for (size_t i = 0; i < scene->source->terrains.count; i++) {
        frame.ground = &scene->source->terrains.items[i];
        terrain_walk(frame.ground, (grid_point){0, 0}, include_block, &frame);
    }
    // A streamed world, or a level that has only movers, is framed by its bounds.
    bool has_only_bounds = box_is_empty(frame.extent) && !box_is_empty(scene->bounds);
    for (unsigned corner = 0; has_only_bounds && corner < 8; corner++) {
        include_point(&frame, box_corner(scene->bounds, corner));
    }
    if (box_is_empty(frame.extent)) {
        include_point(&frame, camera->target);
    }
    return frame;
}

// Moves the eye along its line of sight until every corner of the scene just fits.
static void frame_scene(clv_camera *camera, const clv_scene *scene, double aspect, bool may_pan)
{
    framing frame = measure_scene(camera, scene, aspect);
    clv_box outer = camera->orthographic ? frame.extent : frame.overhang;
    clv_vec3 pan = may_pan ? box_centre(outer) : (clv_vec3){0, 0, 0};
    clv_vec3 reach = vec3_max(vec3_sub(pan, outer.min), vec3_sub(outer.max, pan));
    double distance = greater(reach.x / aspect, reach.y) / frame.slope;
    camera->target = vec3_add_scaled(vec3_add_scaled(camera->target, frame.axes.right, pan.x),
                                     frame.axes.up, pan.y);
    camera->eye =
        vec3_add_scaled(camera->target, frame.axes.forward, distance > 0 ? -distance : -1);
}

// The axes of a map: east, north and down.
static camera_axes map_axes(clv_vec3 up)
{
    return camera_axes_of(&(clv_camera){.target = vec3_scale(up, -1), .up = up});
}

clv_vec3 camera_sun(const clv_camera *camera)
{
    clv_vec3 sky = vec3_normalize(camera->up);
    camera_axes map = map_axes(sky);
    return vec3_normalize(vec3_add_scaled(vec3_add_scaled(sky, map.right, -0.45), map.up, -0.7));
}

// Completes an oblique camera. On entry it has its up vector, field of view and target. The target
// stays in the middle of the picture only if the request gave one, and gave no scroll.
static clv_camera oblique_camera(clv_camera camera, const clv_scene *scene,
                                 const camera_request *request, double aspect)
{
    const oblique_request *asked = &request->oblique;
    camera.lift = asked->has_lift ? asked->lift : DEFAULT_LIFT;
    camera_axes map = map_axes(camera.up);
    clv_vec3 to_viewer = vec3_normalize(vec3_add_scaled(camera.up, map.up, -camera.lift));
    camera.eye = vec3_add_scaled(camera.target, to_viewer, 1 + vec3_length(camera.target));
    framing frame = measure_scene(&camera, scene, aspect);
    clv_vec3 middle = request->has_target ? (clv_vec3){0, 0, 0} : box_centre(frame.extent);
    clv_vec3 half = box_half_size(frame.extent);

    // The half height is in the scene's units, measured on level ground.
    double stretch = camera_stretch(&camera);
    double half_height = asked->zoom > 0 ? asked->pixel_rows / asked->zoom / 2
                                         : greater(half.x / aspect, half.y * stretch) / FRAME_FILL;
    half_height = half_height > 0 ? half_height : 1;
    if (asked->has_scroll) {
        middle.x = asked->scroll[0] + half_height * aspect - vec3_dot(camera.target, map.right);
        middle.y =
            -(asked->scroll[1] + half_height) / stretch - vec3_dot(camera.target, frame.axes.up);
    }
    camera.target = vec3_add_scaled(vec3_add_scaled(camera.target, map.right, middle.x), map.up,
                                    middle.y * stretch);
    camera.eye = vec3_add_scaled(camera.target, to_viewer,
                                 half_height / stretch / tan(radians(camera.fov) / 2));
    return camera;
}

// The offset from the target to a default eye: in front, a little to the right, and above. Terrain
// is seen from higher up.
static clv_vec3 default_direction(const clv_scene *scene, clv_vec3 up, double size)
{
    camera_axes map = map_axes(up);
    clv_vec3 direction =
        vec3_add_scaled(vec3_scale(map.right, scene_has_terrain(scene) ? 0.3 : 0.55), map.up, -1);
    return vec3_scale(vec3_add_scaled(direction, up, scene_has_terrain(scene) ? 0.95 : 0.55), size);
}

static clv_vec3 in_level(const clv_scene *scene, const camera_request *request, clv_vec3 point)
{
    if (request->is_surveyed) {
        source_from_survey(scene->source, point, &point);
    }
    return point;
}

clv_camera camera_resolve(const clv_scene *scene, const camera_request *request, double aspect)
{
    bool is_empty = box_is_empty(scene->bounds),
         from_top = request->view == VIEW_TOP || request->view == VIEW_MAP;
    bool from_start = scene->start.given && request->view == VIEW_PERSPECTIVE;
    double size = is_empty ? 1 : box_radius(scene->bounds);
    clv_camera camera = {
        .target = from_start ? scene->start.target
                  : is_empty ? (clv_vec3){0, 0, 0}
                             : box_centre(scene->bounds),
        .up = vec3_is_zero(request->up) ? vec3_axis(scene->source->up_axis)
                                        : vec3_normalize(request->up),
        .fov = request->fov > 0 ? request->fov : scene_fov(scene),
        .orthographic = request->view != VIEW_PERSPECTIVE,
    };
    camera.target = request->has_target ? in_level(scene, request, request->target) : camera.target;
    if (request->view == VIEW_OBLIQUE) {
        return oblique_camera(camera, scene, request, aspect);
    }
    camera.pixel_aspect = request->pixel_aspect;
    aspect *= camera_stretch(&camera);
    camera.eye = request->has_eye ? in_level(scene, request, request->eye) : scene->start.eye;
    if (from_top && request->has_eye) {
        // Straight down from the eye, to the target's height.
        double height = fabs(vec3_dot(vec3_sub(camera.eye, camera.target), camera.up));
        camera.target = vec3_add_scaled(camera.eye, camera.up, height > 0 ? -height : -size);
    } else if (!request->has_eye && !from_start) {
        camera.eye = vec3_add(camera.target, from_top ? vec3_scale(camera.up, size)
                                                      : default_direction(scene, camera.up, size));
        // Terrain may be panned, because aiming at its centre would leave the top of the picture
        // empty.
        frame_scene(&camera, scene, aspect, scene_has_terrain(scene) && !request->has_target);
    }
    if (vec3_equal(camera.eye, camera.target)) {
        camera.target = vec3_sub(camera.eye, default_direction(scene, camera.up, size));
    }
    return camera;
}

void camera_sides(const clv_camera *camera, double aspect, double margin, clv_plane sides[4])
{
    camera_axes axes = camera_axes_of(camera);
    for (int i = 0; i < 4; i++) {
        clv_vec3 inward = vec3_scale(i < 2 ? axes.right : axes.up, i % 2 ? -1 : 1);
        double reach = camera_half_height(camera) *
                       (i < 2 ? camera_stretch(camera) * (aspect + margin) : 1 + margin);
        sides[i] = camera->orthographic
                       ? plane_through(vec3_add_scaled(camera->eye, inward, -reach), inward)
                       : plane_through(camera->eye, vec3_add_scaled(inward, axes.forward, reach));
    }
}

void camera_frustum(const clv_camera *camera, int width, int height, clv_plane sides[4])
{
    camera_sides(camera, (double)width / height, 2.0 / height, sides);
}

depth_range camera_depth_range(const clv_camera *camera, double aspect, clv_box bounds,
                               double clearance)
{
    if (box_is_empty(bounds)) {
        return (depth_range){1, 2};
    }
    clv_vec3 forward = camera_axes_of(camera).forward;
    double middle = vec3_dot(forward, vec3_sub(box_centre(bounds), camera->eye));
    double reach = vec3_dot(vec3_abs(forward), box_half_size(bounds)) +
                   DEPTH_MARGIN_OF_RADIUS * box_radius(bounds) +
                   DEPTH_MARGIN_OF_DISTANCE * fabs(middle);
    if (camera->orthographic) {
        return (depth_range){middle - reach, middle + reach};
    }
    // A surface at the clearance's distance has its least depth at a corner of the picture.
    double corner = camera_half_height(camera) * hypot(aspect * camera_stretch(camera), 1);
    // The clearance is an estimate, which differs with and without a tree. Rounding it down to a
    // power of two nearly always gives both the same near plane.
    double near = greater(middle - reach,
                          NEAR_OF_CLEARANCE * exp2(floor(log2(clearance))) / hypot(corner, 1));
    double far = greater(middle + reach, greater(LEAST_FAR_OF_NEAR * near, reach));
    return (depth_range){greater(near, LEAST_NEAR * far), far};
}

bool check_picture(const clv_camera *camera, int width, int height, clv_error *error)
{
    return check_point(camera->eye, "the eye", error) &&
           check_point(camera->target, "the target", error) &&
           check_point(camera->up, "the up vector", error) &&
           check_number(camera->lift, "the lift", error) &&
           check_length(camera->pixel_aspect, "the pixel aspect", error) &&
           REQUIRE(vec3_distance(camera->eye, camera->target) > 0, error,
                   "the eye is at its target") &&
           REQUIRE(camera->fov >= 0 && camera->fov < 180, error,
                   "the field of view must be below 180 degrees") &&
           REQUIRE(width > 0 && width <= LIMIT_IMAGE_SIDE && height > 0 &&
                       height <= LIMIT_IMAGE_SIDE,
                   error, "a picture has from 1 to %d pixels a side", LIMIT_IMAGE_SIDE);
}
