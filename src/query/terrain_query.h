// Questions to a terrain, answered at full detail over its quadtree.
#ifndef QUERY_TERRAIN_QUERY_H
#define QUERY_TERRAIN_QUERY_H

#include "geometry/contact.h"
#include "scene/terrain.h"

// The surface's z above or below the point. NaN off the terrain and over a hole.
double terrain_surface_at(const terrain *ground, clv_vec3 point);

// All that lies on or below the surface is solid.
static inline bool terrain_contains(const terrain *ground, clv_vec3 point)
{
    return point.z <= terrain_surface_at(ground, point);
}

// Each of these replaces `first` if it finds an earlier contact, and then returns the triangle's
// number: two to a tile, row by row. Otherwise it returns NO_INDEX. The rules are those of
// contact.h.
uint32_t terrain_trace(const terrain *ground, clv_vec3 start, clv_vec3 end, double tolerance,
                       contact *first);

// A box that starts below the surface has a contact at a fraction of -1, with no triangle.
uint32_t terrain_sweep(const terrain *ground, const moving_box *box, double tolerance,
                       contact *first);

// A distance within which no tile lies, and usually near the largest such.
double terrain_clearance(const terrain *ground, clv_vec3 point);

#endif
