// The materials of a Doom map, each made once.
#ifndef READ_DOOM_LOOKS_H
#define READ_DOOM_LOOKS_H

#include "base/index_table.h"
#include "read/doom/map.h"
#include "read/doom/pictures.h"

#define TICS_PER_SECOND 35.0F

typedef enum look_use {
    ON_WALL,
    ON_SHEET,
    ON_FLOOR,
    ON_CEILING,
} look_use;

typedef struct look_request {
    const char *name; // one of the map's own, so that equal names are the same pointer
    look_use use;
    bool is_additive, repeats;
    float opacity;
    float scroll[2]; // in texels a second
} look_request;

typedef struct look {
    look_request request;
    uint32_t material;
    int width, height;
} look;

typedef struct look_set {
    gallery art;
    ARRAY(look) made;
    index_table known;
    GPtrArray *cycles; // the animations
} look_set;

// The set is to be closed even if this fails.
bool looks_open(look_set *set, reader *in, GBytes *wad);
void looks_close(look_set *set);

// A texture that is missing gets the placeholder, and is listed in the scene.
bool looks_find(look_set *set, look_request request, look *found);

// One warning for all that were missing.
void looks_warn(const look_set *set);

// A material for Doom's light and square texels.
material doom_material(const char *name, uint32_t image_index);

// The steps from a map to the scene's plan, in order.
bool map_make_plan(const doom_map *map, look_set *looks);
bool map_add_things(const doom_map *map, gallery *art);

#endif
