// A private X server, and one Cleave window on it at a time. Tests are skipped without the tools.
#ifndef VIEWER_DESKTOP_H
#define VIEWER_DESKTOP_H

#include "support/check.h"
#include "support/files.h"
#include "support/program.h"

#include <glib.h>

// Its teardown ends a window that a failed test left open.
#define window_test(name) cmocka_unit_test_teardown(name, end_window)
int end_window(void **state);

// Polls, for long enough that only a fault and no busy machine runs out of time.
#define wait_until(condition)                                                                      \
    for (gint64 end = g_get_monotonic_time() + 60L * G_USEC_PER_SEC; !(condition);                 \
         g_usleep(20000))                                                                          \
    require(g_get_monotonic_time() < end, "never happened: %s", #condition)

// Starts the server unless it runs. The functions that need it call this themselves.
void need_desktop(void);

// These hold for windows that are opened later, until the test ends.
void set_layout(const char *layout);
void set_dots_per_inch(int dots);

// Opens the file with the options, which are parted by spaces, and waits for the window; the second
// also waits until the level is loaded.
void start_window(const char *file, const char *options);
void open_window(const char *file, const char *options);

// All that has gone to stderr so far.
const char *window_messages(void);
void await_message(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Presses F2, and returns the line that it prints.
const char *printed_options(void);

// The same for the point that follows an option, such as "--eye ".
clv_vec3 printed_point(const char *option);

// Presses Esc, requires exit status 0, and returns all that went to stderr.
const char *close_window(void);

// Runs xdotool. A number above 9 as a key is a position: see /usr/share/X11/xkb/keycodes/evdev.
void xdotool(const char *format, ...) G_GNUC_PRINTF(1, 2);
void resize_window(int width, int height);

// Does what a file manager would.
void drop_file(const char *path);

// Does what a window manager would.
void set_minimised(bool minimised);

bool title_has(const char *part);

// Whether the window goes half a second without using the processor.
bool is_asleep(void);

// What the screen shows in the window, panels included.
png_picture window_contents(void);

// Presses F12 and loads the file, which also shows that every earlier event has been handled.
png_picture screenshot(void);
png_picture screenshot_after(const char *keys);

// What `cleave render` makes of the open file, with the window's options and these.
png_picture rendered(const char *options);

#endif
