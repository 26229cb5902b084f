// What the GPU holds of a terrain: its atlas, and a page for each patch in use.
//
// A page holds a patch's heights, and a texture of its light and tile numbers. Pages are streamed:
// they are made when first seen and dropped when many are out of sight, so neither memory nor
// texture size grows with the terrain.
#ifndef RENDER_TERRAIN_PAGES_H
#define RENDER_TERRAIN_PAGES_H

#include "render/gl.h"
#include "view/terrain_lod.h"

typedef struct terrain_page {
    terrain_block block;
    GLuint texture;         // see terrain.frag
    uint32_t step;          // tiles to a texel
    uint32_t rows, columns; // of tiles, or of the squares that stand for them
    bool is_in_use;
    float heights[PATCH_NODES];
} terrain_page;

typedef struct terrain_pages {
    const terrain *ground;
    GLuint atlas_tiles;
    uint16_t *layer_of_tile;
    terrain_page **by_block[TERRAIN_LEVELS];
    ARRAY(terrain_page *) held;
    float *texels; // room to fill one page
} terrain_pages;

// The pages are to be freed even if this fails.
bool terrain_pages_create(terrain_pages *pages, const clv_source *source, const terrain *ground,
                          clv_error *error);
void terrain_pages_free(terrain_pages *pages);

size_t terrain_pages_bytes(const terrain_pages *pages);

// Call before a frame. It may drop the pages that the last frame did not ask for.
void terrain_pages_trim(terrain_pages *pages);

// NULL when out of memory.
const terrain_page *terrain_page_of(terrain_pages *pages, const terrain_patch *patch);

#endif
