// What a frame costs, measured without waiting for the GPU.
#ifndef VIEWER_FRAME_TIMER_H
#define VIEWER_FRAME_TIMER_H

#include "render/gl.h"

// A zeroed one is ready. It needs the OpenGL context current, and its query goes with the context.
typedef struct frame_timer {
    double processor_seconds; // that the last frame's calls took
    double graphics_seconds;  // that OpenGL took for the last frame whose result has come

    GLuint queries[4]; // a ring, as a GPU may be some frames behind
    size_t begun, read;
    int64_t started; // in microseconds
} frame_timer;

void frame_timer_begin(frame_timer *timer);
void frame_timer_end(frame_timer *timer);

// Takes the results that have come. True if there were any.
bool frame_timer_poll(frame_timer *timer);

static inline bool frame_timer_is_waiting(const frame_timer *timer)
{
    return timer->read < timer->begun;
}

#endif
