// Lines and polygons in a level's space, projected on to a canvas as the last frame was.
#ifndef RENDER_MARKS_H
#define RENDER_MARKS_H

#include "geometry/polyhedron.h"
#include "render/canvas.h"
#include "render/projection.h"

typedef struct marker {
    projection seen;
    canvas *sheet;
    clv_camera camera;
    clv_vec3 forward;
    clv_plane outside[5]; // what is in front of one of these is not seen
    point_array points[3];
} marker;

marker marker_start(canvas *sheet, const clv_camera *camera, depth_range depths);

// Draws the marks, and frees the marker.
bool marker_finish(marker *marks, clv_error *error);

void mark_line(marker *marks, clv_vec3 from, clv_vec3 to, pen ink);
void mark_outline(marker *marks, winding shape, pen ink);
void mark_fill(marker *marks, winding convex, pen ink);

// These draw the outline, and fill it at the share `fill` of the pen's opacity.
void mark_polygon(marker *marks, winding convex, pen ink, double fill);
void mark_polyhedron(marker *marks, const polyhedron *shape, pen ink, double fill);
void mark_box(marker *marks, clv_box box, pen ink, double fill);

#endif
