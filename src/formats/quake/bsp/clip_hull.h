// Recovering the clip brushes of a Quake or Half-Life level, which only its clip hulls hold.
#ifndef FORMATS_QUAKE_BSP_CLIP_HULL_H
#define FORMATS_QUAKE_BSP_CLIP_HULL_H

#include "formats/quake/bsp/leaves.h"
#include "source/source.h"

// Adds clip brushes, so that the player's box stops where the hull stops it. `world` is the tree of
// the world's faces.
bool bsp_add_clip_brushes(const bsp_tree *world, clv_source *source);

#endif
