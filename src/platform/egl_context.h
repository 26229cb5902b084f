// An OpenGL 3.3 core context that needs no display, made through EGL.
#ifndef PLATFORM_EGL_CONTEXT_H
#define PLATFORM_EGL_CONTEXT_H

#include "base/error.h"

typedef void (*gl_function)(void);

typedef struct headless_context {
    void *display, *context;
    gl_function (*find_function)(const char *name); // for an OpenGL loader
} headless_context;

// Makes a context current on a GPU if there is one, else on Mesa's software renderer.
bool headless_create(headless_context *headless, clv_error *error);
void headless_close(headless_context *headless);

// Loading the driver takes as long as reading a large file. So this starts to make a context on
// another thread, and the next headless_create takes it. End with headless_drop_early.
void headless_start_early(void);
void headless_drop_early(void);

// Waits for that thread, if there is one. A fork must not copy the locks that it holds.
void headless_await_early(void);

#endif
