// What each key does. One table both handles the keys and writes the help.
#ifndef VIEWER_KEYS_H
#define VIEWER_KEYS_H

#include "viewer/state.h"

// `key` is GLFW's, and so names a position on a US keyboard.
void keys_handle(viewer *view, int key, bool pressed);

// A key that is held down. Only those that step a slider take notice.
void keys_repeat(viewer *view, int key);

// Free it with g_free.
char *keys_help(void);

#endif
