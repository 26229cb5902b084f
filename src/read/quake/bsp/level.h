// What the parts of the reader of compiled levels share.
#ifndef READ_QUAKE_BSP_LEVEL_H
#define READ_QUAKE_BSP_LEVEL_H

#include "read/quake/bsp/file.h"
#include "read/quake/bsp/lightmaps.h"
#include "read/quake/images.h"
#include "read/quake/source.h"

// A model that is drawn: the world, or an entity such as a door.
typedef struct placed_model {
    bsp_model model;
    clv_vec3 origin;
    material look;    // what its entity says about all its surfaces
    uint32_t look_id; // equal for equal looks
    const char *class_name;
    const entity *thing; // or NULL for the world
} placed_model;

typedef struct bsp_level {
    reader *in;
    bsp_file file;
    map_source source; // the entities
    entity world;
    ARRAY(placed_model) models;
    image_store store;
    lightmap_set lightmaps;
    GHashTable *materials; // see below
} bsp_level;

// The scene's material for a texture on a model, in one of a reader's variants, or NO_INDEX.
uint32_t level_material(const bsp_level *level, const placed_model *owner, uint32_t number,
                        unsigned variant);

// Adds that material, as a sheet that shows only the sides that the game shows.
bool level_add_material(bsp_level *level, const placed_model *owner, uint32_t number,
                        unsigned variant, material look, uint32_t *index);

// False, with the error set, if the file has proved damaged or the scene has grown too large.
bool level_may_go_on(const bsp_level *level);

// The level's own name without its extension, such as "e1m1". Free it with g_free.
char *level_name(const bsp_level *level);

// The file's model that the entity names, or NO_INDEX.
uint32_t level_model_number(const bsp_level *level, const entity *thing);

// Once the faces are added.
bool level_add_machinery(bsp_level *level);

// The faces of all placed models: of Quake, Half-Life and Quake II; and of Quake III.
bool level_add_faces(bsp_level *level);
bool level_add_surfaces(bsp_level *level);

#endif
