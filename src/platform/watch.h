// Noticing that files have been saved, whether in place or by renaming another over them.
#ifndef PLATFORM_WATCH_H
#define PLATFORM_WATCH_H

typedef struct watcher watcher;

// The watcher calls `wake`, from its own thread, when a file changes. Returns NULL if the system
// has no more watchers to give; the other functions take NULL as one that never sees anything.
watcher *watcher_create(void (*wake)(void));

// What the user can do when watcher_create fails.
#define WATCHER_REMEDY "raise fs.inotify.max_user_instances"

void watcher_destroy(watcher *files);

// Watches one more file, and may be called from any thread. Neither the file nor its folder need
// exist yet.
void watcher_add(void *files, const char *path);

// The seconds until a change has settled, at most 0 once it has, and infinite while there is none
// or a file is still being written.
double watcher_seconds_left(watcher *files);

#endif
