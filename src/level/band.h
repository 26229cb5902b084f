// The part of an upright strip that is above some lines and below others. Walls and portals both
// have this shape.
#ifndef LEVEL_BAND_H
#define LEVEL_BAND_H

#include "source/plan.h"

enum {
    BAND_MOST_LINES = 3,
    BAND_MOST_STOPS = 2 + BAND_MOST_LINES * (BAND_MOST_LINES - 1),
};

// The heights of a line at the strip's two ends.
typedef struct rise {
    double at[2];
} rise;

typedef struct band {
    size_t count; // of each kind of line
    rise bottoms[BAND_MOST_LINES], tops[BAND_MOST_LINES];
} band;

// `along` runs from 0 to 1 across the strip.
typedef struct band_stop {
    double along, bottom, top;
} band_stop;

static inline rise rise_of(const plan_flat *flat, const plan_point ends[2])
{
    return (rise){{plan_height(flat, ends[0]), plan_height(flat, ends[1])}};
}

// The band's two ends and the bends between them, in order. There are none if it is empty. At the
// strip's ends the heights are the lines' own, to the bit.
size_t band_stops(const band *shape, band_stop stops[BAND_MOST_STOPS]);

// In a strip one unit wide.
double band_area(const band *shape);

#endif
