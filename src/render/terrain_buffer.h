// A buffer on the GPU that is written piece by piece, and keeps what it holds as it grows.
#ifndef RENDER_TERRAIN_BUFFER_H
#define RENDER_TERRAIN_BUFFER_H

#include "render/gl.h"

// A zeroed one is empty. Its name changes when it grows, so it is bound anew for each draw.
typedef struct resident_buffer {
    GLuint name;
    size_t capacity;
} resident_buffer;

// False when the driver has no room.
static inline bool resident_buffer_write(resident_buffer *buffer, size_t at, const void *bytes,
                                         size_t size, clv_error *error)
{
    if (at + size > buffer->capacity) {
        resident_buffer larger = {.capacity = 2 * (at + size)};
        glGenBuffers(1, &larger.name);
        glBindBuffer(GL_COPY_WRITE_BUFFER, larger.name);
        glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)larger.capacity, NULL, GL_STATIC_DRAW);
        if (buffer->name) {
            glBindBuffer(GL_COPY_READ_BUFFER, buffer->name);
            glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                                (GLsizeiptr)buffer->capacity);
            glDeleteBuffers(1, &buffer->name);
        }
        *buffer = larger;
        if (!gl_check("making room for the terrain", error)) {
            return false;
        }
    }
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)at, (GLsizeiptr)size, bytes);
    return true;
}

#endif
