// glTF's materials, as far as Cleave draws them.
#ifndef FORMATS_GLTF_MATERIALS_H
#define FORMATS_GLTF_MATERIALS_H

#include "formats/gltf/textures.h"

typedef enum gltf_alpha_mode {
    GLTF_OPAQUE,
    GLTF_MASK,
    GLTF_BLEND,
} gltf_alpha_mode;

typedef struct gltf_material {
    uint32_t index; // in the source, or 0 until it is made
    gltf_alpha_mode alpha_mode;
    gltf_mapping uv, lightmap_uv;
} gltf_material;

typedef struct gltf_materials {
    gltf_file *file;
    gltf_material *made; // by the file's index, and last the default material
    GHashTable *glows;   // those made so far; see glow.h
} gltf_materials;

gltf_materials gltf_materials_start(gltf_file *file);
void gltf_materials_free(gltf_materials *materials);

// Adds the primitive's material to the source on first use. NULL on an error.
const gltf_material *gltf_material_of(gltf_materials *materials, const field *primitive);

#endif
