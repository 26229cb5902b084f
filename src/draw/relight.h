// Keeping the lightmaps of lit patches up to date as the lights move.
#ifndef DRAW_RELIGHT_H
#define DRAW_RELIGHT_H

#include "source/lighting.h"

typedef struct relighter {
    const clv_source *source;
    bool *is_dark; // for each lit patch: its lightmap holds only the ambient light
    double time;   // that the lightmaps show
} relighter;

// `is_dark` is NULL when out of memory.
static inline relighter relighter_of(const clv_source *source)
{
    return (relighter){source, HEAP_NEW(source->heap, bool, source->lit_patches.count), NAN};
}

static inline void relighter_free(relighter *lights)
{
    heap_free(lights->source ? lights->source->heap : NULL, lights->is_dark);
}

// Calls `repaint` for each patch that a light reaches now, or reached before.
static inline void relight(relighter *lights, double time,
                           void (*repaint)(void *context, const lit_patch *face, double time),
                           void *context)
{
    for (size_t i = 0; time != lights->time && i < lights->source->lit_patches.count; i++) {
        const lit_patch *face = &lights->source->lit_patches.items[i];
        bool is_dark = !lit_patch_is_reached(lights->source, face, time);
        if (!is_dark || !lights->is_dark[i]) {
            repaint(context, face, time);
        }
        lights->is_dark[i] = is_dark;
    }
    lights->time = time;
}

#endif
