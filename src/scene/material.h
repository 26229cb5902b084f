// How a surface looks.
#ifndef SCENE_MATERIAL_H
#define SCENE_MATERIAL_H

#include "base/array.h"

typedef struct image {
    const char *name;
    int width, height;
    uint8_t *pixels; // RGBA, top row first, alpha not premultiplied
} image;

// With c = colour x texture x vertex colour, and a = opacity x their alphas:
typedef enum blend_mode {
    BLEND_OPAQUE,        // c
    BLEND_ALPHA,         // c a + behind (1 - a)
    BLEND_PREMULTIPLIED, // c + behind (1 - a)
    BLEND_ADDITIVE,      // c a + behind
} blend_mode;

typedef enum wrap_mode {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR,
} wrap_mode;

typedef struct material {
    const char *name;
    float color[3];
    float opacity;
    float cutoff;     // a pixel whose a is below this is cut out
    uint32_t texture; // into the scene's images, or NO_INDEX
    wrap_mode wrap[2];
    blend_mode blend;
    bool two_sided;
    bool unlit;
    bool sky;      // the texture is drawn unlit, as a dome at infinity
    bool thin;     // a sheet, with no inside behind it
    bool passable; // traces and sweeps go through it
} material;

// Opaque white, seen from the front.
static inline material material_plain(void)
{
    return (material){.name = "", .color = {1, 1, 1}, .opacity = 1, .texture = NO_INDEX};
}

static inline bool material_is_translucent(const material *look)
{
    return look->blend != BLEND_OPAQUE;
}

static inline bool material_shows_back(const material *look)
{
    return look->two_sided || material_is_translucent(look);
}

#endif
