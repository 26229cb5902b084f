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
} viewer_options;

// Returns when the user closes the window.
bool viewer_run(const level *shown, const viewer_options *options, clv_error *error);

#endif
