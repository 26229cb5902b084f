// Light styles: the numbers by which a game makes a light flicker, or switches it.
#ifndef FORMATS_QUAKE_STYLES_H
#define FORMATS_QUAKE_STYLES_H

#include "formats/quake/map_text.h"

// What a .lit file starts with, including the NUL.
#define LIT_HEADER "QLIT\1\0\0"

enum {
    NO_STYLE = 255,
    STYLE_COUNT = 256,
};

// Gives each light that has a "targetname" a style for that name.
bool styles_assign(map_text *parsed, clv_error *error);

// As the game sets them when the level starts, in the form that source/flicker.h describes.
void styles_find_patterns(const map_text *parsed, const char *patterns[STYLE_COUNT]);

#endif
