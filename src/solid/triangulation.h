// The constrained triangulation of one tile, whose edges follow its contacts.
#ifndef SOLID_TRIANGULATION_H
#define SOLID_TRIANGULATION_H

#include "solid/arrangement.h"

// Each three in a row run counter-clockwise round a triangle.
typedef struct half_edge {
    uint32_t from;    // a site
    uint32_t twin;    // or NO_INDEX on the tile's border
    uint32_t contact; // that runs along it, or NO_INDEX
    uint32_t corner;  // on the border, the tile's corner whose edge it is part of
} half_edge;

// Reused from tile to tile.
typedef struct triangulation {
    arrangement *work;
    const tile *own;
    ARRAY(half_edge) edges;
    index_array leaving; // for each site of this tile, an edge that leaves it
    index_array pending;
    uint64_t random;
} triangulation;

static inline uint32_t edge_after(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t edge_before(uint32_t edge)
{
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

// Replaces the edges. False when out of memory or past the limits.
bool triangulate_tile(triangulation *mesh, const tile *own);

#endif
