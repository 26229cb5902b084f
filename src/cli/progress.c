#include "cli/progress.h"

#include "platform/process.h"

#include <glib.h>
#include <stdio.h>

#define QUIET_MICROSECONDS 500000
#define TICK_MICROSECONDS 100000
#define WIPE "\r\x1b[K"

// Readers report no progress while they work, so a thread keeps the line's clock going.
static struct {
    GMutex lock;
    GCond ended;
    GThread *ticker; // NULL between jobs
    const char *doing;
    double share; // negative if unknown
    gint64 first_began, began;
} line;

static void draw(void)
{
    static const char filled[] = "####################", empty[] = "....................";
    int seconds = (int)((g_get_monotonic_time() - line.began) / G_USEC_PER_SEC);
    if (line.share < 0) {
        fprintf(stderr, WIPE "%s, %d s", line.doing, seconds);
    } else {
        int count = (int)(line.share * (sizeof filled - 1));
        fprintf(stderr, WIPE "%s [%.*s%s] %d%%, %d s", line.doing, count, filled, empty + count,
                (int)(100 * line.share), seconds);
    }
}

static void *tick(G_GNUC_UNUSED void *unused)
{
    bool is_drawn = false;
    g_mutex_lock(&line.lock);
    while (line.doing) {
        gint64 next =
            MAX(g_get_monotonic_time() + TICK_MICROSECONDS, line.first_began + QUIET_MICROSECONDS);
        // A job in the background leaves the terminal to the shell.
        if (!g_cond_wait_until(&line.ended, &line.lock, next) && line.doing &&
            process_is_in_foreground()) {
            draw();
            is_drawn = true;
        }
    }
    g_mutex_unlock(&line.lock);
    fputs(is_drawn ? WIPE : "", stderr);
    return NULL;
}

static void show_progress(const char *doing, double share)
{
    if (!line.ticker && (!process_has_terminal() || g_strcmp0(g_getenv("TERM"), "dumb") == 0)) {
        return;
    }
    g_mutex_lock(&line.lock);
    line.began = doing == line.doing ? line.began : g_get_monotonic_time();
    line.first_began = line.first_began ? line.first_began : line.began;
    line.doing = doing;
    line.share = share;
    line.ticker = line.ticker ? line.ticker : g_thread_new("progress", tick, NULL);
    g_mutex_unlock(&line.lock);
}

void progress_begin(const char *doing)
{
    show_progress(doing, -1);
}

void progress_end(void)
{
    if (line.ticker) {
        g_mutex_lock(&line.lock);
        line.doing = NULL;
        g_cond_signal(&line.ended);
        g_mutex_unlock(&line.lock);
        g_thread_join(g_steal_pointer(&line.ticker));
    }
}

bool progress_of_compiler(void *doing, double share)
{
    if (share < 1) {
        show_progress(doing ? doing : "compiling", share);
    } else {
        progress_end();
    }
    return true;
}
