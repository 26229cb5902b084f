// KHR_draco_mesh_compression.
#ifndef FORMATS_GLTF_DRACO_H
#define FORMATS_GLTF_DRACO_H

#include "formats/gltf/accessor.h"

// Decodes every compressed primitive in these meshes, and keeps its arrays in the file.
bool gltf_decode_draco(gltf_file *file, const index_array *meshes);

// Points the accessor at what was decoded for one of the primitive's attributes, or with no name
// for its indices. It is false, and changes nothing, if Draco gave no such array.
bool gltf_take_from_draco(const gltf_file *file, const field *primitive, const char *name,
                          gltf_accessor *accessor);

#endif
