// What the two halves of an overview share: the level's geometry, and what is drawn over it.
#ifndef CHECK_OVERVIEW_SHEET_H
#define CHECK_OVERVIEW_SHEET_H

#include "check/heat.h"
#include "formats/svg/drawing.h"
#include "view/camera.h"

enum {
    INK = 0x1c2028,
    PAPER = 0xffffff,
    DOOR_COLOR = 0xa0622d,
    LIFT_COLOR = 0x0aa0b0,
};

typedef struct overview_sheet {
    flat_drawing *made;
    const clv_level *level;
    camera_axes axes; // forward is down
    clv_vec3 centre;  // of the level
    clv_vec3 middle;  // the pixel that it is drawn at
    double scale;     // pixels to a unit
    double line;      // the height of a line of text, by which all else is sized
    double cut;       // or infinity
} overview_sheet;

static inline clv_vec3 sheet_pixel(const overview_sheet *sheet, clv_vec3 point)
{
    clv_vec3 offset = vec3_scale(vec3_sub(point, sheet->centre), sheet->scale);
    return (clv_vec3){sheet->middle.x + vec3_dot(offset, sheet->axes.right),
                      sheet->middle.y - vec3_dot(offset, sheet->axes.up), 0};
}

static inline double sheet_height(const overview_sheet *sheet, clv_vec3 point)
{
    return -vec3_dot(point, sheet->axes.forward);
}

// The width is in lines of text.
static inline void sheet_line(const overview_sheet *sheet, clv_vec3 from, clv_vec3 to,
                              uint32_t color, double width)
{
    drawing_add(sheet->made,
                (winding){(clv_vec3[]){sheet_pixel(sheet, from), sheet_pixel(sheet, to)}, 2},
                (drawn_shape){.color = color, .opacity = 1, .size = width * sheet->line});
}

// The heat, which may be NULL, lies on the floors and under the walls.
void sheet_add_level(const overview_sheet *sheet, const heat_map *heat);
void sheet_add_parts(const overview_sheet *sheet);

#endif
