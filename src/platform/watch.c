#include "platform/watch.h"

#include <glib.h>
#include <math.h>
#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

// An editor may move the old file away first, or save several files in a row.
#define SETTLING_SECONDS 0.1

// Folders are watched, since a watch on a file would follow it when it is renamed away.
#define EVENTS (IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF)

struct watcher {
    int events, stop; // file descriptors
    GThread *listener;
    void (*wake)(void);
    GMutex lock;         // over the rest
    GHashTable *watched; // of keys, see key_of
    GHashTable *open;    // those that have been written to and not yet closed
    double changed_at;   // by seconds_now, or infinite
};

static double seconds_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

// Names are compared in lower case, since readers find files in any letter case.
static char *key_of(int folder, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_strdup_printf("%d/%s", folder, lower);
}

static bool take_event(watcher *files, const struct inotify_event *event)
{
    g_autofree char *key = key_of(event->wd, event->len > 0 ? event->name : "");
    if (!(event->mask & (IN_MOVE_SELF | IN_Q_OVERFLOW)) &&
        !g_hash_table_contains(files->watched, key)) {
        return false;
    }
    if (event->mask & IN_Q_OVERFLOW) {
        g_hash_table_remove_all(files->open);
    } else if (event->mask & IN_MODIFY) {
        g_hash_table_add(files->open, g_steal_pointer(&key));
    } else {
        g_hash_table_remove(files->open, key);
    }
    files->changed_at = seconds_now();
    return !(event->mask & IN_MODIFY);
}

static void *listen_for_events(void *context)
{
    watcher *files = context;
    struct pollfd sources[] = {{files->events, POLLIN, 0}, {files->stop, POLLIN, 0}};
    while (poll(sources, 2, -1) < 0 || !sources[1].revents) {
        _Alignas(struct inotify_event) char buffer[4096];
        ssize_t size = read(files->events, buffer, sizeof buffer);
        bool is_news = false;
        g_mutex_lock(&files->lock);
        for (ssize_t at = 0; at < size;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            is_news |= take_event(files, event);
            at += (ssize_t)(sizeof *event + event->len);
        }
        g_mutex_unlock(&files->lock);
        if (is_news) {
            files->wake();
        }
    }
    return NULL;
}

watcher *watcher_create(void (*wake)(void))
{
    watcher *files = g_new(watcher, 1);
    *files = (watcher){.events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK),
                       .wake = wake,
                       .stop = eventfd(0, EFD_CLOEXEC),
                       .watched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .changed_at = INFINITY};
    g_mutex_init(&files->lock);
    if (files->events < 0 || files->stop < 0) {
        watcher_destroy(files);
        return NULL;
    }
    files->listener = g_thread_new("watcher", listen_for_events, files);
    return files;
}

void watcher_destroy(watcher *files)
{
    if (!files) {
        return;
    }
    if (files->listener) {
        eventfd_write(files->stop, 1);
        g_thread_join(files->listener);
    }
    close(files->events);
    close(files->stop);
    g_hash_table_unref(files->watched);
    g_hash_table_unref(files->open);
    g_mutex_clear(&files->lock);
    g_free(files);
}

// Watches the file's folder or, if that is missing, the nearest one above it that exists.
static void add_name(watcher *files, const char *path)
{
    g_autofree char *rest = g_strdup(path);
    for (int number = -1; number < 0 && strcmp(rest, "/") != 0 && strcmp(rest, ".") != 0;) {
        g_autofree char *name = g_path_get_basename(rest);
        g_autofree char *whole = rest;
        rest = g_path_get_dirname(whole);
        g_mutex_lock(&files->lock);
        number = inotify_add_watch(files->events, rest, EVENTS);
        g_hash_table_add(files->watched, key_of(number, name));
        g_mutex_unlock(&files->lock);
    }
}

void watcher_add(void *files, const char *path)
{
    if (!files) {
        return;
    }
    add_name(files, path);
    char *linked = g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    if (linked) {
        add_name(files, linked);
    }
    free(linked);
}

double watcher_seconds_left(watcher *files)
{
    if (!files) {
        return INFINITY;
    }
    g_mutex_lock(&files->lock);
    double changed_at = g_hash_table_size(files->open) > 0 ? INFINITY : files->changed_at;
    g_mutex_unlock(&files->lock);
    return changed_at + SETTLING_SECONDS - seconds_now();
}
