// The tiles of a terrain that brings none: an atlas of our own, and the rule that chooses from it.
//
// Atlas tiles 0 to 4 are water, sand, grass, rock and snow. The rest mix them, by altitude, by
// steepness and by how far the ground faces west, which the default light cannot show. All have the
// same grain, at different strengths.
#ifndef SOURCE_TERRAIN_TILES_H
#define SOURCE_TERRAIN_TILES_H

#include "source/source.h"

enum {
    GRAINIEST_TILE = 3
};

// Adds the atlas to the source's images, and gives it to the terrain.
bool terrain_paint_atlas(clv_source *source, terrain *ground, clv_error *error);

// The atlas tile, or TILE_HOLE, that stands for `step` tiles a side from this one.
uint16_t terrain_tile(const terrain *ground, uint32_t row, uint32_t column, uint32_t step);

static inline uint32_t terrain_atlas_count(const clv_source *source, const terrain *ground)
{
    const image *picture = &source->images.items[ground->atlas];
    return (uint32_t)(picture->width / ground->tile_pixels) *
           (uint32_t)(picture->height / ground->tile_pixels);
}

#endif
