// Counting what original Doom's renderer needs for a frame, with the doors shut and the status bar
// on. The count follows the game's own order and its fixed-point rounding.
#ifndef FORMATS_DOOM_CHECK_METER_H
#define FORMATS_DOOM_CHECK_METER_H

#include "formats/doom/map.h"

enum {
    // Past the first and the last the game stops, and past the second it leaves walls out.
    MOST_VISPLANES = 128,
    MOST_DRAWSEGS = 256,
    MOST_SOLIDSEGS = 32,
    SEG_BYTES = 12,
};

typedef struct frame_meter frame_meter;

typedef struct frame_cost {
    int visplanes, drawsegs, solidsegs;
} frame_cost;

// It uses the map's nodes, or builds them if the map has none that are sound. NULL if original
// Doom could not hold those.
frame_meter *meter_create(const doom_map *map, const char *sky_flat);
void meter_destroy(frame_meter *meter);

// For a player who stands at a point, which is rounded to whole units. Any thread may call it.
frame_cost meter_frame(const frame_meter *meter, plan_point eye, double degrees);

#endif
