// Lines and polygons in a level's space, projected on to a canvas as the last frame was.
#ifndef RENDER_MARKS_H
#define RENDER_MARKS_H

#include "geometry/polyhedron.h"
#include "render/camera.h"
#include "render/canvas.h"

typedef struct marker {
    canvas *sheet;
    camera lens;
    camera_axes axes;
    depth_range depths;
    clv_plane outside[5]; // what is in front of one of these is not seen
    point_array points[3];
} marker;

marker marker_start(canvas *sheet, const camera *lens, depth_range depths);

// Draws the marks, and frees the marker.
bool marker_finish(marker *marks, clv_error *error);

void mark_line(marker *marks, clv_vec3 from, clv_vec3 to, pen ink);
void mark_outline(marker *marks, winding shape, pen ink);

// With its outline, and filled at a share of the pen's opacity.
void mark_polygon(marker *marks, winding convex, pen ink, double fill);
void mark_polyhedron(marker *marks, const polyhedron *shape, pen ink, double fill);
void mark_box(marker *marks, clv_box box, pen ink, double fill);

#endif
