// Picking: finds the surface that is drawn along a line of sight. Unlike a trace, it stops at
// water, and passes through culled back faces.
#ifndef INSPECT_PICK_H
#define INSPECT_PICK_H

#include "motion/poses.h"

typedef struct pick_ray {
    clv_vec3 start, end;
    bool sees_backs;
    bool from_above;           // and so through ceilings
    const bool *hides_polygon; // for each of the scene's, or NULL
} pick_ray;

typedef enum pick_kind {
    PICKED_NOTHING,
    PICKED_FRAGMENT,
    PICKED_MOVER,
    PICKED_TERRAIN,
} pick_kind;

typedef struct pick {
    pick_kind kind;
    uint32_t index;   // of the fragment, the mover, or the terrain's triangle
    uint32_t polygon; // of the scene, or of the mover's body
    clv_vec3 point;
    const mover *thing;    // of the poses' scene, which for a walker is not the level
    const machine *driver; // of that mover, if the caller knows of one
    uint32_t terrain;      // which of the source's
} pick;

// `poses` may be NULL. Billboards are passed through.
pick pick_surface(const clv_tree *tree, const pose_set *poses, const pick_ray *line);

#endif
