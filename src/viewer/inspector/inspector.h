// The tools that show the tree at work, as the window sees them.
#ifndef VIEWER_INSPECTOR_INSPECTOR_H
#define VIEWER_INSPECTOR_INSPECTOR_H

#include "viewer/state.h"

inspector *inspector_create(void);
void inspector_destroy(inspector *tools);

// Before the scene or the tree changes; and on coming to another file or map.
void inspector_forget_level(inspector *tools);
void inspector_arrive(viewer *view);

// Before the renderer is given other movers.
void inspector_forget_pick(viewer *view);

// Moves what is playing on, and takes what has been built. The window may then sleep so long.
void inspector_update(viewer *view);
double inspector_seconds_left(const viewer *view);

// Draws the frame off screen, with what the tools add to it.
bool inspector_draw(viewer *view, clv_error *error);

// Draws the panels in the window, of which the status has the left corner down to `top`.
bool inspector_show(viewer *view, int line_height, int top, clv_error *error);

// The left button, at the viewer's cursor. The others are true if a panel took the event.
void inspector_press(viewer *view, bool is_down);
bool inspector_drag(viewer *view);
bool inspector_wheel(viewer *view, double steps);

#endif
