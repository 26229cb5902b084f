#include "render/gl.h"

#define GLAD_GL_IMPLEMENTATION
#include <glad/gl.h>

#include <string.h>

#define ERROR_KINDS 8

bool gl_load(GLADloadfunc find_function, clv_error *error)
{
    return (gladLoadGL(find_function) && GLAD_GL_VERSION_3_3) ||
           FAIL(error, CLV_ERROR_GRAPHICS,
                "the driver lacks OpenGL 3.3; LIBGL_ALWAYS_SOFTWARE=1 draws without it");
}

const char *gl_renderer_name(void)
{
    return (const char *)glGetString(GL_RENDERER);
}

int gl_limit(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

bool gl_check(const char *task, clv_error *error)
{
    // A driver may keep a flag for each kind of error, and the rest would blame the next task.
    GLenum code = glGetError();
    for (int i = 0; code != GL_NO_ERROR && i < ERROR_KINDS && glGetError() != GL_NO_ERROR; i++) {
    }
    if (code == GL_OUT_OF_MEMORY) {
        return FAIL(error, CLV_ERROR_MEMORY,
                    "out of graphics memory while %s; a smaller --size or --samples needs less",
                    task);
    }
    return code == GL_NO_ERROR ||
           FAIL(error, CLV_ERROR_GRAPHICS, "OpenGL error 0x%x while %s", code, task);
}

static bool attach_shader(GLuint program, GLenum stage, embedded source, const char *defines,
                          clv_error *error)
{
    const char *parts[] = {"#version 330 core\n", defines, "#line 1\n", (const char *)source.bytes};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 4, parts, (GLint[]){-1, -1, -1, (GLint)source.size});
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[512] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled || FAIL(error, CLV_ERROR_GRAPHICS, "a shader did not compile: %s", log);
}

static bool link_program(GLuint program, clv_error *error)
{
    GLint linked = GL_FALSE;
    char log[512] = "";
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked || FAIL(error, CLV_ERROR_GRAPHICS, "the shaders did not link: %s", log);
}

GLuint gl_program(embedded vertex_source, embedded fragment_source, const char *defines,
                  clv_error *error)
{
    GLuint program = glCreateProgram();
    if (!attach_shader(program, GL_VERTEX_SHADER, vertex_source, defines, error) ||
        !attach_shader(program, GL_FRAGMENT_SHADER, fragment_source, defines, error) ||
        !link_program(program, error)) {
        glDeleteProgram(program);
        return 0;
    }
    return program;
}

// The byte offset into a buffer, which OpenGL takes as a pointer.
static const void *gl_offset(size_t bytes)
{
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

void gl_attribute(GLuint index, GLint count, GLenum kind, GLsizei stride, size_t offset)
{
    if (kind == GL_UNSIGNED_INT) {
        glVertexAttribIPointer(index, count, kind, stride, gl_offset(offset));
    } else {
        glVertexAttribPointer(index, count, kind, kind != GL_FLOAT, stride, gl_offset(offset));
    }
    glEnableVertexAttribArray(index);
}

size_t gl_draw_indices(GLenum primitive, size_t first, size_t end)
{
    // Mesa's software renderer holds some 400 bytes for each triangle that it has yet to draw. So
    // it gets a long list in batches, and prepares one while it draws the one before.
    enum {
        SOFTWARE_BATCH = 3 * 32768
    };
    if (end - first <= 2 * SOFTWARE_BATCH || !strstr(gl_renderer_name(), "llvmpipe")) {
        glDrawElements(primitive, (GLsizei)(end - first), GL_UNSIGNED_INT,
                       gl_offset(first * sizeof(uint32_t)));
        return 1;
    }
    size_t calls = 0;
    GLsync previous = NULL;
    for (; first < end; first += SOFTWARE_BATCH, calls++) {
        size_t count = end - first < SOFTWARE_BATCH ? end - first : SOFTWARE_BATCH;
        glDrawElements(primitive, (GLsizei)count, GL_UNSIGNED_INT,
                       gl_offset(first * sizeof(uint32_t)));
        if (previous) {
            glClientWaitSync(previous, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
            glDeleteSync(previous);
        }
        previous = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
    glDeleteSync(previous);
    return calls;
}

void gl_stage(GLuint *staging, const void *bytes, size_t size)
{
    if (!*staging) {
        glGenBuffers(1, staging);
    }
    glBindBuffer(GL_COPY_READ_BUFFER, *staging);
    glBufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)size, bytes, GL_STREAM_DRAW);
}

GLuint gl_texture(GLenum target, GLint filter)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}
