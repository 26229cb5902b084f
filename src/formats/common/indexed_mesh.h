// A list of vertices and a list of faces, either of which may have colours, as in PLY and OFF.
//
// The reader adds both to the source's mesh, with each face's `material` an index into the
// materials here. The faces' indices need not be valid until indexed_mesh_finish checks them.
#ifndef FORMATS_COMMON_INDEXED_MESH_H
#define FORMATS_COMMON_INDEXED_MESH_H

#include "formats/common/face_material.h"

// As written, on whatever scale the file uses. A channel that is not given is negative.
typedef struct written_color {
    float rgba[4];
} written_color;

#define NO_COLOR ((written_color){{-1, -1, -1, -1}})

// By vertex or by face. It ends with the last that has a colour.
typedef struct color_list {
    ARRAY(written_color) all;
    bool has_integer_type; // so that 1 is nearly black
} color_list;

typedef struct indexed_mesh {
    reader *in;
    color_list vertex_colors, face_colors;
    ARRAY(float) corner_uvs; // two for each corner so far; NaN where the vertex's own are used
    ARRAY(face_material) materials;
    size_t lines_and_points;
} indexed_mesh;

bool indexed_mesh_add_vertex(indexed_mesh *mesh, const vertex *added, written_color color);

// A face of under three corners counts as a line or a point. `uvs` is NULL, or has two numbers for
// each corner, with v running up.
bool indexed_mesh_add_face(indexed_mesh *mesh, polygon face, const uint32_t *corners,
                           written_color color, const float *uvs);

// Checks the indices, and gives the vertices their colours and the faces their materials.
bool indexed_mesh_finish(indexed_mesh *mesh);
void indexed_mesh_free(indexed_mesh *mesh);

#endif
