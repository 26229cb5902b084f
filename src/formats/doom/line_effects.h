// The specials that take effect before play begins, all in ZDoom's extension of Hexen's numbering.
#ifndef FORMATS_DOOM_LINE_EFFECTS_H
#define FORMATS_DOOM_LINE_EFFECTS_H

#include "formats/doom/map.h"

typedef enum effect_special {
    LINE_HORIZON = 9,
    LIGHT_ONLY_3D_FLOOR = 50,
    SECTOR_PORTAL = 57,
    COPY_SCROLLER = 58,
    SCROLL_LEFT = 100,
    SCROLL_RIGHT = 101,
    SCROLL_UP = 102,
    SCROLL_DOWN = 103,
    PLANE_COPY = 118,
    SET_3D_FLOOR = 160,
    PLANE_ALIGN = 181,
    LINE_MIRROR = 182,
    STATIC_INIT = 190,
    TRANSLUCENT_LINE = 208,
    TRANSFER_HEIGHTS = 209,
    TRANSFER_FLOOR_LIGHT = 210,
    TRANSFER_CEILING_LIGHT = 211,
    SCROLL_BOTH = 221,
    SCROLL_BY_MODEL = 222,
    SCROLL_FLOOR = 223,
    SCROLL_CEILING = 224,
    SCROLL_BY_OFFSETS = 225,
} effect_special;

// What the second argument of STATIC_INIT asks for.
enum {
    INIT_COLOR = 1,
    INIT_SKY = 255,
};

// The second argument of SET_3D_FLOOR: a type in its lowest two bits, and flags.
enum {
    FLOOR_VAVOOM = 0,
    FLOOR_SOLID = 1,
    FLOOR_SWIMMABLE = 2,
    FLOOR_NOT_SOLID = 3,
    FLOOR_TYPE_BITS = 3,
    FLOOR_SHOWS_INSIDE = 4,
    FLOOR_GIVES_LINE_ID = 8,
};

// Its third.
enum {
    FLOOR_NO_LIGHT = 1,
    FLOOR_LIGHTS_INSIDE = 2,
    FLOOR_FOG = 4,
    FLOOR_THIN = 8,
    FLOOR_UPPER_TEXTURE = 16,
    FLOOR_LOWER_TEXTURE = 32,
    FLOOR_ADDITIVE = 64,
};

// The second argument of SCROLL_FLOOR and its kin.
enum {
    SCROLLS_WHEN_MOVED = 3, // either bit: it follows a moving sector, and so is still at rest
    SCROLLS_ALONG_LINE = 4,
};

typedef struct line_effect {
    int special; // 0 for none
    double arguments[5];
} line_effect;

// Any special of a map in Hexen's numbering is given as it is.
line_effect line_effect_of(const doom_map *map, const map_linedef *line);

// An argument as flags.
static inline unsigned effect_bits(const line_effect *effect, size_t argument)
{
    return (unsigned)(int)effect->arguments[argument];
}

#endif
