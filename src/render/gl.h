// OpenGL 3.3 core: loading it, and the few steps that every part of the renderer takes.
#ifndef RENDER_GL_H
#define RENDER_GL_H

#include "base/error.h"

#include <glad/gl.h>

// Bytes that the build put into the program.
typedef struct embedded {
    const unsigned char *bytes;
    unsigned size;
} embedded;

#define DECLARE_EMBEDDED(name)                                                                     \
    extern unsigned char name[]; /* NOLINT(bugprone-macro-parentheses) */                          \
    extern unsigned name##_len
#define EMBEDDED(name) ((embedded){name, name##_len})

// Call with a context current.
bool gl_load(GLADloadfunc find_function, clv_error *error);
const char *gl_renderer_name(void);
int gl_limit(GLenum name);

// Fails if any call since the last check did.
bool gl_check(const char *task, clv_error *error);

// `defines` goes before both sources. Returns 0 on failure.
GLuint gl_program(embedded vertex_source, embedded fragment_source, const char *defines,
                  clv_error *error);

// Draws from the bound index buffer, and returns the number of draw calls that it took.
size_t gl_draw_indices(GLenum primitive, size_t first, size_t end);

// Gives a staging buffer new storage that holds the bytes, and binds it to GL_COPY_READ_BUFFER. It
// makes the buffer if that is 0. Writing to a buffer that the GPU still reads would wait for the
// GPU, but a copy from this one is only queued behind those reads.
void gl_stage(GLuint *staging, const void *bytes, size_t size);

// A texture without mipmaps or wrapping, left bound to the active unit.
GLuint gl_texture(GLenum target, GLint filter);

// Enables an attribute of the bound vertex array, as `count` values at a field of each vertex in
// the bound buffer. Integers are normalised, except that GL_UNSIGNED_INT stays an integer.
#define GL_ATTRIBUTE(index, count, kind, vertex, field)                                            \
    gl_attribute(index, count, kind, sizeof(vertex), offsetof(vertex, field))
void gl_attribute(GLuint index, GLint count, GLenum kind, GLsizei stride, size_t offset);

#endif
