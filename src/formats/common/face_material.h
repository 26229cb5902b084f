// Materials for the formats that colour faces and vertices, and do not say how to blend.
#ifndef FORMATS_COMMON_FACE_MATERIAL_H
#define FORMATS_COMMON_FACE_MATERIAL_H

#include "formats/common/textures.h"

// What a face's vertex colours ask of its material.
typedef enum vertex_paint {
    PAINT_NONE,
    PAINT_OPAQUE, // they replace the material's colour
    PAINT_FADED,  // and their alpha blends
    PAINT_COUNT,
} vertex_paint;

// A material of a file. The source gets a variant of it for each kind of paint that is used.
typedef struct face_material {
    clv_material material;
    alpha_use alpha;                // of its texture
    uint32_t variants[PAINT_COUNT]; // in the source, or 0 until it is made
} face_material;

// Two-sided, and of this brightness.
face_material face_material_grey(float level);

// Gives the material a texture, and makes it white.
bool face_material_load(reader *in, face_material *surface, image_source picture);

// Gives one of the source's faces the variant that suits its vertices.
bool face_material_apply(reader *in, face_material *surface, bool has_vertex_colors, polygon *face);

#endif
