// Packing a level's lightmaps into one image.
#ifndef READ_QUAKE_BSP_LIGHTMAPS_H
#define READ_QUAKE_BSP_LIGHTMAPS_H

#include "scene/scene.h"

// The games' light reaches twice a texture's own brightness.
#define LIGHTMAP_GAIN 2.0F

// Stands in a material for the image that is yet to be made.
#define LIGHTMAP_TO_COME 0U

typedef struct lightmap {
    int width, height;
    size_t first_byte; // RGB
    int x, y;          // once packed
} lightmap;

typedef struct lit_vertices {
    uint32_t lightmap;
    size_t first, end;
} lit_vertices;

// A zeroed set is empty.
typedef struct lightmap_set {
    ARRAY(lightmap) maps;
    ARRAY(uint8_t) bytes;
    ARRAY(lit_vertices) users;
} lightmap_set;

// Appends a black one, and returns its RGB pixels, which last until the next call. NULL if it
// fails.
uint8_t *lightmaps_add(lightmap_set *set, int width, int height, clv_error *error);

// Says that the scene's vertices from `first` on have coordinates, from 0 to 1, in that lightmap.
bool lightmaps_use(lightmap_set *set, uint32_t index, const clv_scene *scene, size_t first,
                   clv_error *error);

// Adds the image, moves those coordinates into it, and gives it to the materials that wait for it.
bool lightmaps_pack(lightmap_set *set, clv_scene *scene, clv_error *error);
void lightmaps_free(lightmap_set *set);

#endif
