// The hook by which more renderers, its guests, draw into a host's picture. A streamed world has a
// guest for each chunk that is loaded.
#ifndef RENDER_GUESTS_H
#define RENDER_GUESTS_H

#include "view/frame.h"

// The host calls `draw` after each of its own frames, and `destroy` when it is destroyed.
typedef struct renderer_guests {
    bool (*draw)(void *context, const frame_settings *settings, const clv_view *view,
                 frame_stats *stats, clv_error *error);
    void (*destroy)(void *context);
    void *context;
    bool are_animated;
} renderer_guests;

#endif
