// Materials and their images: all that decides a surface's appearance.
#ifndef CLEAVE_MATERIAL_H
#define CLEAVE_MATERIAL_H

#include <cleave/base.h>

#include <string.h>

CLV_BEGIN_DECLS

typedef struct clv_image {
    const char *name;
    int width, height;
    const uint8_t *pixels; // RGBA, top row first, alpha not premultiplied
} clv_image;

// With c = colour x texture x vertex colour x light + glow, and a = opacity x their alphas:
typedef enum clv_blend {
    CLV_BLEND_OPAQUE,        // c
    CLV_BLEND_ALPHA,         // c a + behind (1 - a)
    CLV_BLEND_PREMULTIPLIED, // c + behind (1 - a)
    CLV_BLEND_ADDITIVE,      // c a + behind
    CLV_BLEND_MULTIPLY,      // behind (c a + 1 - a), with c at most 1
} clv_blend;

typedef enum clv_wrap {
    CLV_WRAP_REPEAT,
    CLV_WRAP_CLAMP,
    CLV_WRAP_MIRROR,
} clv_wrap;

// Which pixels are kept, by comparing a with the cut-off.
typedef enum clv_alpha_test {
    CLV_ALPHA_GREATER, // or equal, so that a cut-off of 0 keeps all
    CLV_ALPHA_LESS,
    CLV_ALPHA_EQUAL, // to within half of 1/255
} clv_alpha_test;

// How a sky's texture is laid out. Only the line of sight counts, and Z is up.
typedef enum clv_sky_shape {
    CLV_SKY_DOME, // a flattened dome, with `sky_repeats` of the texture from horizon to horizon
    // A cylinder, as in Doom. u rises by `sky_repeats` in a counter-clockwise turn, from 0 at
    // +X. v = (100 - 160 tan(elevation)) / `sky_rows`, and above the top the picture fades to its
    // edge's mean colour.
    CLV_SKY_PANORAMA,
    // The material's six frames are the faces of a cube, as seen from inside with Z up: those at
    // +X, -X, +Y and -Y, each upright; at +Z, with its bottom edge at +X; and at -Z, with its top
    // edge at +X. In Quake's names: rt, lf, bk, ft, up, dn.
    CLV_SKY_BOX,
} clv_sky_shape;

// OpenGL's blend factors. The picture has no alpha, so that of the destination is 1.
typedef enum clv_factor {
    CLV_FACTOR_ZERO,
    CLV_FACTOR_ONE,
    CLV_FACTOR_SRC_COLOR,
    CLV_FACTOR_ONE_MINUS_SRC_COLOR,
    CLV_FACTOR_SRC_ALPHA,
    CLV_FACTOR_ONE_MINUS_SRC_ALPHA,
    CLV_FACTOR_DST_COLOR,
    CLV_FACTOR_ONE_MINUS_DST_COLOR,
} clv_factor;

typedef enum clv_wave_shape {
    CLV_WAVE_NONE,     // the wave's value is 1
    CLV_WAVE_SINE,     // these three start by rising, and run from -1 to 1
    CLV_WAVE_TRIANGLE, //
    CLV_WAVE_SQUARE,   //
    CLV_WAVE_SAWTOOTH, // from 0 to 1
    CLV_WAVE_INVERSE_SAWTOOTH,
    CLV_WAVE_NOISE, // from -1 to 1, through a random value in each period
} clv_wave_shape;

// base + amplitude x shape(phase + frequency x seconds), where a shape has a period of 1.
typedef struct clv_wave {
    clv_wave_shape shape;
    float base, amplitude, phase, frequency;
} clv_wave;

typedef enum clv_uv_step_kind {
    CLV_UV_NONE,
    CLV_UV_TRANSFORM, // with values a to f, (u, v) becomes (a u + c v + e, b u + d v + f)
    CLV_UV_SCROLL,    // by two values each second
    CLV_UV_ROTATE,    // about the image's middle, by a value in degrees each second
    CLV_UV_STRETCH,   // the image about its middle, by the wave
    // Adds a sine with the wave's amplitude, phase and frequency. The phase of u gains
    // (x + z) / 1024, and that of v gains y / 1024.
    CLV_UV_TURBULENCE,
} clv_uv_step_kind;

typedef struct clv_uv_step {
    clv_uv_step_kind kind;
    float values[6];
    clv_wave wave;
} clv_uv_step;

#define CLV_UV_STEPS 5
#define CLV_MOST_STAGES 8

// Where a stage's u and v come from. Z is up.
typedef enum clv_coordinates {
    CLV_COORDINATES_UV,
    CLV_COORDINATES_LIGHTMAP_UV,
    CLV_COORDINATES_POSITION,   // its dot product with each of the stage's `axes`
    CLV_COORDINATES_REFLECTION, // ((1 + y) / 2, (1 - z) / 2), of the mirrored line of sight
    CLV_COORDINATES_DOME,       // x and y of the unit vector along the line of sight's (x, y, 3 z)
    // The line of sight meets clouds `cloud_height` above a planet of radius 1. These are that
    // point's angles to X and Y, from the planet's centre.
    CLV_COORDINATES_CLOUDS,
} clv_coordinates;

// What else multiplies a stage's colour, or its alpha.
typedef enum clv_tint {
    CLV_TINT_NONE,
    CLV_TINT_VERTEX,
    CLV_TINT_ONE_MINUS_VERTEX,
    CLV_TINT_LIGHT,    // the material's lightmap, or the renderer's shading; not for alpha
    CLV_TINT_SPECULAR, // Quake III's highlight, from a fixed place; only for alpha
} clv_tint;

// All but the first are the maps of a `physical` material, with glTF's channels. They use only
// their image, its coordinates and what is named here.
typedef enum clv_stage_role {
    CLV_STAGE_BLENDED,
    CLV_STAGE_METALLIC_ROUGHNESS,
    CLV_STAGE_NORMAL,    // `opacity` is the scale
    CLV_STAGE_OCCLUSION, // `opacity` is the strength
    CLV_STAGE_EMISSION,  // `color` is an amount of light, which may pass 1
    CLV_STAGE_TRANSMISSION,
    CLV_STAGE_SPECULAR_GLOSSINESS, // multiplies `specular`, and 1 - `roughness`
} clv_stage_role;

// One layer of a material. Start from clv_plain_stage(). With s = colour x texture x tint, and d
// what has been drawn so far, it gives s x source + d x destination.
typedef struct clv_stage {
    clv_stage_role role;
    clv_factor source, destination;
    uint32_t texture;                  // or CLV_NO_INDEX for white
    uint32_t first_frame, frame_count; // as a material's
    float frame_seconds;
    clv_wrap wrap[2];
    float color[3], opacity;
    clv_wave color_wave, opacity_wave; // multiply those, clamped to 0..1
    clv_tint color_tint, opacity_tint;
    float cutoff; // where the alpha test fails, the stage is not drawn
    clv_alpha_test test;
    clv_coordinates coordinates;
    float axes[2][3], cloud_height;
    clv_uv_step steps[CLV_UV_STEPS]; // change the coordinates, in this order
    bool is_masked;                  // it is drawn only where the first stage is
} clv_stage;

// White, in place of what is behind.
static inline clv_stage clv_plain_stage(void)
{
    clv_stage plain;
    memset(&plain, 0, sizeof plain);
    plain.source = CLV_FACTOR_ONE;
    plain.texture = CLV_NO_INDEX;
    plain.color[0] = plain.color[1] = plain.color[2] = plain.opacity = 1;
    return plain;
}

// Start from clv_plain_material(). Images are given by their indices, or CLV_NO_INDEX.
typedef struct clv_material {
    size_t size;
    const char *name;
    float color[3];
    float opacity;
    float cutoff;
    clv_alpha_test test;
    uint32_t texture;
    clv_wrap wrap[2];
    clv_blend blend;
    bool two_sided;
    bool front_only; // even if translucent, unless it is two-sided
    bool unlit;
    bool overbright; // painted dark, for a game whose light can double a colour
    bool sky;        // the texture is drawn unlit, at infinity
    bool nearest;    // texels are square when magnified, and a cut-out is tested on just one
    bool overhead;   // left out of the top view, as a ceiling is

    // Light. Either kind takes the place of the renderer's own shading, even if `unlit` is set.
    uint32_t lightmap;   // read at the vertices' lightmap_uv: bilinear, clamped, with no mipmaps
    float lightmap_gain; // light = gain x lightmap, which may pass 1
    // Doom's: the vertex colour's red is a sector's light level, from which the light falls with
    // the depth in view, in units of Doom's size. A level of 255 is full light at any depth. Green
    // and blue differ from red where the sector has coloured light or fog.
    bool sector_light;
    // Read where the texture is, and may differ in size. Its colour x its alpha is added after the
    // light, so a texel that is to be fullbright is black in the texture.
    uint32_t glow;

    // Sphere mapping: u = (1 + nx) / 2 and v = (1 - ny) / 2, for the normal in view space.
    bool sphere_mapped;  // the texture is read there, not at the vertices' uv
    uint32_t reflection; // is read there, and added to the blended result...
    float reflectivity;  // ...times this

    clv_sky_shape sky_shape;
    float sky_repeats;
    float sky_rows;     // of a panorama, or 0 for 128
    float uv_offset[2]; // added to u and v

    // Animation.
    float scroll[2]; // added to u and v each second; a sky's too
    // A stretch of the level's list of frames. If there are any, they take the texture's place in
    // turn, each for frame_seconds, starting with the first at time 0. `texture` is to be the
    // first.
    uint32_t first_frame, frame_count;
    float frame_seconds;
    // With any seconds, the cut-off goes linearly to the last in that time, and back, for ever.
    float last_cutoff, cutoff_seconds;
    // Shows where the alpha test fails, in place of a hole. The texture's alpha is then only a
    // mask.
    uint32_t dissolved;

    float lightmap_back; // is added to the lightmap's v where the back of a face is seen
    uint32_t unused;     // was padding, and is ignored

    // A stretch of the level's list of stages, at most CLV_MOST_STAGES. Unless the material is
    // `physical`, they are drawn in turn in place of its colour, texture, glow and reflection, or
    // over its sky box. Those members then stand for it where one texture must do, as in exports.
    // `blend` must be opaque only if the stages hide what is behind wherever the first is drawn.
    uint32_t first_stage, stage_count;
    float headroom; // stages draw on a picture that is 1 + this times darker than it is shown

    // Quake's liquids: u gains ripple x sin(pi v + seconds), and v likewise by u.
    float ripple;

    // An opaque surface's vertices move by this wave, where a depth buffer orders them. They move
    // along `sway_direction`, or their normals if that is zero. The wave's phase gains
    // sway_spread x (x + y + z) + sway_per_u x u.
    clv_wave sway;
    float sway_direction[3], sway_spread, sway_per_u;

    // glTF's metallic-roughness shading, under the renderer's own environment, in place of its
    // plain shading and of the glow. The stages are its maps.
    float metallic, roughness;
    float specular[3];  // the share of light that what is not metal reflects, seen head on
    float transmission; // the share of the rest that passes through
    // With transmission, `opacity` and `cutoff` include this factor, which stands for it in plain
    // shading. The rest of the opacity is the share of a pixel that the surface covers.
    float glass_opacity;
    bool physical;
    bool is_clear; // what passes through does not take the colour
} clv_material;

// Opaque white, seen from the front. It is inline so that `size` is that of the caller's headers.
static inline clv_material clv_plain_material(void)
{
    clv_material plain;
    memset(&plain, 0, sizeof plain);
    plain.size = sizeof plain;
    plain.name = "";
    plain.color[0] = plain.color[1] = plain.color[2] = plain.opacity = plain.lightmap_gain = 1;
    plain.texture = plain.lightmap = plain.glow = plain.reflection = plain.dissolved = CLV_NO_INDEX;
    plain.sky_repeats = 6;
    return plain;
}

CLV_END_DECLS

#endif
