// What the window says: its title, the status, notices and the help.
#ifndef VIEWER_HUD_H
#define VIEWER_HUD_H

#include "viewer/state.h"

// Shows a message for a few seconds.
void hud_notify(viewer *view, const char *format, ...) PRINTF_LIKE(2);
void hud_set_title(viewer *view);
bool hud_draw(viewer *view, const char *help, clv_error *error);

#endif
