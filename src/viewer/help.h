// Fitting the list of keys into a window: smaller, in columns, and at last on several pages.
#ifndef VIEWER_HELP_H
#define VIEWER_HELP_H

#include "viewer/text.h"

typedef struct help_layout {
    char *text; // of the page asked for; free it with g_free
    int line_height, page_count;
} help_layout;

// Each line of `help` is keys, two spaces or more, and what they do. An empty line starts a group,
// whose first line is its heading. Pages count from 0, and one past the last means the last. The
// room is in pixels.
help_layout help_lay_out(const typeface *font, const char *help, int line_height, int width,
                         int height, int page);

#endif
