// What a Quake III shader comes to, before a surface gives it its light.
#ifndef FORMATS_QUAKE_CONVERTED_SHADER_H
#define FORMATS_QUAKE_CONVERTED_SHADER_H

#include "formats/quake/images.h"
#include "formats/quake/shader_script.h"

typedef struct shader_material {
    clv_material material;           // without its light
    clv_stage stages[SHADER_STAGES]; // none if the texture is all that there is
    size_t stage_count;
    fog_volume fog; // without its bounds, and with no density if it is not a fog
    map_image picture;
    float uv_scale[2];
    clv_vec3 shift;
    float billboard_margin; // the share of a billboard's width that its shrunken image leaves clear
    bool is_billboard, is_hidden, is_decal, is_inside_out;
    bool takes_lightmap, has_vertex_color, has_vertex_alpha;
} shader_material;

#endif
