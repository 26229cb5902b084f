// A flat drawing of polygons, lines and text, in pixels from the top left. Later shapes lie on top.
#ifndef FORMATS_SVG_DRAWING_H
#define FORMATS_SVG_DRAWING_H

#include "base/error.h"
#include "geometry/polygon.h"

#include <glib.h>

// A letter is this share of its line's height wide, in SVG and in a picture alike.
#define LETTER_WIDTH 0.46

// In pixels.
#define DASH_LENGTH 4
#define DASH_GAP 3

typedef struct drawn_shape {
    uint32_t first_point, point_count;
    uint32_t color; // 0xRRGGBB
    double opacity;
    double size; // a line's width, or the height of a line of text; 0 for a convex polygon
    char *text;  // or NULL. Its one point is the middle of its left edge
    bool is_dashed;
} drawn_shape;

typedef struct flat_drawing {
    int width, height;
    ARRAY(drawn_shape) shapes;
    point_array points;
} flat_drawing;

// A line of one point is a dot. The text is copied.
void drawing_add(flat_drawing *sheet, winding points, drawn_shape style);
void drawing_free(flat_drawing *sheet);

static inline winding shape_points(const flat_drawing *sheet, const drawn_shape *shape)
{
    return (winding){sheet->points.items + shape->first_point, shape->point_count};
}

#endif
