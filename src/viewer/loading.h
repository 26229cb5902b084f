// Reading and compiling beside the window's thread. The level that is shown stays until the next
// has been read, and that one is drawn without a tree until it has been compiled.
#ifndef VIEWER_LOADING_H
#define VIEWER_LOADING_H

#include "viewer/state.h"

// Starts on the first file. It needs GLFW, but no window yet.
void loading_start(viewer *view, const char *path);

// Gives the first file a moment, so that a small one is there in the first frame and a bad one
// opens no window. False if it cannot be shown.
bool loading_wait(viewer *view, clv_error *error);

// Goes to another file or map, at its own start. `map` may be NULL, and so may the `news` that is
// told on arrival.
void loading_open(viewer *view, const char *path, const char *map, const char *news);

// Makes the shown level again, keeping the camera, with these options and with flat, convex walls
// of four corners each added to it. Both are copied, and hold over later saves of the file.
void loading_recompile(viewer *view, const clv_tree_options *options, const clv_vec3 *wall_corners,
                       size_t wall_count);

// Reads the shown file again, as after a save, with the options as they now are.
void loading_reload(viewer *view);

// Takes what has been finished, and starts on what has been saved. False if the first file cannot
// be shown.
bool loading_update(viewer *view, clv_error *error);

// How long the window may sleep before loading_update has work.
double loading_seconds_left(const viewer *view);

typedef struct loading_status {
    const char *doing;   // "reading", "running CSG on", "compiling", "lighting", or NULL
    const char *path;    // of the file that this is done to
    double share_done;   // 0 while reading
    bool is_compiling;   // it is one of the first three
    const char *problem; // why the last save cannot be shown, or NULL
} loading_status;

loading_status loading_status_of(const viewer *view);

// Closes the shown level too. False, with nothing freed, if a thread would not stop at once.
bool loading_stop(viewer *view);

#endif
