// Messages that the HUD shows for a few seconds.
#ifndef VIEWER_NOTICE_H
#define VIEWER_NOTICE_H

#include "viewer/state.h"

// Replaces the notice that is shown.
void viewer_notify(viewer *view, const char *format, ...) PRINTF_LIKE(2);

#endif
