// Making a closed surface fit for a source, which drops faces that have no area and would so open
// it. Rounding a boolean's corners to doubles leaves such faces.
#ifndef SOLID_SLIVERS_H
#define SOLID_SLIVERS_H

#include "geometry/polygon.h"

typedef struct labelled_face {
    uint32_t first_point, point_count;
    uint32_t label; // the caller's, which its parts keep
} labelled_face;

// Corners that are equal to the bit are joined.
typedef struct closed_surface {
    ARRAY(labelled_face) faces;
    point_array points;
} closed_surface;

static inline closed_surface surface_empty(const clv_allocator *heap)
{
    return (closed_surface){.faces.heap = heap, .points.heap = heap};
}

static inline winding surface_winding(const closed_surface *surface, size_t index)
{
    const labelled_face *face = &surface->faces.items[index];
    return (winding){surface->points.items + face->first_point, face->point_count};
}

void surface_free(closed_surface *freed);

// These are false when out of memory.
bool surface_add(closed_surface *surface, winding shape, uint32_t label);

// Closes up what is narrower than `width`. The surface stays closed, and each of its faces is then
// flat and convex and has an area.
bool surface_close_slivers(closed_surface *surface, double width);

#endif
