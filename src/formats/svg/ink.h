// How the strokes of a line drawing look on paper.
#ifndef FORMATS_SVG_INK_H
#define FORMATS_SVG_INK_H

#include "formats/svg/drawing.h"
#include "solid/lines.h"

void drawing_add_strokes(flat_drawing *sheet, const line_drawing *lines);

// The frame as a line drawing. `bodies` and `cut` are as in a line_request. The sheet is to be
// freed even if this fails.
bool drawing_of_lines(flat_drawing *sheet, const clv_scene *scene, const frame_settings *frame,
                      const solid_bodies *bodies, const section_cut *cut, clv_error *error);

#endif
