// MTL files, which hold the materials of an OBJ file.
#ifndef FORMATS_OBJ_MTL_H
#define FORMATS_OBJ_MTL_H

#include "formats/common/scanner.h"
#include "formats/common/textures.h"

#define OBJ_SYNTAX ((scanner_syntax){.comment = "#", .joins_lines = true})

// A texture coordinate becomes itself x scale + offset.
typedef struct uv_mapping {
    double scale[2], offset[2];
} uv_mapping;

typedef struct mtl_library {
    GHashTable *definitions; // by name
    bool is_incomplete;      // a file was missing, which explains any unknown name
} mtl_library;

// Its blend mode is still to be chosen, since the vertices have a say.
typedef struct mtl_material {
    clv_material material;
    alpha_use alpha;
    uv_mapping mapping;
    bool is_grey; // only for want of a colour or texture
} mtl_material;

mtl_library mtl_library_new(void);
void mtl_library_free(mtl_library *library);

// Reads the files that follow `mtllib`. One that is missing is a warning.
bool mtl_library_read(reader *in, mtl_library *library, const char *names);

// Makes the material of that name, loading its textures. An empty or unknown name gives grey.
bool mtl_make_material(reader *in, const mtl_library *library, const char *name,
                       mtl_material *made);

#endif
