// Collision with one terrain, at full detail. Each search descends the terrain's quadtree.
#ifndef COLLIDE_TERRAIN_H
#define COLLIDE_TERRAIN_H

#include "geometry/contact.h"
#include "source/terrain.h"

// Each of these replaces `first` if it finds an earlier contact, and then returns the triangle's
// number: two to a tile, row by row. Otherwise it returns NO_INDEX. The rules are those of
// contact.h.
uint32_t terrain_trace(const terrain *ground, clv_vec3 start, clv_vec3 end, double tolerance,
                       contact *first);

// A box that starts below the surface has a contact at a fraction of -1, with no triangle.
uint32_t terrain_sweep(const terrain *ground, const moving_box *box, double tolerance,
                       contact *first);

#endif
