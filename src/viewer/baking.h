// Baking a level's light beside the window's thread. It starts from the light of the version that
// was shown before, or else with a rough pass, and ends with the full one.
#ifndef VIEWER_BAKING_H
#define VIEWER_BAKING_H

#include "compile/light/scene_light.h"
#include "viewer/state.h"
#include "viewer/task.h"

// A zeroed one has nothing to do.
typedef struct baking {
    task worker;
    scene_light layout;
    baker *oven;
    baker *earlier; // the last that ran in full for this file, or NULL
    clv_light_effort wanted, running, finished;
    int threads;
    double start_time;
    clv_error error;
} baking;

// For the thread that reads the level, once that has its surfaces. A level with too much to bake
// gets a warning, and stays unlit.
bool baking_prepare(baking *job, document *made, clv_light_effort effort,
                    const clv_tree_options *options, clv_error *error);

// Stops the baking of the level before, which may be NULL, and takes over its light. Call it before
// the scene is given to a renderer.
void baking_start(baking *job, baking *before);

// Shows a pass that has ended, and starts the next. It `tells` what the last one did.
void baking_update(baking *job, viewer *view, bool tells);

void baking_free(baking *job);

#endif
