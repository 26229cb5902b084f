// Drawing a world: each piece in view, back to front, by a renderer that is made when it comes into
// view and destroyed when the world unloads it.
#ifndef RENDER_WORLD_VIEW_H
#define RENDER_WORLD_VIEW_H

#include "render/renderer.h"

struct world;

typedef enum world_pace {
    // Every piece in view is drawn, however often the budget has to be turned over.
    PACE_COMPLETE,
    // For a window. The nearest pieces that fit the budget are drawn, and each frame loads few.
    PACE_LIVE,
} world_pace;

// Has `host`, which may be NULL, draw the world after its own scene, and returns it. Without a
// world, it only returns it. The world must outlive the renderer, and can have one at a time.
renderer *renderer_with_world(renderer *host, struct world *whole, world_pace pace);

#endif
