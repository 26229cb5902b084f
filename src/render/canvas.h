// Smooth lines, dots and polygons over a picture, gathered and then drawn in one call.
//
// Points are in pixels from the top left. Their z is a depth, from -1 to 1.
#ifndef RENDER_CANVAS_H
#define RENDER_CANVAS_H

#include "geometry/polygon.h"
#include "render/gl.h"

typedef struct pen {
    uint32_t color; // 0xRRGGBB
    double opacity;
    double width;        // of a line, before the canvas's scale
    double hidden_share; // of the opacity, behind a surface
} pen;

// A zeroed one is ready once it has a size and a scale.
typedef struct canvas {
    int width, height;
    double scale;
    ARRAY(struct canvas_vertex) vertices;
    bool is_out_of_memory; // which canvas_draw reports
    GLuint program, vertex_array, buffer;
} canvas;

// Its ends are round, so one of no length is a dot.
void canvas_line(canvas *sheet, clv_vec3 from, clv_vec3 to, pen ink);
void canvas_polygon(canvas *sheet, winding convex, pen ink);
void canvas_rectangle(canvas *sheet, clv_box area, pen ink);

// Draws what was gathered into the bound framebuffer, and forgets it. `area` may be NULL for all.
bool canvas_draw(canvas *sheet, const clv_box *area, clv_error *error);

// The same with a depth test. What is behind a surface is faded to its pen's hidden share.
bool canvas_draw_in_depth(canvas *sheet, clv_error *error);
void canvas_free(canvas *sheet);

#endif
