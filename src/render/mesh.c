#include "render/mesh.h"

// Gives the mesh a new buffer. `vertices` may be NULL.
static void upload(gpu_mesh *made, const clv_vertex *vertices, size_t count)
{
    glBindVertexArray(made->vertex_array);
    glGenBuffers(1, &made->vertex_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, made->vertex_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *vertices), vertices, GL_STATIC_DRAW);
    GL_ATTRIBUTE(0, 3, GL_FLOAT, clv_vertex, position);
    GL_ATTRIBUTE(1, 3, GL_SHORT, clv_vertex, normal);
    GL_ATTRIBUTE(2, 4, GL_FLOAT, clv_vertex, uv); // and the lightmap's, which follow
    GL_ATTRIBUTE(3, 4, GL_UNSIGNED_BYTE, clv_vertex, color);
    GL_ATTRIBUTE(4, 1, GL_UNSIGNED_INT, clv_vertex, material);
}

void gpu_mesh_create(gpu_mesh *made, draw_mesh *mesh)
{
    *made = (gpu_mesh){0};
    glGenVertexArrays(1, &made->vertex_array);
    upload(made, mesh->still.items, mesh->still.count);
    ARRAY_FREE(mesh->still);
}

void gpu_mesh_set_moving(gpu_mesh *made, const draw_mesh *mesh)
{
    size_t count = mesh->moving.count;
    if (count == 0) {
        return;
    }
    GLsizeiptr still_size = (GLsizeiptr)(mesh->first_moving * sizeof(clv_vertex));
    if (count > made->moving_room) {
        GLuint old = made->vertex_buffer;
        made->moving_room = 2 * count;
        upload(made, NULL, mesh->first_moving + made->moving_room);
        glBindBuffer(GL_COPY_READ_BUFFER, old);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, still_size);
        glDeleteBuffers(1, &old);
    }
    gl_stage(&made->staging, mesh->moving.items, count * sizeof(clv_vertex));
    glBindBuffer(GL_COPY_WRITE_BUFFER, made->vertex_buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, still_size,
                        (GLsizeiptr)(count * sizeof(clv_vertex)));
}

void gpu_mesh_free(gpu_mesh *made)
{
    glDeleteVertexArrays(1, &made->vertex_array);
    glDeleteBuffers(1, &made->vertex_buffer);
    glDeleteBuffers(1, &made->staging);
    *made = (gpu_mesh){0};
}
