// A private X server.
#ifndef SUPPORT_DISPLAY_H
#define SUPPORT_DISPLAY_H

#include <stdbool.h>

// Starts Xvfb, which ends with this program, and points DISPLAY at it. It has no GPU, so programs
// that draw without a display are kept from one too. False if it does not start.
bool start_private_display(void);

// For g_spawn's child set-up.
void die_with_parent(void *unused);

#endif
