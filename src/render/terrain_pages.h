// What the GPU holds of a terrain: its images, and a page for each patch in use.
//
// A page has a patch's vertices, and texels with its light and tile numbers, as laid out in
// shaders/terrain_page.h. All lie in one buffer texture, so one draw call reaches any of them.
// Pages are streamed: they are made when first seen and dropped when many are out of sight, so
// memory does not grow with the terrain.
#ifndef RENDER_TERRAIN_PAGES_H
#define RENDER_TERRAIN_PAGES_H

#include "draw/local_frame.h"
#include "render/terrain_buffer.h"
#include "render/terrain_textures.h"
#include "view/terrain_lod.h"

typedef struct terrain_page {
    terrain_block block;
    uint32_t number; // its place in the buffer
    uint32_t step;   // tiles to a texel
    bool has_gaps;   // holes or voids take some of the patch's triangles away
    bool is_in_use;
    float heights[PATCH_NODES];
} terrain_page;

typedef struct terrain_pages {
    const terrain *ground;
    local_frame frame;
    terrain_textures textures;
    resident_buffer buffer;
    GLuint texture;    // a view of the buffer
    size_t page_words; // from one page to the next
    terrain_page **by_block[TERRAIN_LEVELS];
    ARRAY(terrain_page *) held;
    index_array free_numbers; // of the pages that were dropped
    uint32_t *words;          // room to fill one page
} terrain_pages;

// The pages are to be freed even if this fails.
bool terrain_pages_create(terrain_pages *pages, const clv_source *source, const terrain *ground,
                          const local_frame *frame, clv_error *error);
void terrain_pages_free(terrain_pages *pages);

size_t terrain_pages_bytes(const terrain_pages *pages);

// Call before a frame. It may drop the pages that the last frame did not ask for.
void terrain_pages_trim(terrain_pages *pages);

// NULL after an error.
const terrain_page *terrain_page_of(terrain_pages *pages, const terrain_patch *patch,
                                    clv_error *error);

// The program is in use.
void terrain_pages_bind(const terrain_pages *pages, GLuint program);

#endif
