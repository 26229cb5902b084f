// The sky behind a terrain.
#ifndef RENDER_TERRAIN_SKY_H
#define RENDER_TERRAIN_SKY_H

#include "render/gl.h"
#include "source/source.h"
#include "view/frame.h"

typedef struct terrain_sky {
    const terrain_dress *dress; // of the first terrain that has a sky, or NULL
    GLuint program, vertex_array;
} terrain_sky;

// The sky is to be freed even if this fails.
bool terrain_sky_create(terrain_sky *sky, const clv_source *source, clv_error *error);
void terrain_sky_free(terrain_sky *sky);

// Covers the picture, if there is a sky and the view is in perspective. It changes no state but
// the vertex array.
void terrain_sky_draw(const terrain_sky *sky, const frame_settings *settings, frame_stats *stats);

#endif
