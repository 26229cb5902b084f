// Making one material of a Quake III shader, which may draw a surface many times over.
#ifndef READ_QUAKE_SHADER_LOOK_H
#define READ_QUAKE_SHADER_LOOK_H

#include "read/quake/images.h"
#include "read/quake/shader_script.h"

typedef struct shader_look {
    material look; // without its light
    map_image picture;
    float uv_scale[2];
    clv_vec3 shift;
    float sprite_margin; // the share of a sprite's width that its shrunken image leaves clear
    bool is_sprite, is_hidden, is_decal, is_inside_out;
    bool takes_lightmap, has_vertex_color, has_vertex_alpha;
} shader_look;

typedef struct shader_looks {
    image_store *store;
    shader_scripts scripts;
    GHashTable *known; // name to shader_look
} shader_looks;

void shader_looks_open(shader_looks *looks, image_store *store);
void shader_looks_close(shader_looks *looks);

// A name that no script has is an image's. The result lives as long as `looks`. NULL if it fails.
const shader_look *shader_looks_find(shader_looks *looks, const char *name);

material shader_look_of_missing_sky(const char *name);

#endif
