// A PLY file's header: which elements the file holds, and the properties of each.
#ifndef FORMATS_PLY_HEADER_H
#define FORMATS_PLY_HEADER_H

#include "formats/common/bytes.h"
#include "formats/common/scanner.h"

typedef enum ply_encoding {
    PLY_TEXT,
    PLY_LITTLE_ENDIAN,
    PLY_BIG_ENDIAN,
} ply_encoding;

typedef struct ply_type {
    uint8_t size; // in bytes
    bool is_signed, is_real;
} ply_type;

// What a property means. Those before PLY_UNUSED are single numbers.
typedef enum ply_role {
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NORMAL_X,
    PLY_NORMAL_Y,
    PLY_NORMAL_Z,
    PLY_U,
    PLY_V,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_ALPHA,
    PLY_OPACITY,
    PLY_MATERIAL,
    PLY_TEXTURE,
    PLY_UNUSED,
    PLY_INDICES,
    PLY_CORNER_UVS,
} ply_role;

typedef struct ply_property {
    ply_role role;
    ply_type type;
    ply_type count_type; // has a size only in a list
} ply_property;

typedef enum ply_element_kind {
    PLY_VERTICES,
    PLY_FACES,
    PLY_STRIPS,
    PLY_EDGES,
    PLY_MATERIALS,
    PLY_OTHER,
} ply_element_kind;

typedef struct ply_element {
    ply_element_kind kind;
    uint32_t count;
    size_t first_property, property_count;
} ply_element;

typedef struct ply_header {
    ply_encoding encoding;
    ARRAY(ply_element) elements;
    ARRAY(ply_property) properties;
    GPtrArray *texture_names; // from MeshLab's "comment TextureFile NAME"
} ply_header;

// Leaves the scanner after the word "end_header". Free the header even if this fails.
bool ply_header_read(scanner *scan, ply_header *header);
void ply_header_free(ply_header *header);

// The element's property with this role, or NULL.
const ply_property *ply_property_with(const ply_header *header, const ply_element *element,
                                      ply_role role);

#endif
