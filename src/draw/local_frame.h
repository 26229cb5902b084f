// The coordinates that the GPU gets: centred on the scene and about 1 in size, so that floats serve
// for a scene of any size at any distance from the origin.
#ifndef DRAW_LOCAL_FRAME_H
#define DRAW_LOCAL_FRAME_H

#include "geometry/box.h"

typedef struct local_frame {
    clv_vec3 origin;
    double scale; // a power of two
} local_frame;

static inline local_frame local_frame_for(clv_box bounds)
{
    if (box_is_empty(bounds)) {
        return (local_frame){.scale = 1};
    }
    return (local_frame){box_centre(bounds), ldexp(1, -ilogb(box_radius(bounds)))};
}

static inline clv_vec3 local_point(const local_frame *frame, clv_vec3 point)
{
    return vec3_scale(vec3_sub(point, frame->origin), frame->scale);
}

#endif
