#include "render/terrain_sky.h"

DECLARE_EMBEDDED(screen_vert);
DECLARE_EMBEDDED(terrain_sky_frag);

bool terrain_sky_create(terrain_sky *sky, const clv_source *source, clv_error *error)
{
    *sky = (terrain_sky){0};
    for (size_t i = 0; i < source->terrains.count; i++) {
        if (source->terrains.items[i].dress.has_sky) {
            sky->dress = &source->terrains.items[i].dress;
            glGenVertexArrays(1, &sky->vertex_array);
            sky->program = gl_program(EMBEDDED(screen_vert), EMBEDDED(terrain_sky_frag), "", error);
            return sky->program != 0;
        }
    }
    return true;
}

void terrain_sky_free(terrain_sky *sky)
{
    glDeleteProgram(sky->program);
    glDeleteVertexArrays(1, &sky->vertex_array);
}

static void set_uniforms(const terrain_sky *sky, const frame_settings *settings)
{
    const clv_camera *camera = &settings->camera;
    camera_axes axes = camera_axes_of(camera);
    double top = camera_half_height(camera);
    double right = top * camera_stretch(camera) * settings->width / settings->height;
    float columns[3][3];
    vec3_to_floats(vec3_scale(axes.right, right), columns[0]);
    vec3_to_floats(vec3_scale(axes.up, top), columns[1]);
    vec3_to_floats(axes.forward, columns[2]);
    glUniformMatrix3fv(glGetUniformLocation(sky->program, "to_direction"), 1, GL_FALSE, columns[0]);
    const terrain_dress *dress = sky->dress;
    const char *const names[] = {"zenith", "horizon", "to_sun"};
    const clv_vec3 values[] = {
        dress->zenith, dress->horizon,
        vec3_scale(vec3_normalize(dress->light_direction), dress_has_sun(dress) ? -1 : 0)};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        glUniform3f(glGetUniformLocation(sky->program, names[i]), (float)values[i].x,
                    (float)values[i].y, (float)values[i].z);
    }
    glUniform1f(glGetUniformLocation(sky->program, "gamma"),
                settings->gamma > 0 ? (float)settings->gamma : 1);
}

void terrain_sky_draw(const terrain_sky *sky, const frame_settings *settings, frame_stats *stats)
{
    if (!sky->program || settings->camera.orthographic ||
        settings->inspection.colors != COLOR_BY_MATERIAL) {
        return;
    }
    const GLenum switches[] = {GL_DEPTH_TEST, GL_BLEND, GL_CLIP_DISTANCE0};
    bool were_on[COUNT_OF(switches)];
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        were_on[i] = glIsEnabled(switches[i]);
        glDisable(switches[i]);
    }
    GLuint program_before = (GLuint)gl_limit(GL_CURRENT_PROGRAM);
    glUseProgram(sky->program);
    set_uniforms(sky, settings);
    glBindVertexArray(sky->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    stats->draw_calls++;
    glUseProgram(program_before);
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        (were_on[i] ? glEnable : glDisable)(switches[i]);
    }
}
