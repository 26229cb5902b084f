#include "render/surface_shader.h"

#include <cglm/cglm.h>
#include <stdio.h>

DECLARE_EMBEDDED(surface_glsl);
DECLARE_EMBEDDED(surface_vert);
DECLARE_EMBEDDED(surface_frag);
DECLARE_EMBEDDED(outline_frag);
DECLARE_EMBEDDED(terrain_vert);
DECLARE_EMBEDDED(terrain_frag);

// Rasterisers snap corners to 1/256 of a pixel, which moves a plane's depth by about as much of its
// slope. A layer is lifted by the slope over this many pixels, and by the tolerance twice.
#define LAYER_PIXELS (1.0 / 64)

#define BIT(name) (1U << FEATURE_##name)
#define FEATURE_NAME(name) #name,

// The features for which the shaders need more of a row than its colour, rules and texture.
#define EFFECTIVE_FEATURES (~(BIT(TEXTURED) | BIT(LAYERED) | BIT(CUT_OUT)))
#define IMAGE_FEATURES                                                                             \
    (BIT(TEXTURED) | BIT(DISSOLVES) | BIT(LIGHTMAPPED) | BIT(GLOWS) | BIT(REFLECTS))

enum {
    DEFINES_SIZE = 4096 // holds every feature's line, and surface.glsl
};

static void delete_program(void *program)
{
    glDeleteProgram(*(GLuint *)program);
    g_free(program);
}

static GHashTable *programs_of(surface_shader *shader)
{
    if (!shader->linked) {
        shader->linked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, delete_program);
    }
    return shader->linked;
}

static GLuint program_for(surface_shader *shader, bool for_terrain, surface_pass pass,
                          const char *defines, clv_error *error)
{
    g_autofree char *key = g_strdup_printf("%d %d %s", for_terrain, pass, defines);
    const GLuint *known = g_hash_table_lookup(programs_of(shader), key);
    if (known) {
        return *known;
    }
    GLuint program = gl_program(for_terrain ? EMBEDDED(terrain_vert) : EMBEDDED(surface_vert),
                                pass == PASS_OUTLINE ? EMBEDDED(outline_frag)
                                : for_terrain        ? EMBEDDED(terrain_frag)
                                                     : EMBEDDED(surface_frag),
                                defines, error);
    if (program) {
        g_hash_table_insert(shader->linked, g_steal_pointer(&key),
                            g_memdup2(&program, sizeof program));
    }
    return program;
}

static GLuint compile(surface_shader *shader, surface_pass pass, clv_error *error)
{
    const surface_table *table = shader->table;
    static const char *const names[] = {SURFACE_FEATURES(FEATURE_NAME)};
    char defines[DEFINES_SIZE];
    int used = snprintf(defines, sizeof defines, "#define ROWS_A_LINE %d\n%s%s%s%s",
                        SURFACE_ROWS_A_LINE, shader->inspecting,
                        table->features & EFFECTIVE_FEATURES ? "#define EFFECTIVE\n" : "",
                        table->features & IMAGE_FEATURES ? "#define IMAGES\n" : "",
                        pass == PASS_PEELING ? "#define PEELING\n" : "");
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        if (surface_table_has(table, i)) {
            used += snprintf(defines + used, sizeof defines - (size_t)used, "#define %s %u\n",
                             names[i], 1U << i);
        }
    }
    snprintf(defines + used, sizeof defines - (size_t)used, "%.*s", (int)surface_glsl_len,
             (const char *)surface_glsl);
    return program_for(shader, false, pass, defines, error);
}

static GLuint compile_for_terrain(surface_shader *shader, surface_pass pass, clv_error *error)
{
    const terrain *ground = shader->ground;
    char defines[DEFINES_SIZE];
    snprintf(defines, sizeof defines, "#define LAST_LEVEL %d\n%s%s%s%s", ilogb(ground->tile_pixels),
             shader->inspecting, ground->tiles ? "" : "#define SOFT_BORDERS\n",
             terrain_has_holes(ground) ? "#define HOLES\n" : "",
             pass == PASS_PEELING ? "#define PEELING\n" : "");
    return program_for(shader, true, pass, defines, error);
}

static void set_vec3(GLuint program, const char *name, clv_vec3 value)
{
    glUniform3f(glGetUniformLocation(program, name), (float)value.x, (float)value.y,
                (float)value.z);
}

static void set_projection(const surface_shader *shader, GLuint program, const float shift[2])
{
    const frame_settings *settings = shader->settings;
    const camera *lens = &settings->camera;
    double scale = shader->frame.scale;
    float near = (float)(shader->depths.near * scale), far = (float)(shader->depths.far * scale);
    float width = (float)settings->width, height = (float)settings->height;
    float half_height = (float)(camera_half_height(lens) * (lens->parallel ? scale : 1));

    mat4 projection, turn, to_clip;
    if (lens->parallel) {
        float half_width = half_height * (float)camera_stretch(lens) * width / height;
        glm_ortho(-half_width, half_width, -half_height, half_height, near, far, projection);
    } else {
        glm_perspective((float)radians(lens->fov), width / height, near, far, projection);
    }
    camera_axes axes = camera_axes_of(lens);
    vec3 forward, up;
    vec3_to_floats(axes.forward, forward);
    vec3_to_floats(axes.up, up);
    glm_look((vec3){0}, forward, up, turn);
    glm_translate_make(to_clip, (vec3){2 * shift[0] / width, 2 * shift[1] / height, 0});
    glm_mat4_mul(to_clip, projection, to_clip);
    glm_mat4_mul(to_clip, turn, to_clip);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, to_clip[0]);
    glUniform4f(glGetUniformLocation(program, "to_viewer"), -forward[0], -forward[1], -forward[2],
                lens->parallel);
    glUniform2fv(glGetUniformLocation(program, "picture_shift"), 1, shift);
    set_vec3(program, "eye", local_point(&shader->frame, lens->eye));
    set_vec3(program, "view_right", axes.right);
    set_vec3(program, "view_up", axes.up);
    glUniform1i(glGetUniformLocation(program, "from_above"), lens->parallel && lens->lift == 0);
    glUniform1f(glGetUniformLocation(program, "scene_units"), (float)(1 / scale));
    clv_plane section = settings->inspection.section;
    glUniform4f(glGetUniformLocation(program, "section"), (float)-section.normal.x,
                (float)-section.normal.y, (float)-section.normal.z,
                (float)(-plane_distance(section, shader->frame.origin) * scale));

    // The modes without the tree show what a depth buffer alone makes of coplanar faces.
    double clip_per_depth =
        mode_uses_tree(settings->mode) ? fabsf(projection[lens->parallel ? 2 : 3][2]) : 0;
    set_vec3(program, "layer_lift",
             (clv_vec3){clip_per_depth * LAYER_PIXELS * 2 * half_height / height,
                        clip_per_depth * 2 * shader->tolerance * scale,
                        lens->parallel ? 0.01 : 0.01 * near});
}

static void set_look(GLuint program, const frame_settings *settings)
{
    set_vec3(program, "sky_direction", frame_light_of(settings).sky);
    set_vec3(program, "sun_direction", frame_light_of(settings).sun);
    glUniform1i(glGetUniformLocation(program, "unlit"), settings->unlit);
    glUniform1f(glGetUniformLocation(program, "xray_opacity"),
                settings->xray ? (float)settings->xray_opacity : -1);
}

static void bind_texture(GLuint program, const char *name, int unit, GLenum kind, GLuint texture)
{
    glUniform1i(glGetUniformLocation(program, name), unit);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(kind, texture);
}

static bool prepare_for_terrain(surface_shader *shader, surface_pass pass, const float shift[2],
                                clv_error *error)
{
    if (!shader->terrain_programs[pass]) {
        shader->terrain_programs[pass] = compile_for_terrain(shader, pass, error);
    }
    GLuint program = shader->terrain_programs[pass];
    if (!program) {
        return false;
    }
    glUseProgram(program);
    set_projection(shader, program, shift);
    set_look(program, shader->settings);
    terrain_light shown = shader->settings->unlit ? LIGHT_NEITHER : shader->settings->terrain_light;
    glUniform2f(glGetUniformLocation(program, "lights_shown"),
                shown == LIGHT_BOTH || shown == LIGHT_PRIMARY,
                shown == LIGHT_BOTH || shown == LIGHT_SECONDARY);
    glUniform1i(glGetUniformLocation(program, "page"), UNIT_TERRAIN_PAGE);
    glUniform1i(glGetUniformLocation(program, "cells"), UNIT_TERRAIN_CELLS);
    return true;
}

// Ordinary frames pay nothing for what only an inspection needs.
static void follow_inspection(surface_shader *shader)
{
    const frame_inspection *asked = &shader->settings->inspection;
    char macros[sizeof shader->inspecting];
    snprintf(macros, sizeof macros, "#define LAYER (vec4(%d, %d, %d, 0) / 255.0)\n%s%s",
             OVERDRAW_RED, OVERDRAW_GREEN, OVERDRAW_BLUE,
             asked->has_section ? "#define SECTION\n" : "",
             asked->colors == COLOR_BY_MATERIAL   ? ""
             : asked->colors == COLOR_BY_OVERDRAW ? "#define OVERDRAW\n"
             : asked->colors == COLOR_BY_SIDE     ? "#define PAINTED 0.6\n"
                                                  : "#define PAINTED 0.0\n");
    if (strcmp(macros, shader->inspecting) != 0) {
        memset(shader->programs, 0, sizeof shader->programs);
        memset(shader->terrain_programs, 0, sizeof shader->terrain_programs);
        snprintf(shader->inspecting, sizeof shader->inspecting, "%s", macros);
    }
    (asked->has_section ? glEnable : glDisable)(GL_CLIP_DISTANCE0);
}

bool surface_shader_use(surface_shader *shader, surface_pass pass, const float shift[2],
                        clv_error *error)
{
    follow_inspection(shader);
    if (!shader->programs[pass]) {
        shader->programs[pass] = compile(shader, pass, error);
    }
    GLuint program = shader->programs[pass];
    if (!program || (shader->ground && !prepare_for_terrain(shader, pass, shift, error))) {
        return false;
    }
    shader->pass = pass;
    surface_shader_switch(shader, false);
    set_projection(shader, program, shift);
    set_look(program, shader->settings);
    bind_texture(program, "surfaces", UNIT_SURFACES, GL_TEXTURE_2D, shader->table->texture);
    bind_texture(program, "atlas", UNIT_ATLAS, GL_TEXTURE_2D_ARRAY, shader->table->images.texture);
    glActiveTexture(GL_TEXTURE0 + UNIT_SCRATCH);
    return true;
}

void surface_shader_switch(const surface_shader *shader, bool to_terrain)
{
    glUseProgram((to_terrain ? shader->terrain_programs : shader->programs)[shader->pass]);
    bool has_factors =
        surface_shader_multiplies(shader) && !to_terrain && shader->pass == PASS_PLAIN;
    glBlendFunc(GL_ONE, has_factors ? GL_SRC1_COLOR : GL_ONE_MINUS_SRC_ALPHA);
}

void surface_shader_share(surface_shader *shader, surface_shader *other)
{
    shader->linked = g_hash_table_ref(programs_of(other));
}

void surface_shader_free(surface_shader *shader)
{
    g_clear_pointer(&shader->linked, g_hash_table_unref);
}
