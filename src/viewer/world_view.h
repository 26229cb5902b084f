// Streaming a world. The placements in view are drawn back to front. Each chunk has a renderer,
// which is made when it comes into view and destroyed when the world unloads it.
#ifndef VIEWER_WORLD_VIEW_H
#define VIEWER_WORLD_VIEW_H

#include "render/renderer.h"

struct world;

typedef enum streaming_mode {
    // Every placement in view is drawn, even if chunks must be unloaded within the frame.
    STREAM_COMPLETE,
    // For a window. The nearest placements that fit the budget are drawn, and each frame loads few.
    STREAM_LIVE,
} streaming_mode;

// Has `host`, which may be NULL, draw the world after its own scene, and returns it. Without a
// world, it only returns it. The world must outlive the renderer, and can have one at a time.
renderer *renderer_with_world(renderer *host, struct world *whole, streaming_mode streaming);

#endif
