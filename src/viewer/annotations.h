// Drawing a report over the last frame, and a flat drawing in its place. The window and `render`
// both use these.
#ifndef VIEWER_ANNOTATIONS_H
#define VIEWER_ANNOTATIONS_H

#include "check/overview.h"
#include "render/canvas.h"
#include "render/marks.h"
#include "render/overlay.h"
#include "solid/section.h"
#include "view/frame.h"
#include "viewer/text.h"

// The canvas has the picture's size.
typedef struct painter {
    canvas *sheet;
    overlay *panels;
    const typeface *font;
} painter;

typedef struct annotated_level {
    const clv_level *level;
    const level_report *report; // or NULL
    annotation_request asked;
    bool shows_entities;
    size_t chosen; // the problem that is shown in full, or any greater number
} annotated_level;

static inline bool has_annotations(const annotated_level *shown)
{
    return shown->shows_entities ||
           (shown->report && (shown->asked.shows_problems || shown->asked.shows_heat));
}

// Puts a section into a frame. A room is seen through its near walls, but a sheet that is cut open
// has only its back to show.
void frame_set_section(frame_settings *frame, const clv_scene *scene, clv_plane asked);

// They are seen only from the side that is cut away. False when out of memory.
bool mark_caps(marker *marks, const clv_scene *scene, const frame_settings *frame,
               const section_cut *cut);

// Both draw into the bound framebuffer, which for the first must have the frame's depths.
bool paint_annotations(painter with, const annotated_level *shown, const clv_camera *camera,
                       depth_range depths, clv_error *error);
bool paint_drawing(painter with, const flat_drawing *shapes, clv_error *error);

#endif
