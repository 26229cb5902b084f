// A material as its MTL file gives it. mtl_parse.c fills it in, and mtl_material.c turns it into a
// material of the source.
#ifndef FORMATS_OBJ_DEFINITION_H
#define FORMATS_OBJ_DEFINITION_H

#include "formats/obj/mtl.h"

typedef struct mtl_map {
    char *name; // or NULL
    uv_mapping mapping;
    bool clamps;
} mtl_map;

// A number that the file does not give is NaN.
typedef struct mtl_definition {
    char *path;
    double color[3], dissolve, transparency, illumination;
    mtl_map color_map, dissolve_map, emission_map;
    double specular[3], emission[3];
    double shininess[3], roughness[3], metallic[3]; // read as colours, of which the first counts

    // These are not drawn. They are kept to tell whether that changes the picture.
    double filter[3];
    mtl_map ambient_map;
    GPtrArray *left_out;             // other such statements and options, by name
    struct mtl_definition *replaced; // the last definition with this name, or NULL
} mtl_definition;

// Of a material that gives nothing. It owns no memory.
static inline mtl_definition mtl_blank_definition(void)
{
    const mtl_map no_map = {.mapping = {.scale = {1, 1}}};
    return (mtl_definition){.color = {NAN, NAN, NAN},
                            .dissolve = NAN,
                            .transparency = NAN,
                            .illumination = NAN,
                            .color_map = no_map,
                            .dissolve_map = no_map,
                            .emission_map = no_map,
                            .specular = {NAN, NAN, NAN},
                            .emission = {NAN, NAN, NAN},
                            .shininess = {NAN},
                            .roughness = {NAN},
                            .metallic = {NAN},
                            .filter = {NAN, NAN, NAN},
                            .ambient_map = no_map};
}

#endif
