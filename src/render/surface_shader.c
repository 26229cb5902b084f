#include "render/surface_shader.h"

#include "render/projection.h"
#include "render/terrain_defines.h"

#include <stdio.h>

DECLARE_EMBEDDED(shading_rules_h);
DECLARE_EMBEDDED(surface_glsl);
DECLARE_EMBEDDED(surface_vert);
DECLARE_EMBEDDED(surface_frag);
DECLARE_EMBEDDED(fragment_glsl);
DECLARE_EMBEDDED(stages_glsl);
DECLARE_EMBEDDED(physical_glsl);
DECLARE_EMBEDDED(wireframe_frag);
DECLARE_EMBEDDED(terrain_vert);
DECLARE_EMBEDDED(terrain_frag);

// A polygon that lies on others is lifted towards the eye, once for each layer below it, so that it
// wins the depth test. Rasterisers snap corners to a grid, from 1/16 of a pixel to 1/256, which
// moves a plane's depth by about as much of its slope. So the lift is the slope over this many
// steps of the grid, and this many tolerances more, since each of two coplanar polygons may be one
// tolerance off their plane. A finer grid does not shrink the lift, which must also pass a float's
// rounding.
#define LAYER_GRID_STEPS 4
#define LEAST_SUBPIXEL_BITS 4
#define MOST_SUBPIXEL_BITS 8
#define LAYER_TOLERANCES 2

// The slope is infinite when a plane is seen edge on. So the eye counts as at least this share of
// the near distance above the plane or, in an orthographic view, as at this sine to it.
#define LEAST_EYE_HEIGHT 0.01

#define BIT(name) (1U << FEATURE_##name)
#define FEATURE_NAME(name) #name,

// The features for which the shaders need more of a row than its colour, rules and texture.
#define EFFECT_FEATURES (~(BIT(TEXTURED) | BIT(LAYERED) | BIT(CUT_OUT)))
#define STAGE_FEATURES (BIT(STAGED) | BIT(MAPPED))
#define IMAGE_FEATURES                                                                             \
    (BIT(TEXTURED) | BIT(DISSOLVES) | BIT(LIGHTMAPPED) | BIT(GLOWS) | BIT(REFLECTS) |              \
     STAGE_FEATURES)

double rounding_pixels(void)
{
    return ldexp(LAYER_GRID_STEPS,
                 -CLAMP(gl_limit(GL_SUBPIXEL_BITS), LEAST_SUBPIXEL_BITS, MOST_SUBPIXEL_BITS));
}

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

static void append_embedded(GString *text, embedded part)
{
    g_string_append_len(text, (const char *)part.bytes, part.size);
}

static GString *fragment_source(bool for_terrain, surface_pass pass)
{
    GString *text = g_string_new(NULL);
    if (pass == PASS_WIREFRAME) {
        append_embedded(text, EMBEDDED(wireframe_frag));
        return text;
    }
    append_embedded(text, EMBEDDED(fragment_glsl));
    append_embedded(text, for_terrain ? EMBEDDED(terrain_frag) : EMBEDDED(surface_frag));
    if (!for_terrain) {
        append_embedded(text, EMBEDDED(stages_glsl));
        append_embedded(text, EMBEDDED(physical_glsl));
    }
    return text;
}

static GLuint program_for(surface_shader *shader, bool for_terrain, surface_pass pass,
                          const char *defines, clv_error *error)
{
    g_autofree char *key = g_strdup_printf("%d %d %s", for_terrain, pass, defines);
    const GLuint *known = g_hash_table_lookup(programs_of(shader), key);
    if (known) {
        return *known;
    }
    g_autoptr(GString) text = fragment_source(for_terrain, pass);
    GLuint program = gl_program(for_terrain ? EMBEDDED(terrain_vert) : EMBEDDED(surface_vert),
                                (embedded){(const unsigned char *)text->str, (unsigned)text->len},
                                defines, error);
    if (program) {
        g_hash_table_insert(shader->linked, g_steal_pointer(&key),
                            g_memdup2(&program, sizeof program));
    }
    return program;
}

// The text that comes before every shader's own.
static GString *preamble_of(const surface_shader *shader, surface_pass pass)
{
    GString *text = g_string_new_len((const char *)shading_rules_h, shading_rules_h_len);
    g_string_append(text, shader->inspecting);
    return g_string_append(text, pass == PASS_PEELING ? "#define PEELING\n" : "");
}

static bool shades_physically(const surface_shader *shader)
{
    const frame_settings *settings = shader->settings;
    return surface_table_has(shader->table, FEATURE_PHYSICAL) && !settings->unlit &&
           !settings->xray;
}

// A physical material's glow stands for its emission only in plain shading.
static unsigned features_shown(const surface_shader *shader)
{
    unsigned features = shader->table->features;
    return !shades_physically(shader)      ? features & ~(BIT(PHYSICAL) | BIT(MAPPED))
           : features & BIT(PLAINLY_GLOWS) ? features
                                           : features & ~BIT(GLOWS);
}

static GLuint compile(surface_shader *shader, surface_pass pass, clv_error *error)
{
    unsigned features = features_shown(shader);
    static const char *const names[] = {SURFACE_FEATURES(FEATURE_NAME)};
    g_autoptr(GString) defines = preamble_of(shader, pass);
    g_string_append_printf(defines, "#define ROWS_PER_LINE %d\n%s%s%s", SURFACE_ROWS_PER_LINE,
                           features & EFFECT_FEATURES ? "#define HAS_EFFECTS\n" : "",
                           features & IMAGE_FEATURES ? "#define IMAGES\n" : "",
                           features & (STAGE_FEATURES | BIT(LIGHTMAPPED)) ? "#define SECOND_UV\n"
                                                                          : "");
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        if (features >> i & 1) {
            g_string_append_printf(defines, "#define %s %u\n", names[i], 1U << i);
        }
    }
    g_string_append_len(defines, (const char *)surface_glsl, surface_glsl_len);
    return program_for(shader, false, pass, defines->str, error);
}

static GLuint compile_for_terrain(surface_shader *shader, surface_pass pass, clv_error *error)
{
    g_autoptr(GString) defines = preamble_of(shader, pass);
    terrain_append_defines(defines, shader->source);
    return program_for(shader, true, pass, defines->str, error);
}

static void set_vec3(GLuint program, const char *name, clv_vec3 value)
{
    glUniform3f(glGetUniformLocation(program, name), (float)value.x, (float)value.y,
                (float)value.z);
}

static void set_projection(const surface_shader *shader, GLuint program, const float shift[2])
{
    const frame_settings *settings = shader->settings;
    const clv_camera *camera = &settings->camera;
    double scale = shader->frame.scale;
    projection seen =
        projection_of(camera, settings->width, settings->height, shader->depths, scale, shift);
    camera_axes axes = camera_axes_of(camera);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, seen.to_clip[0]);
    glUniform4f(glGetUniformLocation(program, "to_viewer"), (float)-axes.forward.x,
                (float)-axes.forward.y, (float)-axes.forward.z, camera->orthographic);
    glUniform2fv(glGetUniformLocation(program, "picture_shift"), 1, shift);
    set_vec3(program, "eye", local_point(&shader->frame, camera->eye));
    set_vec3(program, "view_right", axes.right);
    set_vec3(program, "view_up", axes.up);
    glUniform1i(glGetUniformLocation(program, "from_above"),
                camera->orthographic && camera->lift == 0);
    glUniform1f(glGetUniformLocation(program, "scene_units"), (float)(1 / scale));
    glUniform4f(glGetUniformLocation(program, "to_scene"), (float)camera->eye.x,
                (float)camera->eye.y, (float)camera->eye.z, (float)(1 / scale));
    glUniform1i(glGetUniformLocation(program, "has_depths"),
                mode_uses_depth(settings->mode) && !settings->xray);
    frame_fog_send(&shader->fog, settings, &shader->frame, program);
    clv_plane section = settings->inspection.section;
    glUniform4f(glGetUniformLocation(program, "section"), (float)-section.normal.x,
                (float)-section.normal.y, (float)-section.normal.z,
                (float)(-plane_distance(section, shader->frame.origin) * scale));

    // The modes without the tree show what a depth buffer alone makes of coplanar faces.
    double clip_per_depth = mode_uses_tree(settings->mode)
                                ? fabsf(seen.view_to_clip[camera->orthographic ? 2 : 3][2])
                                : 0;
    float half_height = (float)(camera_half_height(camera) * (camera->orthographic ? scale : 1));
    float near = (float)(shader->depths.near * scale);
    set_vec3(program, "layer_lift",
             (clv_vec3){clip_per_depth * rounding_pixels() * 2 * half_height / settings->height,
                        clip_per_depth * LAYER_TOLERANCES * shader->tolerance * scale,
                        LEAST_EYE_HEIGHT * (camera->orthographic ? 1 : near)});
}

static void set_lighting(GLuint program, const frame_settings *settings)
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
    set_lighting(program, shader->settings);
    terrain_light shown = shader->settings->unlit ? LIGHT_NEITHER : shader->settings->terrain_light;
    glUniform2f(glGetUniformLocation(program, "lights_shown"),
                shown == LIGHT_BOTH || shown == LIGHT_PRIMARY,
                shown == LIGHT_BOTH || shown == LIGHT_SECONDARY);
    glUniform1i(glGetUniformLocation(program, "atlas"), UNIT_ATLAS);
    glUniform1i(glGetUniformLocation(program, "pages"), UNIT_TERRAIN_PAGE);
    glUniform1i(glGetUniformLocation(program, "atlas_tiles"), UNIT_TERRAIN_ATLAS);
    return true;
}

// Chooses the programs again when the inspection or the fog changes. These are compiled in only
// while they are on, so that ordinary frames pay nothing for them.
static void follow_inspection(surface_shader *shader)
{
    const frame_inspection *asked = &shader->settings->inspection;
    char macros[sizeof shader->inspecting];
    snprintf(macros, sizeof macros, "#define LAYER (vec4(%d, %d, %d, 0) / 255.0)\n%s%s",
             OVERDRAW_RED, OVERDRAW_GREEN, OVERDRAW_BLUE,
             asked->has_section ? "#define SECTION\n" : "",
             asked->colors == COLOR_BY_MATERIAL   ? ""
             : asked->colors == COLOR_BY_OVERDRAW ? "#define OVERDRAW\n"
             : asked->colors >= COLOR_BY_SIDE     ? "#define PAINTED 0.6\n"
                                                  : "#define PAINTED 0.0\n");
    g_strlcat(macros, shader->settings->light_alone ? "#define LIGHT_ALONE\n" : "", sizeof macros);
    g_strlcat(macros, shader->fog.count > 0 ? "#define MOST_FOGS " G_STRINGIFY(MOST_FOGS) "\n" : "",
              sizeof macros);
    g_strlcat(macros, shades_physically(shader) ? "// physical\n" : "", sizeof macros);
    if (shader->settings->gamma > 0 && shader->settings->gamma != 1) {
        size_t used = strlen(macros);
        snprintf(macros + used, sizeof macros - used, "#define GAMMA (%d.0 / 1000.0)\n",
                 (int)round(1000 * shader->settings->gamma));
    }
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
    if (!program ||
        (shader->source->terrains.count > 0 && !prepare_for_terrain(shader, pass, shift, error))) {
        return false;
    }
    shader->pass = pass;
    surface_shader_switch(shader, false);
    set_projection(shader, program, shift);
    set_lighting(program, shader->settings);
    glUniform1i(glGetUniformLocation(program, "material_count"),
                (GLint)shader->source->materials.count);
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
