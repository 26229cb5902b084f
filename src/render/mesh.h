// A scene's vertices on the GPU.
#ifndef RENDER_MESH_H
#define RENDER_MESH_H

#include "draw/mesh.h"
#include "render/gl.h"

typedef struct gpu_mesh {
    GLuint vertex_array, vertex_buffer;
    GLuint staging;     // what the moving vertices are written to
    size_t moving_room; // after the still vertices in the buffer
} gpu_mesh;

// Uploads the still vertices, and frees them.
void gpu_mesh_create(gpu_mesh *made, draw_mesh *mesh);
void gpu_mesh_free(gpu_mesh *made);

// Replaces the moving vertices, without waiting for the last frame. They go through a buffer of
// their own, and the GPU copies them in after the still ones, so that one call can draw both.
void gpu_mesh_set_moving(gpu_mesh *made, const draw_mesh *mesh);

#endif
