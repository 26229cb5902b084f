#include "viewer/task.h"

#include "viewer/glfw.h"

static void *run(void *context)
{
    task *job = context;
    job->work(job->context);
    g_async_queue_push(job->ending, job);
    libglfw.glfwPostEmptyEvent();
    return NULL;
}

void task_start(task *job, void (*work)(void *context), void *context)
{
    *job = (task){.ending = g_async_queue_new(), .work = work, .context = context};
    job->thread = g_thread_new("task", run, job);
}

static void join(task *job)
{
    g_thread_join(g_steal_pointer(&job->thread));
    g_async_queue_unref(job->ending);
}

bool task_wait(task *job, double seconds)
{
    if (job->thread &&
        g_async_queue_timeout_pop(job->ending, (guint64)(seconds * G_USEC_PER_SEC))) {
        join(job);
    }
    return !job->thread;
}

void task_stop(task *job)
{
    if (job->thread) {
        job->is_cancelled = true;
        join(job);
    }
}

bool task_stop_within(task *job, double seconds)
{
    job->is_cancelled = true;
    return task_wait(job, seconds);
}

bool task_progress(void *job, double share_done)
{
    task *running = job;
    running->share_done = share_done;
    return !running->is_cancelled;
}
