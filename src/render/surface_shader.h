// The programs that draw a level's surfaces, and what they are told about a frame.
#ifndef RENDER_SURFACE_SHADER_H
#define RENDER_SURFACE_SHADER_H

#include "render/fog.h"
#include "render/surfaces.h"
#include "source/lightmaps.h"
#include "view/frame.h"

#include <glib.h>

enum {
    UNIT_SCRATCH, // the active unit, so that making a texture disturbs no other
    UNIT_SURFACES,
    UNIT_ATLAS,
    UNIT_TERRAIN_PAGE,
    UNIT_TERRAIN_ATLAS,
    UNIT_FACTORS,
    UNIT_TERRAIN_DRAPE,
    UNIT_TERRAIN_SPLAT,
    UNIT_TERRAIN_LAYERS,
};

typedef enum surface_pass {
    PASS_PLAIN,
    PASS_PEELING, // keeps only what is nearer than the depth texture on UNIT_SCRATCH
    PASS_WIREFRAME,
    PASS_COUNT,
} surface_pass;

// Each program is compiled when first used, with only the features that the level needs.
typedef struct surface_shader {
    const surface_table *table;
    local_frame frame;
    double tolerance;
    const clv_source *source;
    GLuint programs[PASS_COUNT], terrain_programs[PASS_COUNT];
    char inspecting[256]; // the macros that they were compiled with, for the frame's inspection
    GHashTable *linked;   // owns the programs, by their source; several shaders may share it

    // Of the frame being drawn.
    const frame_settings *settings;
    depth_range depths;
    frame_fog fog;
    surface_pass pass;
} surface_shader;

// Whether the frame needs a factor for each channel, and not alpha alone, to blend by.
static inline bool surface_shader_multiplies(const surface_shader *shader)
{
    return surface_table_has(shader->table, FEATURE_MULTIPLIES) && !shader->settings->xray;
}

// The slope of depth over this many pixels is more than the rasteriser's rounding can add to it.
double rounding_pixels(void);

// Sets the blend function too. `shift` moves the picture, in pixels.
bool surface_shader_use(surface_shader *shader, surface_pass pass, const float shift[2],
                        clv_error *error);

// Changes between the two programs of the pass, which starts with that for polygons.
void surface_shader_switch(const surface_shader *shader, bool to_terrain);

// Before its first use: each program is then compiled once for both.
void surface_shader_share(surface_shader *shader, surface_shader *other);

void surface_shader_free(surface_shader *shader);

#endif
