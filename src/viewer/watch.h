// Noticing that files have been saved, whether in place or by renaming another over them.
#ifndef VIEWER_WATCH_H
#define VIEWER_WATCH_H

#include <stdbool.h>

typedef struct watcher watcher;

// It wakes the window when a file changes. NULL if the system has no more watchers to give, and
// the other functions take that as one that never sees anything.
watcher *watcher_create(void);
void watcher_destroy(watcher *files);

// From any thread. Neither the file nor its folder need exist yet.
void watcher_add(void *files, const char *path);

// The seconds until a change has settled, at most 0 once it has, and infinite while there is none
// or a file is still being written.
double watcher_seconds_left(watcher *files);

#endif
