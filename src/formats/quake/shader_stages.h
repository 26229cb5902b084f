// Turns a Quake III shader's stages into a material's.
#ifndef FORMATS_QUAKE_SHADER_STAGES_H
#define FORMATS_QUAKE_SHADER_STAGES_H

#include "formats/quake/converted_shader.h"

// Where a surface's light comes from.
typedef enum surface_light {
    SURFACE_UNLIT,
    SURFACE_SHADED, // by the renderer, as the level has no light of its own
    SURFACE_LIGHTMAPPED,
    SURFACE_LIT_AT_VERTICES,
} surface_light;

// Gives `made` the script's stages, unless its one texture shows them all already.
bool shader_stages_load(image_store *store, const shader *script, shader_material *made);

// Adds them to the source, for a copy of `shown`'s material that is yet to be added.
bool shader_stages_add(const shader_material *shown, surface_light light, reader *in,
                       clv_material *material);

#endif
