// Index lists for whole patches, which stay on the GPU.
//
// A patch's triangles and their order depend only on its size, its coarser neighbours, its holes
// and where the viewer is. So most patches share a few lists, and each is uploaded once.
#ifndef RENDER_TERRAIN_PATTERNS_H
#define RENDER_TERRAIN_PATTERNS_H

#include "motion/poses.h"
#include "render/terrain_pages.h"

#include <glib.h>

// A zeroed one is empty.
typedef struct terrain_patterns {
    resident_buffer buffer;
    uint32_t index_count;
    GHashTable *known;
} terrain_patterns;

void terrain_patterns_free(terrain_patterns *patterns);

// Call before a frame. It forgets them all once there are many.
void terrain_patterns_trim(terrain_patterns *patterns);

// The list has 16-bit indices to the page's nodes. It is exactly back to front or, for a depth
// buffer, roughly front to back.
bool terrain_pattern_of(terrain_patterns *patterns, const terrain *ground,
                        const terrain_patch *patch, const terrain_page *page, const clv_view *view,
                        bool is_back_to_front, index_range *found, clv_error *error);

#endif
