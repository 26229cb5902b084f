#include "viewer/frame_timer.h"

#include <glib.h>

void frame_timer_begin(frame_timer *timer)
{
    size_t count = G_N_ELEMENTS(timer->queries);
    if (timer->begun == 0) {
        glGenQueries((GLsizei)count, timer->queries);
    }
    // If the ring is full, the oldest result is given up.
    timer->read += timer->begun - timer->read == count;
    glBeginQuery(GL_TIME_ELAPSED, timer->queries[timer->begun++ % count]);
    timer->started = g_get_monotonic_time();
}

void frame_timer_end(frame_timer *timer)
{
    timer->processor_seconds = (double)(g_get_monotonic_time() - timer->started) / G_USEC_PER_SEC;
    glEndQuery(GL_TIME_ELAPSED);
}

bool frame_timer_poll(frame_timer *timer)
{
    size_t first = timer->read;
    for (; frame_timer_is_waiting(timer); timer->read++) {
        GLuint query = timer->queries[timer->read % G_N_ELEMENTS(timer->queries)];
        GLuint has_come = GL_FALSE;
        glGetQueryObjectuiv(query, GL_QUERY_RESULT_AVAILABLE, &has_come);
        if (!has_come) {
            break;
        }
        GLuint64 nanoseconds = 0;
        glGetQueryObjectui64v(query, GL_QUERY_RESULT, &nanoseconds);
        timer->graphics_seconds = (double)nanoseconds / 1e9;
    }
    return timer->read > first;
}
