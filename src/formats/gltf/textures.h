// A glTF material's uses of textures: the image, its sampler, and its texture coordinates.
#ifndef FORMATS_GLTF_TEXTURES_H
#define FORMATS_GLTF_TEXTURES_H

#include "formats/common/textures.h"
#include "formats/gltf/file.h"

typedef struct gltf_mapping {
    bool is_used;
    uint32_t set;        // n, in TEXCOORD_n
    transform transform; // of (u, v, 0)
} gltf_mapping;

typedef struct gltf_texture {
    texture loaded;
    clv_wrap wrap[2];
    bool nearest;
    gltf_mapping mapping;
} gltf_texture;

// Loads what the object's member, such as "baseColorTexture", refers to. If the object lacks the
// member, the result has no image and its mapping is not used.
bool gltf_load_texture(gltf_file *file, const field *object, const char *key, gltf_texture *result);

// Finds each image that is a file, whether it is drawn or not, so that all are known as inputs.
void gltf_find_image_files(gltf_file *file);

#endif
