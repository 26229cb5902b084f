// Packing a level's lightmaps into one image.
#ifndef SOURCE_LIGHTMAPS_H
#define SOURCE_LIGHTMAPS_H

#include "source/source.h"

// The games' light reaches twice a texture's own brightness.
#define LIGHTMAP_GAIN 2.0F

// The name of the image that the baker adds.
#define BAKED_LIGHT "<baked light>"

// The images that came with the source, which are the same before and after baking.
static inline size_t source_texture_count(const clv_source *source)
{
    size_t count = source->images.count;
    return count - (count > 0 && strcmp(source->images.items[count - 1].name, BAKED_LIGHT) == 0);
}

// Stands in a material for the image that is yet to be made.
#define LIGHTMAP_TO_COME 0U

typedef struct lightmap {
    layered_light light; // its corner is set when it is packed
    bool has_back;       // a second place, `back_rows` below its own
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
    uint32_t back_rows;
} lightmap_set;

// Appends a black one, and returns the RGB pixels of its layers, which last until the next call.
// NULL if it fails.
uint8_t *lightmaps_add(lightmap_set *set, int width, int height, uint32_t layer_count,
                       clv_error *error);

// Gives each its place, and the picture its size and black pixels. False when out of memory.
bool lightmaps_arrange(lightmap_set *set, image *picture);

// Says that the source's vertices from `first` on have coordinates, from 0 to 1, in that lightmap.
bool lightmaps_use(lightmap_set *set, uint32_t index, const clv_source *source, size_t first,
                   clv_error *error);

// Packs the lightmaps into one atlas, moves those coordinates into it, and gives it to every
// material that has LIGHTMAP_TO_COME.
bool lightmaps_pack(lightmap_set *set, clv_source *source, clv_error *error);
void lightmaps_free(lightmap_set *set);

#endif
