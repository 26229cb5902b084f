// Counts the bytes that go to OpenGL, by standing between the renderer and the driver.
#ifndef RENDER_TERRAIN_UPLOADS_H
#define RENDER_TERRAIN_UPLOADS_H

#include "render/gl.h"

typedef struct upload_meter {
    size_t bytes;
    PFNGLBUFFERDATAPROC buffer_data;
    PFNGLBUFFERSUBDATAPROC buffer_sub_data;
    PFNGLTEXIMAGE2DPROC image;
    PFNGLTEXSUBIMAGE2DPROC sub_image;
    PFNGLTEXSUBIMAGE3DPROC sub_layers;
} upload_meter;

static upload_meter uploads;

static inline size_t texel_bytes(GLenum format, GLenum type)
{
    size_t channels = format == GL_RED ? 1 : format == GL_RG ? 2 : 4;
    return channels * (type == GL_UNSIGNED_BYTE ? 1 : 4);
}

static inline void GLAD_API_PTR count_buffer(GLenum kind, GLsizeiptr size, const void *data,
                                             GLenum use)
{
    uploads.bytes += data ? (size_t)size : 0;
    uploads.buffer_data(kind, size, data, use);
}

static inline void GLAD_API_PTR count_sub_buffer(GLenum kind, GLintptr at, GLsizeiptr size,
                                                 const void *data)
{
    uploads.bytes += (size_t)size;
    uploads.buffer_sub_data(kind, at, size, data);
}

static inline void GLAD_API_PTR count_image(GLenum kind, GLint level, GLint inner, GLsizei width,
                                            GLsizei height, GLint border, GLenum format,
                                            GLenum type, const void *data)
{
    uploads.bytes += data ? (size_t)width * (size_t)height * texel_bytes(format, type) : 0;
    uploads.image(kind, level, inner, width, height, border, format, type, data);
}

static inline void GLAD_API_PTR count_sub_image(GLenum kind, GLint level, GLint x, GLint y,
                                                GLsizei width, GLsizei height, GLenum format,
                                                GLenum type, const void *data)
{
    uploads.bytes += (size_t)width * (size_t)height * texel_bytes(format, type);
    uploads.sub_image(kind, level, x, y, width, height, format, type, data);
}

static inline void GLAD_API_PTR count_sub_layers(GLenum kind, GLint level, GLint x, GLint y,
                                                 GLint z, GLsizei width, GLsizei height,
                                                 GLsizei depth, GLenum format, GLenum type,
                                                 const void *data)
{
    uploads.bytes += (size_t)width * (size_t)height * (size_t)depth * texel_bytes(format, type);
    uploads.sub_layers(kind, level, x, y, z, width, height, depth, format, type, data);
}

static inline void uploads_begin(void)
{
    uploads = (upload_meter){
        0, glBufferData, glBufferSubData, glTexImage2D, glTexSubImage2D, glTexSubImage3D};
    glBufferData = count_buffer;
    glBufferSubData = count_sub_buffer;
    glTexImage2D = count_image;
    glTexSubImage2D = count_sub_image;
    glTexSubImage3D = count_sub_layers;
}

// Returns the bytes since uploads_begin.
static inline size_t uploads_end(void)
{
    glBufferData = uploads.buffer_data;
    glBufferSubData = uploads.buffer_sub_data;
    glTexImage2D = uploads.image;
    glTexSubImage2D = uploads.sub_image;
    glTexSubImage3D = uploads.sub_layers;
    return uploads.bytes;
}

#endif
