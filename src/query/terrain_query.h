// Questions to a terrain, answered at full detail over its quadtree.
#ifndef QUERY_TERRAIN_QUERY_H
#define QUERY_TERRAIN_QUERY_H

#include "scene/terrain.h"

// The surface's z above or below the point. NaN off the terrain and over a hole.
double terrain_surface_at(const terrain *ground, clv_vec3 point);

// All that lies below the surface is solid.
static inline bool terrain_contains(const terrain *ground, clv_vec3 point)
{
    return point.z < terrain_surface_at(ground, point);
}

// A distance within which no tile lies, and usually near the largest such.
double terrain_clearance(const terrain *ground, clv_vec3 point);

#endif
