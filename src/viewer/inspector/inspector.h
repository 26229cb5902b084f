// The tools that show the tree at work, as the window sees them.
#ifndef VIEWER_INSPECTOR_INSPECTOR_H
#define VIEWER_INSPECTOR_INSPECTOR_H

#include "viewer/state.h"

inspector *inspector_create(void);
void inspector_destroy(inspector *tools);

// Before the scene or the tree changes; and on coming to another file or map.
void inspector_forget_level(viewer *view);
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

// For the keys. Most ignore the argument.
void split_toggle(viewer *view, int unused);
void scrubber_cycle(viewer *view, int unused);
void section_cycle(viewer *view, int unused);
void frozen_toggle(viewer *view, int unused);
void colors_cycle(viewer *view, int unused);
void portals_toggle(viewer *view, int unused);
void minimap_toggle(viewer *view, int unused);
void diagram_toggle(viewer *view, int unused);
void leak_visit(viewer *view, int unused);
void trials_change_splitter(viewer *view, int unused);
void trials_remove_wall(viewer *view, int unused);

// The scrubber or the section, whichever was used last: by a step, or to an end. `way` is -1 or 1.
void slider_step(viewer *view, int way);
void slider_jump(viewer *view, int way);

typedef enum node_step {
    TO_FRONT,
    TO_BACK,
    TO_PARENT,
    TO_EYE_SIDE,
} node_step;

void diagram_step(viewer *view, int step);

#endif
