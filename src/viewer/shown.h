// Changing the level that is shown. This is the one place where whatever depends on the level, or
// on its tree, is dropped and made again.
#ifndef VIEWER_SHOWN_H
#define VIEWER_SHOWN_H

#include "viewer/state.h"

// Takes over the level, which may have no tree, and a renderer of it. The old level is closed.
void shown_replace(viewer *view, document next, renderer *drawer, bool keeps_camera);

// Takes over the tree of `compiled`, a copy of the shown level, and a renderer that uses it.
void shown_add_tree(viewer *view, const document *compiled, renderer *drawer);

void shown_close(viewer *view);

#endif
