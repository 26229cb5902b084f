// Laying the inspector's panels out round the picture. Places are in pixels from the top left.
#ifndef VIEWER_INSPECTOR_PANELS_H
#define VIEWER_INSPECTOR_PANELS_H

#include "render/canvas.h"
#include "viewer/state.h"

enum {
    WHITE = 0xffffff,
    BLACK = 0x000000,
    MUTED = 0xaab2c0,
};

typedef enum pointer_act {
    POINTER_PRESSED,
    POINTER_DRAGGED,
    POINTER_RELEASED,
} pointer_act;

// A part of a panel that answers to the mouse. `place` runs from 0 to 1 across it and down it.
typedef struct control {
    clv_box area;
    void (*point)(viewer *view, pointer_act act, clv_vec3 place, uint32_t argument); // or NULL
    void (*turn)(viewer *view, double steps);                                        // or NULL
    uint32_t argument;
} control;

typedef ARRAY(control) control_array;

typedef enum panel_side {
    AT_LEFT,   // downwards
    AT_RIGHT,  // downwards
    AT_BOTTOM, // upwards, in the middle
} panel_side;

// One painting of the panels. After a failure, nothing more is drawn.
typedef struct page {
    viewer *view;
    canvas *sheet;
    control_array *controls; // later ones lie on top
    int line;                // the height of a line of text, by which all else is sized
    double used[AT_BOTTOM + 1];
    clv_error *error;
    bool has_failed;
} page;

// Takes the next free room on a side, and darkens it.
clv_box page_add_panel(page *layout, panel_side side, double width, double height);
void page_add_text(page *layout, panel_side side, const char *format, ...) PRINTF_LIKE(3);
void page_add_control(page *layout, control added);

// A panel at the bottom with a caption, and room for a bar under it, which is returned.
clv_box page_add_bar(page *layout, const char *caption);
void page_add_slider(page *layout, const char *caption, double share, uint32_t color,
                     control handle);

// Bare text, centred on a point.
void page_label(page *layout, clv_vec3 centre, uint32_t color, const char *format, ...)
    PRINTF_LIKE(4);

// Draws what the canvas holds, within the area if there is one.
void page_flush(page *layout, const clv_box *area);

// It is premultiplied, bottom row first.
void page_image(page *layout, const image *picture, clv_vec3 top_left);

static inline clv_vec3 area_point(clv_box area, double across, double down)
{
    return (clv_vec3){area.min.x + across * (area.max.x - area.min.x),
                      area.min.y + down * (area.max.y - area.min.y), 0};
}

#endif
