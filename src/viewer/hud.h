// The HUD: the window's title, the status, notices and the help.
#ifndef VIEWER_HUD_H
#define VIEWER_HUD_H

#include "viewer/state.h"

void hud_set_title(viewer *view);
bool hud_draw(viewer *view, const char *help, clv_error *error);

#endif
