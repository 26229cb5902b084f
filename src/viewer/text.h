// Text drawn into images, at the size that the screen needs.
#ifndef VIEWER_TEXT_H
#define VIEWER_TEXT_H

#include "base/error.h"
#include "source/material.h"

#include <stb_truetype.h>

typedef struct typeface {
    stbtt_fontinfo info;
} typeface;

bool typeface_open(typeface *font, clv_error *error);

// Light UTF-8 text on a dark translucent panel, wrapped to fit `most_width`. The panel is
// premultiplied, bottom row first. The caller frees its pixels, which are NULL when out of memory.
image text_panel(const typeface *font, const char *text, int line_height, int most_width);

// How many letters a panel of at most so many pixels holds.
typedef struct text_room {
    int columns, rows;
} text_room;

text_room text_room_in(const typeface *font, int line_height, int width, int height);

// These do nothing to a panel without pixels. The bar runs along the bottom edge.
void text_panel_add_bar(image *panel, int thickness, double share);
void text_panel_mark_as_error(image *panel);
void text_panel_keep_letters(image *panel, uint32_t color); // 0xRRGGBB

#endif
