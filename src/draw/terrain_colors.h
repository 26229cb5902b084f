// A terrain's colours without its shader, for what has only vertex colours to carry them.
#ifndef DRAW_TERRAIN_COLORS_H
#define DRAW_TERRAIN_COLORS_H

#include "source/terrain_tiles.h"

// The mean colour of each of the terrain's atlas tiles, and then of each splat layer. It is on the
// source's heap, or NULL when out of memory.
clv_vec3 *terrain_atlas_means(const clv_source *source, const terrain *ground);

// The atlas tile's top left pixel.
const uint8_t *terrain_atlas_pixels(const clv_source *source, const terrain *ground,
                                    uint32_t atlas_tile);

// Bilinear, with each channel from 0 to 1. The edges repeat or, unless `wraps`, go on.
void terrain_sample_image(const image *picture, double u, double v, bool wraps, double color[4]);

// Lays the splat layers and the drape over the colour of the tiles. The result stands for a square
// of `span` tiles round the point.
clv_vec3 terrain_dressed(const clv_source *source, const terrain *ground, const clv_vec3 *means,
                         clv_vec3 color, grid_point at, double span);

// A pixel is texture x primary + secondary.
typedef struct terrain_colors {
    double primary, secondary;
} terrain_colors;

terrain_colors terrain_lights_at(const terrain *ground, uint32_t row, uint32_t column,
                                 uint32_t step);
clv_vec3 lit_by(clv_vec3 color, terrain_colors light);

// The colour which, times an atlas tile of this mean colour, gives the tile's lit mean colour.
clv_vec3 terrain_tint(clv_vec3 mean, terrain_colors light);

// The atlas tile to the south-east of a node, or the nearest for a node on the edge.
static inline uint16_t terrain_tile_at_node(const terrain *ground, uint32_t row, uint32_t column,
                                            uint32_t step)
{
    return terrain_tile(ground, row - (row == ground->rows), column - (column == ground->columns),
                        step);
}

#endif
