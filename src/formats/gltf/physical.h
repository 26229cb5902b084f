// The factors and the maps of glTF's metallic-roughness shading.
#ifndef FORMATS_GLTF_PHYSICAL_H
#define FORMATS_GLTF_PHYSICAL_H

#include "formats/gltf/textures.h"

// Makes the material physical, once it has its colour. The maps may take the pairs of coordinates
// in `held`, the vertices' uv and lightmap_uv, that are still free.
bool gltf_read_physical(gltf_file *file, const field *listed, clv_material *material,
                        gltf_mapping *held[2]);

// The amount of light that the material gives off, before its emissive texture.
bool gltf_read_emissive_factor(const field *listed, double factor[3]);

#endif
