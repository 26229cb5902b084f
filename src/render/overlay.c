#include "render/overlay.h"

#include "render/surface_shader.h"

DECLARE_EMBEDDED(screen_vert);
DECLARE_EMBEDDED(copy_frag);

bool overlay_draw(overlay *layer, GLuint texture, GLuint factors, clv_error *error)
{
    if (!layer->program) {
        layer->program = gl_program(EMBEDDED(screen_vert), EMBEDDED(copy_frag),
                                    factors ? "#define FACTORS\n" : "", error);
        if (!layer->program) {
            return false;
        }
        glGenVertexArrays(1, &layer->empty_vertex_array);
    }
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CLIP_DISTANCE0);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, factors ? GL_SRC1_COLOR : GL_ONE_MINUS_SRC_ALPHA);
    glBindTexture(GL_TEXTURE_2D, texture);
    glUseProgram(layer->program);
    if (factors) {
        glUniform1i(glGetUniformLocation(layer->program, "factors"), UNIT_FACTORS);
        glActiveTexture(GL_TEXTURE0 + UNIT_FACTORS);
        glBindTexture(GL_TEXTURE_2D, factors);
        glActiveTexture(GL_TEXTURE0 + UNIT_SCRATCH);
    }
    glBindVertexArray(layer->empty_vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    return true;
}

bool overlay_draw_image(overlay *layer, const image *picture, int x, int y, clv_error *error)
{
    layer->texture = layer->texture ? layer->texture : gl_texture(GL_TEXTURE_2D, GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D, layer->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture->width, picture->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, picture->pixels);
    glViewport(x, y, picture->width, picture->height);
    return overlay_draw(layer, layer->texture, 0, error);
}

void overlay_free(overlay *layer)
{
    glDeleteProgram(layer->program);
    glDeleteVertexArrays(1, &layer->empty_vertex_array);
    glDeleteTextures(1, &layer->texture);
    *layer = (overlay){0};
}
