// The images of a map's textures, each decoded when it is first asked for.
#ifndef READ_QUAKE_IMAGES_H
#define READ_QUAKE_IMAGES_H

#include "read/quake/wad.h"

typedef struct map_image {
    uint32_t image;    // into the scene's images, or NO_INDEX for a sky that is missing
    int width, height; // of one repeat, in texels; 0 until it is loaded
    bool has_holes, is_missing;
} map_image;

typedef struct image_store {
    reader *in;
    wad_set wads;
    uint8_t palette[PALETTE_BYTES];
    bool has_palette;
    size_t pixel_count;
} image_store;

// `wad_names` is as for wad_set_open. Close the store even if this fails.
bool image_store_open(image_store *store, reader *in, const char *wad_names);

// A texture that is missing or damaged is listed as missing, and gets a placeholder.
bool image_store_load(image_store *store, const char *name, miptex_use use, map_image *loaded);

// Gives one warning for all the textures that were missing.
void image_store_close(image_store *store);

#endif
