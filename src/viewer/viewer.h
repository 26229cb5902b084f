// The window.
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "level/level.h"
#include "render/frame.h"

typedef struct viewer_options {
    frame_settings frame; // its camera is ignored
    camera_request camera;
    const char *why_no_tree;          // shown if the level has none
    void (*report)(const char *news); // told what the window also shows for a moment
    read_options reading;             // these two open the file's other maps
    clv_tree_options compiling;
} viewer_options;

// Returns when the user closes the window. Going to another map changes the level and options.
bool viewer_run(level *shown, viewer_options *options, clv_error *error);

#endif
