// The window.
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "check/overview.h"
#include "document/document.h"
#include "view/frame.h"

#include <cleave/solid.h>

typedef struct viewer_options {
    frame_settings frame; // its camera is ignored
    camera_request camera;
    clv_body body;
    bool walks; // from the start
    bool is_strict, shows_overview, shows_colliders;
    clv_collider_options colliders;
    annotation_request annotations;
    clv_visibility visibility; // for a heat map
    read_options reading;
    clv_tree_options compiling;
    clv_light_effort light;
    void (*print)(const char *line);  // given results
    void (*report)(const char *news); // told what the window also shows for a moment
    void (*report_warnings)(const warning_list *warnings, size_t first);
    bool left_work_running; // set if a thread would not stop, so that the program must end at once
} viewer_options;

// Returns when the user closes the window, or the file cannot be shown. It changes the options.
bool viewer_run(const char *path, viewer_options *options, clv_error *error);

#endif
