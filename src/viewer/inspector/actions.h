// What the keys do to the inspector's tools. Each action has the form that keys.c binds.
#ifndef VIEWER_INSPECTOR_ACTIONS_H
#define VIEWER_INSPECTOR_ACTIONS_H

#include "viewer/state.h"

void split_toggle(viewer *view, int unused);
void scrubber_cycle(viewer *view, int unused);
void section_cycle(viewer *view, int unused);
void lines_cycle(viewer *view, int unused);
void colliders_toggle(viewer *view, int unused);
void part_act(viewer *view, int action); // a part_action, on the part that was clicked
void parts_show_all(viewer *view, int unused);
void frozen_toggle(viewer *view, int unused);
void colors_cycle(viewer *view, int unused);
void portals_toggle(viewer *view, int unused);
void pvs_toggle(viewer *view, int unused);
void minimap_toggle(viewer *view, int unused);
void diagram_toggle(viewer *view, int unused);
void way_cycle(viewer *view, int unused);
void leak_visit(viewer *view, int unused);
void entities_toggle(viewer *view, int unused);
void annotation_toggle(viewer *view, int offset); // of a flag in the viewer's options
void play_cycle(viewer *view, int changes_mode);  // or else the skill
void problem_step(viewer *view, int way);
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
