// What the window shows, as options for `cleave render`.
#ifndef VIEWER_VIEW_OPTIONS_H
#define VIEWER_VIEW_OPTIONS_H

#include "viewer/state.h"

// Prints them, and puts them on the clipboard.
void viewer_print_options(viewer *view, int unused);

#endif
