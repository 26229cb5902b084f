// What a material's members mean together, and at a moment.
#ifndef SOURCE_MATERIAL_H
#define SOURCE_MATERIAL_H

#include "base/array.h"
#include "source/motion.h"

#include <cleave/material.h>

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

// The texel that a texture coordinate falls in, along a side of this size.
static inline size_t texel_along(double place, clv_wrap wrap, int size)
{
    place = wrap == CLV_WRAP_REPEAT   ? place - floor(place)
            : wrap == CLV_WRAP_MIRROR ? fabs(remainder(place, 2))
                                      : place;
    return place > 0 ? (size_t)lesser(place * size, size - 1) : 0;
}

static inline bool material_is_translucent(const clv_material *material)
{
    return material->blend != CLV_BLEND_OPAQUE;
}

static inline bool material_tests_alpha(const clv_material *material)
{
    return material->cutoff > 0 || material->cutoff_seconds > 0 ||
           material->test != CLV_ALPHA_GREATER;
}

// Whether its stages are drawn in place of its texture.
static inline bool material_is_staged(const clv_material *material)
{
    return material->stage_count > 0 && !material->physical;
}

// The tree orders what is translucent, so that must stay where the tree has it.
static inline bool material_sways(const clv_material *material)
{
    return material->sway.shape != CLV_WAVE_NONE && !material_is_translucent(material);
}

// Whether nothing behind its polygons shows, at any pixel.
static inline bool material_hides_all(const clv_material *material)
{
    return !material_is_translucent(material) && !material_sways(material) &&
           (!material_tests_alpha(material) || material->dissolved != NO_INDEX);
}

static inline bool material_shows_back(const clv_material *material)
{
    return material->two_sided || (material_is_translucent(material) && !material->front_only);
}

static inline bool material_scrolls(const clv_material *material)
{
    return material->scroll[0] != 0 || material->scroll[1] != 0;
}

static inline bool material_has_frames(const clv_material *material)
{
    return material->frame_count > 1 && material->frame_seconds > 0 &&
           !(material->sky && material->sky_shape == CLV_SKY_BOX);
}

// What is added to u or v. Whole repeats, of a mirrored texture too, are dropped so that a float
// suffices.
static inline float material_scroll_at(const clv_material *material, size_t axis, double time)
{
    double shift = material->scroll[axis] * time;
    return (float)(material->wrap[axis] == CLV_WRAP_CLAMP ? shift : fmod(shift, 2));
}

static inline float material_cutoff_at(const clv_material *material, double time)
{
    return (float)(material->cutoff + (material->last_cutoff - material->cutoff) *
                                          there_and_back(time, material->cutoff_seconds));
}

static inline uint32_t frame_shown_at(uint32_t count, double seconds_each, double time)
{
    double shown = fmod(floor(time / seconds_each), count);
    return (uint32_t)(shown < 0 ? shown + count : shown);
}

// For a material that has frames.
static inline uint32_t material_frame_at(const clv_material *material, double time)
{
    return frame_shown_at(material->frame_count, material->frame_seconds, time);
}

// The material with the texture and the cut-off of one moment. `frames` is its source's.
static inline clv_material material_at(clv_material material, const uint32_t *frames, double time)
{
    material.cutoff = material_cutoff_at(&material, time);
    if (material_has_frames(&material)) {
        material.texture = frames[material.first_frame + material_frame_at(&material, time)];
    }
    return material;
}

// The members that name an image, for an array of pointers.
#define MATERIAL_IMAGES(material)                                                                  \
    {                                                                                              \
        &(material)->texture, &(material)->lightmap, &(material)->glow, &(material)->reflection,   \
            &(material)->dissolved                                                                 \
    }

static inline bool material_is_animated(const clv_material *material)
{
    return material_scrolls(material) || material_has_frames(material) ||
           material->cutoff_seconds > 0 || material_is_staged(material) || material->ripple != 0 ||
           material_sways(material);
}

#endif
