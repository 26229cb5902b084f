// An OBJ file as it is written. parse.c fills it in, and build.c turns it into a source.
#ifndef FORMATS_OBJ_OBJ_H
#define FORMATS_OBJ_OBJ_H

#include "formats/obj/mtl.h"

typedef struct obj_color {
    float rgba[4]; // negative where the file gives none
} obj_color;

// Indices from 0. Those of the texture coordinate and the normal may be out of range.
typedef struct obj_corner {
    uint32_t position, uv, normal;
} obj_corner;

// Its corners follow those of the face before.
typedef struct obj_face {
    uint32_t corner_count, line;
    uint32_t material;  // into the material names
    uint32_t smoothing; // the group, or 0
} obj_face;

// From an `o` or a `g` statement up to the next.
typedef struct obj_group {
    char *name;
    uint32_t line, first_face;
} obj_group;

typedef struct obj_file {
    point_array positions, uvs, normals;
    ARRAY(obj_color) colors; // one for each position, up to the last that has a colour
    ARRAY(obj_corner) corners;
    ARRAY(obj_face) faces;
    ARRAY(obj_group) groups;
    GPtrArray *material_names;
    mtl_library library;
} obj_file;

bool obj_build(reader *in, const obj_file *file);

#endif
