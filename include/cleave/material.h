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
