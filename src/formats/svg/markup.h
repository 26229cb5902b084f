// The text of an SVG file. Points are in pixels.
#ifndef FORMATS_SVG_MARKUP_H
#define FORMATS_SVG_MARKUP_H

#include "formats/svg/drawing.h"
#include "formats/svg/paint.h"

#include <glib.h>

typedef struct markup {
    GString *text;
    bool is_smooth;   // opaque polygons are anti-aliased
    const char *name; // of the open group, or NULL
    bool is_stroked;  // likewise
} markup;

void markup_start(markup *made, const char *title, const frame_settings *frame);

// `name` must outlive the markup.
void markup_polygon(markup *out, const char *name, winding shape, paint fill);

// Two points for each line.
void markup_lines(markup *out, winding ends);

void markup_drawing(markup *out, const flat_drawing *sheet);

// Returns the text, which is then the caller's.
GString *markup_finish(markup *out);

// On white paper.
bool drawing_write_svg(const flat_drawing *sheet, const char *path, const char *title,
                       clv_error *error);

#endif
