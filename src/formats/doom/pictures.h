// Doom's pictures as images in the source: flats, patches, and the textures composed of patches.
#ifndef FORMATS_DOOM_PICTURES_H
#define FORMATS_DOOM_PICTURES_H

#include "formats/doom/definitions.h"
#include "formats/doom/map.h"

// An entry of TEXTURE1 or TEXTURE2, with the PNAMES that it refers to.
typedef struct composite {
    char name[LUMP_NAME_LENGTH + 1];
    byte_span record, patch_names;
    unsigned rank;
} composite;

typedef struct picture_cache {
    reader *in;
    doom_map *map;
    lump_stack lumps;
    uint8_t palette[256][4];
    ARRAY(composite) composites; // in the order of their definitions
    GHashTable *composite_of_name;
    definition_set definitions;
    GHashTable *made; // by lump, composite or definition
    size_t pixel_count;
} picture_cache;

// Each of these fails only when out of memory or past a limit. Close the cache even if opening it
// fails.
bool picture_cache_open(picture_cache *pictures, reader *in, GBytes *wad, doom_map *map);
void picture_cache_close(picture_cache *pictures);

// Where a name is not found as its own kind, the other kind is tried, as the ports do.
bool picture_cache_texture(picture_cache *pictures, const char *name, bool is_flat, picture *found);
bool picture_cache_has_texture(const picture_cache *pictures, const char *name);

// Of a texture that is composed of patches, or else 0.
int picture_cache_texture_height(const picture_cache *pictures, const char *name);

// A definition of the same name takes the lump's place. The lump may be NULL.
bool picture_cache_sprite(picture_cache *pictures, const lump *entry, picture *found);

#endif
