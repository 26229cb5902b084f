#include "render/marks.h"

#include "inspect/slice.h"

// Marks are brought this many pixels' worth nearer, to win against the surfaces that they lie on.
#define LIFT_PIXELS 5.0

// Marks are cut off at this share of the near plane's distance.
#define NEAREST_SHARE 0.05

// Marks are clipped this far outside the picture, in halves of its height, so no cut end shows.
#define SIDE_MARGIN 0.1

marker marker_start(canvas *sheet, const clv_camera *camera, depth_range depths)
{
    marker marks = {.seen = projection_of(camera, sheet->width, sheet->height, depths,
                                          1 / (depths.far - depths.near), NULL),
                    .sheet = sheet,
                    .camera = *camera,
                    .forward = camera_axes_of(camera).forward};
    camera_sides(camera, (double)sheet->width / sheet->height, SIDE_MARGIN, marks.outside);
    double nearest =
        camera->orthographic ? 2 * depths.near - depths.far : NEAREST_SHARE * depths.near;
    marks.outside[4] =
        plane_through(vec3_add_scaled(camera->eye, marks.forward, nearest), marks.forward);
    for (size_t i = 0; i < COUNT_OF(marks.outside); i++) {
        marks.outside[i] = plane_flipped(marks.outside[i]);
    }
    return marks;
}

bool marker_finish(marker *marks, clv_error *error)
{
    for (size_t i = 0; i < COUNT_OF(marks->points); i++) {
        ARRAY_FREE(marks->points[i]);
    }
    return canvas_draw_in_depth(marks->sheet, error);
}

// Moves the point towards the eye along its line of sight, and then projects it.
static clv_vec3 projected(const marker *marks, clv_vec3 point)
{
    const clv_camera *camera = &marks->camera;
    double lift = LIFT_PIXELS * 2 * camera_half_height(camera) / marks->sheet->height;
    return projection_to_pixel(&marks->seen, camera->orthographic
                                                 ? vec3_add_scaled(point, marks->forward, -lift)
                                                 : vec3_lerp(camera->eye, point, 1 / (1 + lift)));
}

void mark_line(marker *marks, clv_vec3 from, clv_vec3 to, pen ink)
{
    clv_vec3 ends[] = {from, to};
    for (size_t i = 0; i < COUNT_OF(marks->outside); i++) {
        if (!segment_clip(ends, marks->outside[i])) {
            return;
        }
    }
    canvas_line(marks->sheet, projected(marks, ends[0]), projected(marks, ends[1]), ink);
}

void mark_outline(marker *marks, winding shape, pen ink)
{
    for (size_t i = 0; i < shape.count; i++) {
        mark_line(marks, shape.points[i], shape.points[ring_next(i, shape.count)], ink);
    }
}

void mark_fill(marker *marks, winding convex, pen ink)
{
    point_array *seen = &marks->points[0];
    seen->count = 0;
    bool done = ink.opacity == 0 || ARRAY_APPEND(*seen, convex.points, convex.count);
    for (size_t i = 0; done && seen->count > 0 && i < COUNT_OF(marks->outside); i++) {
        done = polygon_clip(seen, marks->outside[i], 0, marks->points + 1);
    }
    marks->sheet->is_out_of_memory |= !done;
    for (size_t i = 0; i < seen->count; i++) {
        seen->items[i] = projected(marks, seen->items[i]);
    }
    canvas_polygon(marks->sheet, winding_of(*seen), ink);
}

void mark_polygon(marker *marks, winding convex, pen ink, double fill)
{
    mark_fill(marks, convex, (pen){ink.color, fill * ink.opacity, 0, ink.hidden_share});
    mark_outline(marks, convex, ink);
}

void mark_polyhedron(marker *marks, const polyhedron *shape, pen ink, double fill)
{
    for (size_t i = 0; i < shape->faces.count; i++) {
        mark_polygon(marks, polyhedron_winding(shape, i), ink, fill);
    }
}

void mark_box(marker *marks, clv_box box, pen ink, double fill)
{
    for (unsigned side = 0; side < 6; side++) {
        clv_vec3 corners[4];
        box_side(box, side, corners);
        mark_polygon(marks, (winding){corners, 4}, ink, fill);
    }
}
