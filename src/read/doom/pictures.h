// Doom's pictures as images in the scene: flats, patches, and the textures composed of patches.
#ifndef READ_DOOM_PICTURES_H
#define READ_DOOM_PICTURES_H

#include "read/doom/lumps.h"

// An entry of TEXTURE1 or TEXTURE2, with the PNAMES that it refers to.
typedef struct composite {
    char name[LUMP_NAME_LENGTH + 1];
    byte_span record, patch_names;
} composite;

typedef struct picture {
    uint32_t image; // NO_INDEX if there is none, or it is damaged
    int width, height;
    int left, top;  // a sprite's origin, from its top left corner
    bool is_graded; // some alpha is neither 0 nor 255
} picture;

typedef struct gallery {
    reader *in;
    lump_stack lumps;
    uint8_t palette[256][4];
    ARRAY(composite) composites; // in the order of their definitions
    GHashTable *composite_of_name;
    GHashTable *made; // by lump or composite
    size_t pixel_count;
} gallery;

// All are false only when out of memory or past a limit. The gallery is to be closed either way.
bool gallery_open(gallery *art, reader *in, GBytes *wad);
void gallery_close(gallery *art);

// Where a name is not found as its own kind, the other kind is tried, as the ports do.
bool gallery_texture(gallery *art, const char *name, bool is_flat, picture *found);
bool gallery_lump(gallery *art, const lump *source, picture *found);

#endif
