// Work on a thread of its own, which wakes the window when it ends.
#ifndef VIEWER_TASK_H
#define VIEWER_TASK_H

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

// A zeroed task is idle. It must stay where it is while it runs.
typedef struct task {
    GThread *thread; // NULL when idle
    GAsyncQueue *ending;
    void (*work)(void *context);
    void *context;
    atomic_bool is_cancelled;
    _Atomic double share_done;
} task;

void task_start(task *job, void (*work)(void *context), void *context);

// Whether it has ended within so many seconds. It is then idle, and what it made may be read.
bool task_wait(task *job, double seconds);

// Asks it to stop, and waits for that.
void task_stop(task *job);
bool task_stop_within(task *job, double seconds);

// For clv_tree_options, with the task as context.
bool task_progress(void *job, double share_done);

#endif
