// What the parts of the reader of compiled levels share.
#ifndef FORMATS_QUAKE_BSP_LEVEL_H
#define FORMATS_QUAKE_BSP_LEVEL_H

#include "formats/quake/bsp/file.h"
#include "formats/quake/classes.h"
#include "formats/quake/images.h"
#include "source/lightmaps.h"

// A model that is drawn: the world, or an entity such as a door.
typedef struct placed_model {
    bsp_model model;
    clv_vec3 origin;
    clv_material material; // what its entity says about all its surfaces
    uint32_t material_id;  // equal for models whose entities give equal materials
    const char *class_name;
    const map_entity *thing; // or NULL for the world
    bool is_passable;
    uint32_t first_vertex, vertex_count; // of its faces, once they have been added
} placed_model;

typedef struct bsp_level {
    reader *in;
    bsp_file file;
    map_text parsed; // the entities
    map_entity world;
    quake_play play;
    ARRAY(placed_model) models;
    image_store store;
    lightmap_set lightmaps;
    GHashTable *materials; // for level_material
} bsp_level;

// The source's material for a texture on a model, in one of a reader's variants, or NO_INDEX.
uint32_t level_material(const bsp_level *level, const placed_model *owner, uint32_t number,
                        unsigned variant);

// Adds that material. It shows only its front, as in the game.
bool level_add_material(bsp_level *level, const placed_model *owner, uint32_t number,
                        unsigned variant, clv_material material, uint32_t *index);

// False, with the error set, if the file has proved damaged or the source has grown too large.
bool level_may_go_on(const bsp_level *level);

// The level's own name without its extension, such as "e1m1". Free it with g_free.
char *level_name(const bsp_level *level);

// The file's model that the entity names, or NO_INDEX.
uint32_t level_model_number(const bsp_level *level, const map_entity *thing);

// Once the faces are added.
bool level_add_cast(bsp_level *level);

// The faces of all placed models: of Quake, Half-Life and Quake II; and of Quake III.
bool level_add_faces(bsp_level *level);
bool level_add_surfaces(bsp_level *level);

// Calls `add` for each face of each placed model, and makes each model a part of the source.
typedef bool (*face_adder)(void *context, const placed_model *owner, uint32_t face_index);
bool level_add_models(bsp_level *level, face_adder add, void *context);

#endif
