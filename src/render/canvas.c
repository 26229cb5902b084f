#include "render/canvas.h"

DECLARE_EMBEDDED(canvas_vert);
DECLARE_EMBEDDED(canvas_frag);

typedef struct canvas_vertex {
    float position[3];
    float stroke[4]; // see canvas.frag
    uint8_t color[4];
    float hidden_share;
} canvas_vertex;

static canvas_vertex vertex_of(clv_vec3 point, pen ink)
{
    return (canvas_vertex){{(float)point.x, (float)point.y, (float)point.z},
                           {0, 0, 0, 1},
                           {(uint8_t)(ink.color >> 16), (uint8_t)(ink.color >> 8),
                            (uint8_t)ink.color, (uint8_t)lround(255 * ink.opacity)},
                           (float)ink.hidden_share};
}

static void add_triangle(canvas *sheet, canvas_vertex a, canvas_vertex b, canvas_vertex c)
{
    canvas_vertex corners[] = {a, b, c};
    sheet->is_out_of_memory |= !ARRAY_APPEND(sheet->vertices, corners, COUNT_OF(corners));
}

void canvas_line(canvas *sheet, clv_vec3 from, clv_vec3 to, pen ink)
{
    clv_vec3 run = {to.x - from.x, to.y - from.y, 0};
    double half_length = vec3_length(run) / 2, radius = ink.width * sheet->scale / 2;
    double reach = radius + 0.5;
    clv_vec3 along = half_length > 0 ? vec3_normalize(run) : vec3_axis(0);
    clv_vec3 across = {-along.y, along.x, 0};
    canvas_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        double end = i & 1 ? 1 : -1, side = i & 2 ? reach : -reach;
        corners[i] = vertex_of(
            vec3_add_scaled(vec3_add_scaled(i & 1 ? to : from, along, end * reach), across, side),
            ink);
        float stroke[] = {(float)(end * (half_length + reach)), (float)side, (float)half_length,
                          (float)radius};
        memcpy(corners[i].stroke, stroke, sizeof stroke);
    }
    add_triangle(sheet, corners[0], corners[1], corners[2]);
    add_triangle(sheet, corners[2], corners[1], corners[3]);
}

void canvas_polygon(canvas *sheet, winding convex, pen ink)
{
    for (size_t i = 2; i < convex.count; i++) {
        add_triangle(sheet, vertex_of(convex.points[0], ink), vertex_of(convex.points[i - 1], ink),
                     vertex_of(convex.points[i], ink));
    }
}

void canvas_rectangle(canvas *sheet, clv_box area, pen ink)
{
    clv_vec3 corners[4];
    box_side(area, 4, corners);
    canvas_polygon(sheet, (winding){corners, 4}, ink);
}

static bool create(canvas *sheet, clv_error *error)
{
    sheet->program = gl_program(EMBEDDED(canvas_vert), EMBEDDED(canvas_frag), "", error);
    if (!sheet->program) {
        return false;
    }
    glGenVertexArrays(1, &sheet->vertex_array);
    glBindVertexArray(sheet->vertex_array);
    glGenBuffers(1, &sheet->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, sheet->buffer);
    GL_ATTRIBUTE(0, 3, GL_FLOAT, canvas_vertex, position);
    GL_ATTRIBUTE(1, 4, GL_FLOAT, canvas_vertex, stroke);
    GL_ATTRIBUTE(2, 4, GL_UNSIGNED_BYTE, canvas_vertex, color);
    GL_ATTRIBUTE(3, 1, GL_FLOAT, canvas_vertex, hidden_share);
    return true;
}

static bool draw(canvas *sheet, bool in_depth, clv_error *error)
{
    size_t count = sheet->vertices.count;
    sheet->vertices.count = 0;
    if (sheet->is_out_of_memory || count > INT32_MAX) {
        return FAIL_MEMORY(error);
    }
    if (count == 0 || !(sheet->program || create(sheet, error))) {
        return count == 0;
    }
    glUseProgram(sheet->program);
    glUniform2f(glGetUniformLocation(sheet->program, "size"), (float)sheet->width,
                (float)sheet->height);
    glBindVertexArray(sheet->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, sheet->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(canvas_vertex)),
                 sheet->vertices.items, GL_STREAM_DRAW);
    glViewport(0, 0, sheet->width, sheet->height);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    (in_depth ? glEnable : glDisable)(GL_DEPTH_TEST);
    // The depth range is fitted to the level, and lines go beyond it.
    glEnable(GL_DEPTH_CLAMP);
    for (int is_hidden = in_depth; is_hidden >= 0; is_hidden--) {
        glUniform1i(glGetUniformLocation(sheet->program, "is_hidden"), is_hidden);
        glDepthFunc(is_hidden ? GL_GREATER : GL_LEQUAL);
        glDrawArrays(GL_TRIANGLES, 0, (GLsizei)count);
    }
    glDisable(GL_DEPTH_CLAMP);
    return gl_check("drawing lines", error);
}

bool canvas_draw(canvas *sheet, const clv_box *area, clv_error *error)
{
    if (area) {
        glEnable(GL_SCISSOR_TEST);
        glScissor((GLint)area->min.x, sheet->height - (GLint)area->max.y,
                  (GLsizei)(area->max.x - area->min.x), (GLsizei)(area->max.y - area->min.y));
    }
    bool done = draw(sheet, false, error);
    glDisable(GL_SCISSOR_TEST);
    return done;
}

bool canvas_draw_in_depth(canvas *sheet, clv_error *error)
{
    return draw(sheet, true, error);
}

void canvas_free(canvas *sheet)
{
    glDeleteProgram(sheet->program);
    glDeleteVertexArrays(1, &sheet->vertex_array);
    glDeleteBuffers(1, &sheet->buffer);
    ARRAY_FREE(sheet->vertices);
    *sheet = (canvas){0};
}
