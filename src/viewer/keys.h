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

void viewer_reset_camera(viewer *view);

// The Z-buffer mode stands in for one that needs a tree while there is none.
void viewer_set_mode(viewer *view, draw_mode mode);
void viewer_settle_mode(viewer *view);

#endif
