// Whether a box is where no body may be, by brute force. It shares no code with sweeps, and takes
// from the walker only how far each door and lift has gone.
#ifndef TESTS_WALK_INTRUSION_H
#define TESTS_WALK_INTRUSION_H

#include "walk/walker.h"

typedef struct obstacle {
    winding face;
    const brush *solid; // in place of a face
    clv_box bounds;
    uint32_t mover; // or NO_INDEX
} obstacle;

typedef struct referee {
    const clv_walker *walker;
    ARRAY(obstacle) all, near;
    clv_box reach; // that `near` holds all of
} referee;

referee referee_create(const clv_walker *walker);
void referee_free(referee *judge);

// What the box is in, or NULL. The void round a floor plan counts.
const char *referee_intrusion(referee *judge, clv_box box);

// Whether the point is in a sector, or has polygons on all six sides.
bool referee_encloses(const referee *judge, clv_vec3 point);

#endif
