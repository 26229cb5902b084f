// Baked light. A source gets lamps, and compiling it with a clv_light_effort gives its surfaces
// lightmaps with shadows. A light of 1 shows a surface in its own colour, and up to 2 is stored.
#ifndef CLEAVE_LIGHT_H
#define CLEAVE_LIGHT_H

#include <cleave/source.h>

CLV_BEGIN_DECLS

// The fast one leaves out occlusion and bounces, and has few rays for the sky and soft shadows.
typedef enum clv_light_effort {
    CLV_LIGHT_NONE,
    CLV_LIGHT_FAST,
    CLV_LIGHT_FULL,
} clv_light_effort;

typedef enum clv_lamp_kind {
    CLV_LAMP_POINT,
    CLV_LAMP_SUN,
    CLV_LAMP_SKY,     // shines from half of all directions, round the one that is given
    CLV_LAMP_SURFACE, // every polygon of a material shines, from its front
} clv_lamp_kind;

// What is left of a point's light at a distance d, for a range r.
typedef enum clv_falloff {
    CLV_FALLOFF_LINEAR,   // 1 - d / r
    CLV_FALLOFF_INVERSE,  // r / d
    CLV_FALLOFF_SQUARE,   // (r / d) squared
    CLV_FALLOFF_SOFTENED, // (r / (r + d)) squared
    CLV_FALLOFF_NONE,
} clv_falloff;

// Its colour is what a surface gets that faces it: before any falloff from a point, under the whole
// of a sky, or close to a surface that shines.
typedef struct clv_lamp {
    size_t size;
    clv_lamp_kind kind;
    clv_vec3 color;
    clv_vec3 position;  // of a point
    clv_vec3 direction; // in which the light travels; for a point, only within a cone
    clv_falloff falloff;
    double range;
    // The full angles of a spotlight, in degrees. It fades from the inner one, if that is given.
    double cone, inner_cone;
    double spread; // for soft shadows: a point's radius, or a sun's in degrees
    uint32_t material;
    bool casts_no_shadow;
} clv_lamp;

typedef struct clv_baking {
    size_t size;
    double texel;           // the distance between samples; by default to suit the level's area
    clv_vec3 ambient;       // is added everywhere
    double occlusion_depth; // what is nearer than this darkens the ambient light
    uint32_t bounces;
} clv_baking;

// Either makes the source one that can be baked.
bool clv_source_add_lamp(clv_source *source, const clv_lamp *lamp, clv_error *error);
bool clv_source_set_baking(clv_source *source, const clv_baking *baking, clv_error *error);

CLV_END_DECLS

#endif
