// How things change with time, which is in seconds.
#ifndef SOURCE_MOTION_H
#define SOURCE_MOTION_H

#include "geometry/transform.h"

// Goes linearly from 0 to 1 in `seconds`, and back, for ever. With no seconds it stays at 0.
static inline double there_and_back(double time, double seconds)
{
    return seconds > 0 ? fabs(remainder(time / seconds, 2)) : 0;
}

// There and back. A zeroed one stays still.
typedef struct slide {
    clv_vec3 by;
    double seconds;
} slide;

static inline clv_vec3 slide_offset(slide way, double time)
{
    return vec3_scale(way.by, there_and_back(time, way.seconds));
}

// Holds the box all along the way.
static inline clv_box box_slid(clv_box box, slide way)
{
    return box_union(box, (clv_box){vec3_add(box.min, way.by), vec3_add(box.max, way.by)});
}

#endif
