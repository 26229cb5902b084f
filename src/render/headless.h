// An OpenGL context that needs no display.
#ifndef RENDER_HEADLESS_H
#define RENDER_HEADLESS_H

#include <cleave/base.h>

typedef struct headless_context {
    void *display, *context;
} headless_context;

// Makes a context current on a GPU if there is one, else on Mesa's software renderer.
bool headless_open(headless_context *headless, clv_error *error);
void headless_close(headless_context *headless);

#endif
