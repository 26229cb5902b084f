// Choosing where to look at something from.
#ifndef CHECK_VIEWPOINT_H
#define CHECK_VIEWPOINT_H

#include "level/level.h"

// An eye in open space, at most `distance` from the target, from which that is seen. If the target
// is inside a solid, the open space next to it is seen. `facing` is the side to prefer, or zero.
// The level needs its tree.
clv_vec3 viewpoint_for(const clv_level *level, clv_vec3 target, clv_vec3 facing, clv_vec3 up,
                       double distance);

#endif
