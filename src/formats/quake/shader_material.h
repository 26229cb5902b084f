// A Quake III shader as a material: its stages, and one texture that stands for them in exports.
#ifndef FORMATS_QUAKE_SHADER_MATERIAL_H
#define FORMATS_QUAKE_SHADER_MATERIAL_H

#include "formats/quake/converted_shader.h"

// What a shader may ask for that its material does not give.
typedef enum shader_effect {
    EFFECT_OF_PORTAL,
    EFFECT_OF_DEFORMATION,
    SHADER_EFFECTS,
} shader_effect;

typedef struct shader_materials {
    image_store *store;
    shader_scripts scripts;
    GHashTable *known;    // name to shader_material
    bool has_fine_meshes; // the game's compiler has divided the surfaces that sway
    const char *first_to_lose[SHADER_EFFECTS]; // the name of a shader that asked for each, or NULL
} shader_materials;

void shader_materials_open(shader_materials *materials, image_store *store);

// Gives one warning for all the effects that were left out.
void shader_materials_close(shader_materials *materials);

// A name that no script defines is taken as an image's. The result lives as long as `materials`,
// and is NULL on failure.
const shader_material *shader_materials_find(shader_materials *materials, const char *name);

clv_material shader_material_of_missing_sky(const char *name);

#endif
