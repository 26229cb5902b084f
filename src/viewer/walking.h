// Walking: the keys drive a walker, whose eye is the camera's and whose doors and lifts are drawn.
#ifndef VIEWER_WALKING_H
#define VIEWER_WALKING_H

#include "viewer/state.h"

// Once the renderer has gone, and before the level does. The walk goes on from the camera
// afterwards.
void walking_forget_level(viewer *view);

// A walk waits for the tree, and in a level of brushes or sectors for the cells.
bool walking_needs_cells(const viewer *view);

// Starts or ends the walk as wanted, and steps it up to the present. False if drawing cannot go on.
bool walking_update(viewer *view, clv_error *error);

// How long the window may then sleep.
double walking_seconds_left(const viewer *view);

// What runs one of the movers that are drawn, or NULL.
const machine *walking_driver_of(const viewer *view, uint32_t mover_index);

// A line for the status panel, or an empty one. Free it with g_free.
char *walking_status(const viewer *view);

// Under --strict, shoots from the eye to a point. False if that sets nothing off.
bool walking_shoot(viewer *view, clv_vec3 at);

#endif
