// A frame's terrain as plain triangles, for a renderer that has no terrain shader.
//
// The light is in the vertex colours. Where a terrain has tiles of its own and is at full detail,
// each triangle shows its tile of the atlas. Elsewhere, and under a drape or a splat map, the
// vertices have the ground's mean colours.
#ifndef DRAW_TERRAIN_TRIANGLES_H
#define DRAW_TERRAIN_TRIANGLES_H

#include "draw/frame_builder.h"
#include "view/terrain_lod.h"

typedef struct terrain_triangles {
    const clv_source *source;
    clv_vec3 **means;        // of each terrain's atlas tiles
    uint32_t first_material; // which is plain; then comes one with each terrain's atlas
    patch_array patches;
} terrain_triangles;

// Adds the materials to `drawn`, which has the source's images. Free the result even if this fails.
bool terrain_triangles_create(terrain_triangles *made, const clv_source *source, clv_source *drawn,
                              clv_error *error);
void terrain_triangles_free(terrain_triangles *made);

// Appends to the builder's last frame: to its moving vertices, and to the list. False when out of
// memory.
bool terrain_triangles_add(terrain_triangles *made, frame_builder *builder, triangle_list *list);

#endif
