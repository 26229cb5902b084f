// A terrain's images on the GPU: its tiles, its drape, and its splat map with the layers.
#ifndef RENDER_TERRAIN_TEXTURES_H
#define RENDER_TERRAIN_TEXTURES_H

#include "render/gl.h"
#include "source/source.h"

typedef struct terrain_textures {
    GLuint tiles, drape, splat, layers; // all but the first may be 0
    uint16_t *layer_of_tile;            // in `tiles`, or TILE_HOLE if the terrain does not use it
} terrain_textures;

// The textures are to be freed even if this fails.
bool terrain_textures_create(terrain_textures *made, const clv_source *source,
                             const terrain *ground, clv_error *error);
void terrain_textures_free(terrain_textures *made);

// Binds them, and tells the program, which is in use, where they lie on the ground.
void terrain_textures_bind(const terrain_textures *made, const terrain *ground, GLuint program);

#endif
