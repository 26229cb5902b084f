#include "formats/svg/ink.h"

static const drawn_shape inks[STROKE_KINDS] = {
    [STROKE_HIDDEN] = {.color = 0x8a8a8a, .opacity = 1, .size = 0.7, .is_dashed = true},
    [STROKE_HATCH] = {.color = 0x303030, .opacity = 1, .size = 0.6},
    [STROKE_SEEN] = {.color = 0x000000, .opacity = 1, .size = 1.2},
};

void drawing_add_strokes(flat_drawing *sheet, const line_drawing *lines)
{
    for (size_t kind = 0; kind < STROKE_KINDS; kind++) {
        for (size_t i = 0; i < lines->strokes[kind].ends.count; i++) {
            drawing_add(sheet, stroke_at(&lines->strokes[kind], i), inks[kind]);
        }
    }
}

bool drawing_of_lines(flat_drawing *sheet, const clv_scene *scene, const frame_settings *frame,
                      const solid_bodies *bodies, const section_cut *cut, clv_error *error)
{
    *sheet = (flat_drawing){frame->width, .height = frame->height};
    const line_style *style = &frame->lines;
    line_request asked = {scene,
                          frame,
                          style->crease_degrees > 0 ? style->crease_degrees
                                                    : DEFAULT_CREASE_DEGREES,
                          style->shows_hidden,
                          bodies,
                          cut};
    line_drawing lines;
    bool done = line_drawing_find(&lines, &asked, error);
    if (done) {
        drawing_add_strokes(sheet, &lines);
    }
    line_drawing_free(&lines);
    return done;
}
