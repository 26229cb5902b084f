// The view as a line drawing, which is found anew for every frame.
#include "formats/svg/ink.h"
#include "viewer/inspector/tools.h"

// Goes from lines to lines with the hidden ones dashed, and then off.
void lines_cycle(viewer *view, G_GNUC_UNUSED int unused)
{
    line_style *style = &view->frame.lines;
    bool was_dashed = style->shows_hidden;
    style->shows_hidden = style->is_on && !was_dashed;
    style->is_on = !was_dashed;
}

bool lines_paint(viewer *view, clv_error *error)
{
    if (!view->frame.lines.is_on) {
        return true;
    }
    inspector *tools = view->tools;
    bool cuts = view->frame.inspection.has_section;
    flat_drawing made;
    bool done = drawing_of_lines(&made, view->shown->level.scene, &view->frame,
                                 cuts ? &tools->section.bodies : NULL,
                                 cuts ? &tools->section.cut : NULL, error) &&
                paint_drawing((painter){&tools->sheet, &view->panels, &view->font}, &made, error);
    drawing_free(&made);
    return done;
}
