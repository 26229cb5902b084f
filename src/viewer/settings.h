// The window's camera and draw mode, which both the keys and a change of level set.
#ifndef VIEWER_SETTINGS_H
#define VIEWER_SETTINGS_H

#include "viewer/state.h"

// Puts the camera and the flying speed back to what the level and the command line ask for.
void viewer_reset_camera(viewer *view);

// Asks for a mode. While there is no tree, the Z-buffer mode stands in for one that needs it.
void viewer_set_mode(viewer *view, draw_mode mode);

// Applies the mode that was asked for again, after the tree has come or gone.
void viewer_settle_mode(viewer *view);

#endif
