// Accessors: typed arrays in a glTF's buffers.
#ifndef FORMATS_GLTF_ACCESSOR_H
#define FORMATS_GLTF_ACCESSOR_H

#include "formats/gltf/file.h"

#define GLTF_MOST_WIDTH 16 // of a MAT4

// All of its elements have been checked to lie within bytes that last as long as the file.
typedef struct gltf_accessor {
    const uint8_t *start; // NULL if there is none
    size_t count, stride;
    uint32_t width; // components in an element
    uint32_t component_type;
    bool is_normalized;
} gltf_accessor;

size_t gltf_component_size(uint32_t component_type);

// Opens the accessor whose index is the object's member, if it has that member. Fails unless its
// width is in the range.
bool gltf_open_accessor(gltf_file *file, const field *object, const char *key, uint32_t least_width,
                        uint32_t most_width, gltf_accessor *opened);

// Sets as many values as the accessor is wide, which is none if there is no accessor.
void gltf_read_element(const gltf_accessor *from, size_t index, double *values);

#endif
