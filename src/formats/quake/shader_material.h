// Approximates a Quake III shader, which may draw a surface in many stages, by one material.
#ifndef FORMATS_QUAKE_SHADER_MATERIAL_H
#define FORMATS_QUAKE_SHADER_MATERIAL_H

#include "formats/quake/images.h"
#include "formats/quake/shader_script.h"

typedef struct shader_material {
    clv_material material; // without its light
    map_image picture;
    float uv_scale[2];
    clv_vec3 shift;
    float billboard_margin; // the share of a billboard's width that its shrunken image leaves clear
    bool is_billboard, is_hidden, is_decal, is_inside_out;
    bool takes_lightmap, has_vertex_color, has_vertex_alpha;
} shader_material;

// What a shader may ask for that one still material cannot give.
typedef enum shader_effect {
    EFFECT_OF_FOG,
    EFFECT_OF_PORTAL,
    EFFECT_OF_DEFORMATION,
    EFFECT_OF_WARPING,
    EFFECT_OF_LAYERS,
    SHADER_EFFECTS,
} shader_effect;

typedef struct shader_materials {
    image_store *store;
    shader_scripts scripts;
    GHashTable *known;                         // name to shader_material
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
