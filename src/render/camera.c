#include "render/camera.h"

// The nearest that the near plane comes, as a share of the far plane's distance.
#define LEAST_NEAR 1e-6

// The share of the picture that a framed scene fills.
#define FRAME_FILL 0.92

// A terrain is framed by the boxes of its blocks, this many levels down.
#define FRAMING_LEVELS 6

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

// What a camera must take in, measured from its target along its axes.
typedef struct framing {
    const terrain *ground;
    clv_vec3 target;
    camera_axes axes;
    double slope, aspect; // of the picture's top edge, and its width over its height
    clv_box extent;       // right, up and forward
    clv_box overhang; // how far points lie beyond each edge of a perspective view from the target
} framing;

static void take_in(framing *frame, clv_vec3 point)
{
    clv_vec3 offset = vec3_sub(point, frame->target);
    clv_vec3 seen = {vec3_dot(offset, frame->axes.right), vec3_dot(offset, frame->axes.up),
                     vec3_dot(offset, frame->axes.forward)};
    frame->extent = box_with_point(frame->extent, seen);
    clv_vec3 half_view = vec3_scale((clv_vec3){frame->aspect, 1, 0}, frame->slope * seen.z);
    frame->overhang =
        box_union(frame->overhang, (clv_box){vec3_add(seen, half_view), vec3_sub(seen, half_view)});
}

static bool take_in_block(void *context, terrain_block block, clv_box box)
{
    framing *frame = context;
    bool goes_on = block.level > 0 && block.level + FRAMING_LEVELS > frame->ground->top_level;
    for (unsigned corner = 0; !goes_on && corner < 8; corner++) {
        take_in(frame, box_corner(box, corner));
    }
    return goes_on;
}

static framing measure_scene(const camera *lens, const clv_scene *scene, double aspect)
{
    framing frame = {.ground = scene->ground,
                     .target = lens->target,
                     .axes = camera_axes_of(lens),
                     .slope = FRAME_FILL * tan(radians(lens->fov) / 2),
                     .aspect = aspect,
                     .extent = box_empty(),
                     .overhang = box_empty()};
    for (size_t i = 0; i < scene->corners.count; i++) {
        take_in(&frame, scene->vertices.items[scene->corners.items[i]].position);
    }
    if (scene->ground) {
        terrain_walk(scene->ground, (grid_point){0, 0}, take_in_block, &frame);
    }
    // A world, or a level of movers alone.
    bool has_only_bounds = box_is_empty(frame.extent) && !box_is_empty(scene->bounds);
    for (unsigned corner = 0; has_only_bounds && corner < 8; corner++) {
        take_in(&frame, box_corner(scene->bounds, corner));
    }
    if (box_is_empty(frame.extent)) {
        take_in(&frame, lens->target);
    }
    return frame;
}

// Moves the eye along its line of sight until every corner of the scene just fits.
static void frame_scene(camera *lens, const clv_scene *scene, double aspect, bool may_pan)
{
    framing frame = measure_scene(lens, scene, aspect);
    clv_box outer = lens->parallel ? frame.extent : frame.overhang;
    clv_vec3 pan = may_pan ? box_centre(outer) : (clv_vec3){0, 0, 0};
    clv_vec3 reach = vec3_max(vec3_sub(pan, outer.min), vec3_sub(outer.max, pan));
    double distance = greater(reach.x / aspect, reach.y) / frame.slope;
    lens->target = vec3_add_scaled(vec3_add_scaled(lens->target, frame.axes.right, pan.x),
                                   frame.axes.up, pan.y);
    lens->eye = vec3_add_scaled(lens->target, frame.axes.forward, distance > 0 ? -distance : -1);
}

// The axes of a map: east, north and down.
static camera_axes map_axes(clv_vec3 up)
{
    return camera_axes_of(&(camera){.target = vec3_scale(up, -1), .up = up});
}

clv_vec3 camera_sun(const camera *lens)
{
    clv_vec3 sky = vec3_normalize(lens->up);
    camera_axes map = map_axes(sky);
    return vec3_normalize(vec3_add_scaled(vec3_add_scaled(sky, map.right, -0.45), map.up, -0.7));
}

// `lens` gives the up direction, the field of view, and the target if it is to be in the middle.
static camera oblique_camera(camera lens, const clv_scene *scene, const camera_request *request,
                             double aspect)
{
    const oblique_request *asked = &request->oblique;
    lens.lift = asked->has_lift ? asked->lift : DEFAULT_LIFT;
    camera_axes map = map_axes(lens.up);
    clv_vec3 to_viewer = vec3_normalize(vec3_add_scaled(lens.up, map.up, -lens.lift));
    lens.eye = vec3_add_scaled(lens.target, to_viewer, 1 + vec3_length(lens.target));
    framing frame = measure_scene(&lens, scene, aspect);
    clv_vec3 middle = request->has_target ? (clv_vec3){0, 0, 0} : box_centre(frame.extent);
    clv_vec3 half = box_half_size(frame.extent);

    // In the scene's units on level ground.
    double stretch = camera_stretch(&lens);
    double half_height = asked->zoom > 0 ? asked->pixel_rows / asked->zoom / 2
                                         : greater(half.x / aspect, half.y * stretch) / FRAME_FILL;
    half_height = half_height > 0 ? half_height : 1;
    if (asked->has_scroll) {
        middle.x = asked->scroll[0] + half_height * aspect - vec3_dot(lens.target, map.right);
        middle.y =
            -(asked->scroll[1] + half_height) / stretch - vec3_dot(lens.target, frame.axes.up);
    }
    lens.target = vec3_add_scaled(vec3_add_scaled(lens.target, map.right, middle.x), map.up,
                                  middle.y * stretch);
    lens.eye =
        vec3_add_scaled(lens.target, to_viewer, half_height / stretch / tan(radians(lens.fov) / 2));
    return lens;
}

// From the front, a little to the right and above; for a landscape, from higher up.
static clv_vec3 default_direction(const clv_scene *scene, clv_vec3 up, double size)
{
    camera_axes map = map_axes(up);
    clv_vec3 direction =
        vec3_add_scaled(vec3_scale(map.right, scene->ground ? 0.3 : 0.55), map.up, -1);
    return vec3_scale(vec3_add_scaled(direction, up, scene->ground ? 0.95 : 0.55), size);
}

camera camera_resolve(const clv_scene *scene, const camera_request *request, double aspect)
{
    bool is_empty = box_is_empty(scene->bounds), from_top = request->view == VIEW_TOP;
    bool from_start = scene->start.given && request->view == VIEW_PERSPECTIVE;
    double size = is_empty ? 1 : box_radius(scene->bounds);
    camera lens = {
        .target = from_start ? scene->start.target
                  : is_empty ? (clv_vec3){0, 0, 0}
                             : box_centre(scene->bounds),
        .up = vec3_is_zero(request->up) ? vec3_axis(scene->up_axis) : vec3_normalize(request->up),
        .fov = request->fov > 0       ? request->fov
               : scene->start.fov > 0 ? scene->start.fov
                                      : DEFAULT_FOV,
        .parallel = request->view != VIEW_PERSPECTIVE,
    };
    lens.target = request->has_target ? request->target : lens.target;
    if (request->view == VIEW_OBLIQUE) {
        return oblique_camera(lens, scene, request, aspect);
    }
    lens.eye = request->has_eye ? request->eye : scene->start.eye;
    if (from_top && request->has_eye) {
        // Straight down from the eye, to the target's height.
        double height = fabs(vec3_dot(vec3_sub(lens.eye, lens.target), lens.up));
        lens.target = vec3_add_scaled(lens.eye, lens.up, height > 0 ? -height : -size);
    } else if (!request->has_eye && !from_start) {
        lens.eye = vec3_add(lens.target, from_top ? vec3_scale(lens.up, size)
                                                  : default_direction(scene, lens.up, size));
        // Round its centre, a landscape would leave the top half of the picture empty.
        frame_scene(&lens, scene, aspect, scene->ground && !request->has_target);
    }
    if (vec3_equal(lens.eye, lens.target)) {
        lens.target = vec3_sub(lens.eye, default_direction(scene, lens.up, size));
    }
    return lens;
}

void camera_sides(const camera *lens, double aspect, double margin, clv_plane sides[4])
{
    camera_axes axes = camera_axes_of(lens);
    for (int i = 0; i < 4; i++) {
        clv_vec3 inward = vec3_scale(i < 2 ? axes.right : axes.up, i % 2 ? -1 : 1);
        double reach = camera_half_height(lens) *
                       (i < 2 ? camera_stretch(lens) * (aspect + margin) : 1 + margin);
        sides[i] = lens->parallel
                       ? plane_through(vec3_add_scaled(lens->eye, inward, -reach), inward)
                       : plane_through(lens->eye, vec3_add_scaled(inward, axes.forward, reach));
    }
}

void camera_frustum(const camera *lens, int width, int height, clv_plane sides[4])
{
    camera_sides(lens, (double)width / height, 2.0 / height, sides);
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
    // The clearance is an estimate. Rounded down, it is mostly the same with a tree as without.
    double near = greater(middle - reach, 0.9 * exp2(floor(log2(clearance))) / hypot(corner, 1));
    double far = greater(middle + reach, greater(1.01 * near, reach));
    return (depth_range){greater(near, LEAST_NEAR * far), far};
}
