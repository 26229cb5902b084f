// A map and the game's tables, as the count of a frame reads them.
#ifndef FORMATS_DOOM_CHECK_METER_STATE_H
#define FORMATS_DOOM_CHECK_METER_STATE_H

#include "base/array.h"

#include <stdlib.h>

// A length has 16 bits after its point, and an angle has 2^32 to the turn.
typedef int32_t fixed;
typedef uint32_t binary_angle;

#define QUARTER_TURN 0x40000000U
#define HALF_TURN 0x80000000U

enum {
    UNIT = 65536,
    COLUMNS = 320,
    ROWS = 168,
    // The tables have this many angles to the turn, and this many slopes from 0 to 1.
    FINE_ANGLES = 8192,
    FINE_SHIFT = 19,
    SLOPES = 2048,
    IS_SUBSECTOR = 0x8000,
    SKY = 0, // as the number of a flat
};

typedef struct meter_sector {
    int heights[2], flats[2], light;
} meter_sector;

typedef struct meter_seg {
    int ends[2][2];
    binary_angle angle;
    const meter_sector *front, *back; // the back is NULL on a wall
    bool has_texture[3];
} meter_seg;

typedef struct meter_subsector {
    uint32_t first, count;
} meter_subsector;

typedef struct meter_node {
    int origin[2], run[2];
    int boxes[2][4]; // top, bottom, left and right
    uint32_t children[2];
} meter_node;

struct frame_meter {
    ARRAY(meter_sector) sectors;
    ARRAY(meter_seg) segs;
    ARRAY(meter_subsector) subsectors;
    ARRAY(meter_node) nodes; // each after its children
    fixed sines[FINE_ANGLES];
    binary_angle arctangents[SLOPES + 1];
    int column_of_angle[FINE_ANGLES / 2]; // from a quarter turn to the right
    binary_angle angle_of_column[COLUMNS + 1];
};

static inline fixed fixed_times(fixed a, fixed b)
{
    return (fixed)((int64_t)a * b >> 16);
}

// It saturates as the game's does.
static inline fixed fixed_over(fixed a, fixed b)
{
    return llabs(a) >> 14 >= llabs(b) ? ((a ^ b) < 0 ? INT32_MIN : INT32_MAX)
                                      : (fixed)((int64_t)a * UNIT / b);
}

#endif
