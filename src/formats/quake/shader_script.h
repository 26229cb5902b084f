// Parses Quake III's shader scripts, as far as they decide a surface's material and contents.
#ifndef FORMATS_QUAKE_SHADER_SCRIPT_H
#define FORMATS_QUAKE_SHADER_SCRIPT_H

#include "formats/archive/search_path.h"
#include "formats/common/scanner.h"
#include "formats/quake/surface.h"

// The game's own limits.
#define SHADER_STAGES 8
#define STAGE_FRAMES 8
#define STAGE_STEPS 4

// By default the game draws at this share of the brightness that it shows, so that light can double
// a texture's own.
#define IDENTITY_LIGHT 0.5F

// The game hangs its clouds over a planet of this radius.
#define PLANET_RADIUS 4096.0

// The nearest of a few blends to a stage's factors, for the one texture that stands for a shader.
// With c the stage's colour, a its alpha and b what is behind.
typedef enum stage_blend {
    STAGE_REPLACE,       // c
    STAGE_ALPHA,         // c a + b (1 - a)
    STAGE_PREMULTIPLIED, // c + b (1 - a)
    STAGE_ADD,           // c + b
    STAGE_ADD_BY_ALPHA,  // c a + b
    STAGE_MULTIPLY,      // c b
    STAGE_DOUBLE,        // 2 c b
    STAGE_BRIGHTEN,      // c b + b
    STAGE_DARKEN,        // (1 - c) b
    STAGE_KEEP,          // b
} stage_blend;

// All from 0 to 1.
static inline double stage_blended(stage_blend blend, double c, double a, double b)
{
    const double results[] = {
        [STAGE_REPLACE] = c,
        [STAGE_ALPHA] = c * a + b * (1 - a),
        [STAGE_PREMULTIPLIED] = c + b * (1 - a),
        [STAGE_ADD] = c + b,
        [STAGE_ADD_BY_ALPHA] = c * a + b,
        [STAGE_MULTIPLY] = c * b,
        [STAGE_DOUBLE] = 2 * c * b,
        [STAGE_BRIGHTEN] = c * b + b,
        [STAGE_DARKEN] = (1 - c) * b,
        [STAGE_KEEP] = b,
    };
    return results[blend];
}

typedef struct shader_stage {
    word frames[STAGE_FRAMES]; // none for a plain white stage
    size_t frame_count;
    float frames_a_second;
    clv_stage whole; // all but its images
    size_t step_count;

    // The stage as one still texture.
    stage_blend blend;
    float cutoff;
    clv_alpha_test test;
    float color[3], opacity; // a wave counts as its mean
    float scroll[2], scale[2];
    float stretch; // of the image about its middle: at most 1
    bool is_lightmap, is_clamped, is_environment, is_detail, moves, writes_depth;
    bool has_vertex_color, has_vertex_alpha;
} shader_stage;

typedef struct shader {
    shader_stage stages[SHADER_STAGES];
    size_t stage_count;
    surface kind; // by its surfaceparms
    word sky_box; // the stem of its six images, or empty
    float cloud_height;
    float fog_color[3], fog_depth;
    clv_wave sway; // these four are as in a material
    float sway_direction[3], sway_spread, sway_per_u;
    clv_vec3 shift;    // how far it has been moved at the start
    bool is_billboard; // each quad turns to face the eye
    bool is_fog, is_two_sided, is_inside_out, is_decal, is_portal;
    bool has_other_deformation;
} shader;

static inline double shader_cloud_height(const shader *sky)
{
    return sky->cloud_height > 0 ? sky->cloud_height : 512;
}

// All of a game's scripts/*.shader. Of two shaders with one name, the one in the file that
// search_path_list gives later wins, as in ioquake3.
typedef struct shader_scripts {
    clv_source *source; // for warnings
    GPtrArray *texts;
    GHashTable *starts; // name to a scanner after its opening brace
} shader_scripts;

void shader_scripts_open(shader_scripts *scripts, search_path *places, clv_source *source);
void shader_scripts_close(shader_scripts *scripts);

// False if no script has it. Its words point into the scripts.
bool shader_scripts_find(const shader_scripts *scripts, const char *name, shader *found);

#endif
