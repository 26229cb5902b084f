// Draco has only a C++ interface. This one call into it is built as a module, which is loaded for
// the files that need it.
#ifndef FORMATS_GLTF_DRACO_MODULE_H
#define FORMATS_GLTF_DRACO_MODULE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

// Comes before an array's elements, which are packed.
typedef struct draco_array {
    uint32_t count, width;
    uint32_t component_type; // as glTF numbers it
} draco_array;

// Decodes a mesh, and writes its triangles' indices and then the attribute with each of the ids.
// It is false, having written less, if the mesh is damaged or lacks one.
bool draco_write_mesh(const uint8_t *bytes, size_t size, const uint32_t *ids, size_t id_count,
                      FILE *out);

#ifdef __cplusplus
}
#endif

#endif
