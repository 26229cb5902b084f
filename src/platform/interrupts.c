#include "platform/interrupts.h"

#include "base/array.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

// A signal handler can be given no argument, and cannot wait for a mutex. So it leaves its signal
// in `pending`, and acts on it only if it can take the list. Otherwise the list's holder does.
static GSList *unfinished;
static atomic_flag is_held = ATOMIC_FLAG_INIT;
static atomic_int pending;

// The list is never given back, so no thread makes another file before the process ends.
static void end_if_interrupted(void)
{
    int number = pending;
    if (number != 0 && !atomic_flag_test_and_set(&is_held)) {
        for (const GSList *file = unfinished; file; file = file->next) {
            unlink(file->data);
        }
        signal(number, SIG_DFL);
        raise(number);
    }
}

static void on_signal(int number)
{
    pending = number;
    end_if_interrupted();
}

// A signal that is ignored, as SIGHUP is under nohup, stays so.
static void catch_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction action;
        if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action = (struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART};
            sigaction(numbers[i], &action, NULL);
        }
    }
}

void interrupts_hold(void)
{
    while (atomic_flag_test_and_set(&is_held)) {
        g_thread_yield();
    }
    if (!unfinished) {
        catch_signals();
    }
}

void interrupts_release(void)
{
    atomic_flag_clear(&is_held);
    end_if_interrupted();
}

void interrupts_list_file(const char *path)
{
    unfinished = g_slist_prepend(unfinished, (char *)path);
}

void interrupts_forget_file(const char *path)
{
    unfinished = g_slist_remove(unfinished, path);
}
