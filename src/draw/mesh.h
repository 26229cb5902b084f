// A scene as vertices for a GPU, and the triangles of each polygon and fragment.
#ifndef DRAW_MESH_H
#define DRAW_MESH_H

#include "draw/local_frame.h"
#include "motion/poses.h"

#include <cleave/draw.h>

typedef ARRAY(clv_vertex) draw_vertex_array;

// A polygon or fragment: a stretch of the mesh's triangle indices.
typedef struct mesh_part {
    uint32_t first, count;
    uint32_t one_sided_polygon; // whose plane must face the viewer, or NO_INDEX
    uint32_t material;
} mesh_part;

// Most parts have no more indices than this. Copying so many for each saves a branch that cannot be
// foreseen, and there is room for it past the last of the mesh's triangles.
enum {
    MESH_COPIED_INDICES = 12
};

typedef struct draw_mesh {
    local_frame frame;
    draw_vertex_array still; // may be freed once they are uploaded
    index_array triangles;
    ARRAY(mesh_part) polygons, fragments;

    // The indices of what moves follow those of the still vertices, so that one call can draw both.
    uint32_t first_moving;
    draw_vertex_array moving;
} draw_mesh;

// Flat colours, as 0xRRGGBB, that are drawn in place of the surfaces.
typedef struct painted_part {
    uint32_t polygon, fragment;
    uint32_t first_point, point_count;
    uint32_t color;
} painted_part;

// Covers every fragment once. The parts are in the order of their polygons, then of their
// fragments.
typedef struct paint_coat {
    ARRAY(painted_part) parts;
    point_array points;
} paint_coat;

// Each member but the frame may be NULL.
typedef struct mesh_options {
    local_frame frame;
    const paint_coat *coat;
    const uint32_t *row_of_polygon; // goes into its vertices in place of its material
    const uint8_t *layer_of_polygon;
} mesh_options;

// `tree` may be NULL. The mesh is to be freed even if this fails.
bool draw_mesh_create(draw_mesh *made, const clv_scene *scene, const clv_tree *tree,
                      const mesh_options *options, clv_error *error);
void draw_mesh_free(draw_mesh *made);

// Replaces the moving vertices. False when out of memory.
bool draw_mesh_set_moving(draw_mesh *made, const pose_set *poses);

// `face_normal` serves if the vertex has none.
clv_vertex draw_vertex_of(const local_frame *frame, const vertex *from, clv_vec3 face_normal,
                          uint32_t material_index);
void draw_vertices_paint(clv_vertex *first, size_t count, uint32_t color);

#endif
