// Lightmaps whose light comes in layers, some of which flicker.
#ifndef SOURCE_FLICKER_H
#define SOURCE_FLICKER_H

#include "source/material.h"

enum {
    MOST_LIGHT_LAYERS = 4
};

// A part of an image. Anti-aliasing reads a little past a polygon's edge, so the rim of a lightmap
// is repeated outside it.
typedef struct light_rectangle {
    uint32_t corner[2], size[2];
    uint32_t rims; // a bit for each side that is: left, right, top, bottom
} light_rectangle;

#define ALL_RIMS 15U

// A pattern has a letter for each tenth of a second, and repeats. "a" is dark, "m" is the light as
// it is stored, and "z" is about twice that. NULL is "m".
typedef struct layered_light {
    light_rectangle place;
    uint32_t layer_count;
    const char *patterns[MOST_LIGHT_LAYERS];
    uint32_t image;
    uint32_t first_byte; // RGB, layer after layer
} layered_light;

static inline bool flicker_is_pattern(const char *text)
{
    return text[strspn(text, "abcdefghijklmnopqrstuvwxyz")] == '\0';
}

// They are all in one image.
typedef struct flicker_set {
    ARRAY(layered_light) parts;
    ARRAY(uint8_t) bytes;
} flicker_set;

// Paints the sum of the layers, with each that flickers at "m", and keeps them if any does. The
// patterns must outlive the set. False when out of memory.
bool flickers_paint_new(flicker_set *set, layered_light light, const uint8_t *layers,
                        image *picture);

// Paints the parts that differ from one moment to another, and returns whether there were any. A
// `before` of NAN paints them all.
bool flickers_repaint(const flicker_set *set, double before, double time, image *picture);

#endif
