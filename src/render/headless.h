// Starting OpenGL without a display.
#ifndef RENDER_HEADLESS_H
#define RENDER_HEADLESS_H

#include "platform/egl_context.h"

// Creates a headless context and loads OpenGL's functions from it. End it with headless_close.
bool headless_open(headless_context *headless, clv_error *error);

#endif
