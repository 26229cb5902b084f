// A scene's vertices on the GPU, and the triangles of each polygon and fragment.
#ifndef RENDER_MESH_H
#define RENDER_MESH_H

#include "inspect/paint.h"
#include "query/poses.h"
#include "render/surfaces.h"

// A polygon or fragment: a stretch of the mesh's triangle indices.
typedef struct mesh_part {
    uint32_t first, count;
    uint32_t one_sided_polygon; // whose plane must face the viewer, or NO_INDEX
} mesh_part;

typedef struct mesh {
    GLuint vertex_array, vertex_buffer;
    index_array triangles;
    ARRAY(mesh_part) polygons, fragments;
    bool is_painted;

    // What moves follows the still vertices in the buffer, so that one call can draw both.
    uint32_t first_moving;
    ARRAY(struct gpu_vertex) moving;
    size_t moving_room;
} mesh;

// `tree` and `coat` may be NULL. The mesh is to be freed even if this fails.
bool mesh_create(mesh *made, const clv_scene *scene, const clv_tree *tree, const paint_coat *coat,
                 const uint32_t *row_of_polygon, const local_frame *frame, clv_error *error);
void mesh_free(mesh *made);

// Of its vertices and parts.
size_t mesh_bytes(const mesh *made);

// Replaces the moving vertices. False when out of memory.
bool mesh_set_moving(mesh *made, const pose_set *poses, const local_frame *frame);

// The edges that only one of a part's triangles has, as pairs of indices. False when out of memory.
bool append_outline(const uint32_t *triangles, size_t index_count, index_array *lines);

#endif
