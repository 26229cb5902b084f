// How a surface looks.
#ifndef SCENE_MATERIAL_H
#define SCENE_MATERIAL_H

#include "base/array.h"
#include "scene/motion.h"

// From 0..1, clamped. NaN gives 0.
static inline uint8_t color_byte(double value)
{
    return (uint8_t)(255 * clamp(value, 0, 1) + 0.5);
}

typedef struct image {
    const char *name;
    int width, height;
    uint8_t *pixels; // RGBA, top row first, alpha not premultiplied
} image;

// With c = colour x texture x vertex colour x light + glow, and a = opacity x their alphas:
typedef enum blend_mode {
    BLEND_OPAQUE,        // c
    BLEND_ALPHA,         // c a + behind (1 - a)
    BLEND_PREMULTIPLIED, // c + behind (1 - a)
    BLEND_ADDITIVE,      // c a + behind
    BLEND_MULTIPLY,      // behind (c a + 1 - a), with c at most 1
} blend_mode;

typedef enum wrap_mode {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR,
} wrap_mode;

// Which pixels are kept, by comparing a with the cut-off.
typedef enum alpha_test {
    ALPHA_GREATER, // or equal, so that a cut-off of 0 keeps all
    ALPHA_LESS,
    ALPHA_EQUAL, // to within half of 1/255
} alpha_test;

// How a sky's texture is laid out. Only the line of sight counts, and Z is up.
typedef enum sky_shape {
    SKY_DOME, // a flattened dome, with `sky_repeats` of the texture from horizon to horizon
    // A cylinder, as in Doom. u rises by `sky_repeats` in a counter-clockwise turn, from 0 at
    // +X. v = (100 - 160 tan(elevation)) / 128, and above the top the picture fades to its edge's
    // mean colour.
    SKY_PANORAMA,
    // The material's six frames are the faces of a cube, as seen from inside with Z up: those at
    // +X, -X, +Y and -Y, each upright; at +Z, with its bottom edge at +X; and at -Z, with its top
    // edge at +X. In Quake's names: rt, lf, bk, ft, up, dn.
    SKY_BOX,
} sky_shape;

// Start from material_plain(). Images are indices into the scene's, or NO_INDEX.
typedef struct material {
    const char *name;
    float color[3];
    float opacity;
    float cutoff;
    alpha_test test;
    uint32_t texture;
    wrap_mode wrap[2];
    blend_mode blend;
    bool two_sided;
    bool front_only; // even if translucent, unless it is two-sided
    bool unlit;
    bool overbright; // painted dark, for a game whose light can double a colour
    bool sky;        // the texture is drawn unlit, at infinity
    bool thin;       // a sheet: it has no inside, unless such sheets make a closed shell
    bool passable;   // traces and sweeps go through it
    bool nearest;    // texels are square when magnified, and a cut-out is tested on just one
    bool overhead;   // left out of the top view, as a ceiling is

    // Light. Either kind takes the place of the renderer's own shading, even if `unlit` is set, and
    // --unlit turns it off.
    uint32_t lightmap;   // read at the vertices' lightmap_uv: bilinear, clamped, with no mipmaps
    float lightmap_gain; // light = gain x lightmap, which may pass 1
    // Doom's: the vertex colour is a sector's light level, from which the light falls with the
    // depth in view, in units of Doom's size. A level of 255 is full light at any depth.
    bool sector_light;
    // Read where the texture is, and may differ in size. Its colour x its alpha is added after the
    // light, so a texel that is to be fullbright is black in the texture.
    uint32_t glow;

    // Sphere mapping: u = (1 + nx) / 2 and v = (1 - ny) / 2, for the normal in view space.
    bool sphere_mapped;  // the texture is read there, not at the vertices' uv
    uint32_t reflection; // is read there, and added to the blended result...
    float reflectivity;  // ...times this

    sky_shape sky_shape;
    float sky_repeats;

    // Animation.
    float scroll[2]; // added to u and v each second; a sky's too
    // A stretch of the scene's `frames`. If there are any, they take the texture's place in turn,
    // each for frame_seconds, starting with the first at time 0. `texture` is to be the first.
    uint32_t first_frame, frame_count;
    float frame_seconds;
    // With any seconds, the cut-off goes linearly to the last in that time, and back, for ever.
    float last_cutoff, cutoff_seconds;
    // Shows where the alpha test fails, in place of a hole. The texture's alpha is then only a
    // mask.
    uint32_t dissolved;
} material;

// Opaque white, seen from the front.
static inline material material_plain(void)
{
    return (material){.name = "",
                      .color = {1, 1, 1},
                      .opacity = 1,
                      .texture = NO_INDEX,
                      .lightmap = NO_INDEX,
                      .lightmap_gain = 1,
                      .glow = NO_INDEX,
                      .reflection = NO_INDEX,
                      .dissolved = NO_INDEX,
                      .sky_repeats = 6};
}

static inline bool material_is_translucent(const material *look)
{
    return look->blend != BLEND_OPAQUE;
}

static inline bool material_tests_alpha(const material *look)
{
    return look->cutoff > 0 || look->cutoff_seconds > 0 || look->test != ALPHA_GREATER;
}

// Whether nothing behind it shows, at any pixel.
static inline bool material_hides_all(const material *look)
{
    return !material_is_translucent(look) &&
           (!material_tests_alpha(look) || look->dissolved != NO_INDEX);
}

static inline bool material_shows_back(const material *look)
{
    return look->two_sided || (material_is_translucent(look) && !look->front_only);
}

static inline bool material_scrolls(const material *look)
{
    return look->scroll[0] != 0 || look->scroll[1] != 0;
}

static inline bool material_has_frames(const material *look)
{
    return look->frame_count > 1 && look->frame_seconds > 0 &&
           !(look->sky && look->sky_shape == SKY_BOX);
}

// What is added to u or v. Whole repeats, of a mirrored texture too, are dropped so that a float
// suffices.
static inline float material_scroll_at(const material *look, size_t axis, double time)
{
    double shift = look->scroll[axis] * time;
    return (float)(look->wrap[axis] == WRAP_CLAMP ? shift : fmod(shift, 2));
}

static inline float material_cutoff_at(const material *look, double time)
{
    return (float)(look->cutoff +
                   (look->last_cutoff - look->cutoff) * there_and_back(time, look->cutoff_seconds));
}

// For a material that has frames.
static inline uint32_t material_frame_at(const material *look, double time)
{
    double shown = fmod(floor(time / look->frame_seconds), look->frame_count);
    return (uint32_t)(shown < 0 ? shown + look->frame_count : shown);
}

static inline bool material_is_animated(const material *look)
{
    return material_scrolls(look) || material_has_frames(look) || look->cutoff_seconds > 0;
}

#endif
