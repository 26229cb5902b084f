// Going from one of a file's maps to another.
#ifndef VIEWER_MAPS_H
#define VIEWER_MAPS_H

#include "viewer/state.h"

// Shows the map that is `step` further on, going round at the ends. One that cannot be opened
// gives a notice, and the next step goes past it.
void viewer_change_map(viewer *view, int step);

#endif
