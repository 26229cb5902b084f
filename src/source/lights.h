// Point lights, and the small lightmaps that they light. Nothing casts a shadow.
#ifndef SOURCE_LIGHTS_H
#define SOURCE_LIGHTS_H

#include "source/motion.h"

// A lit patch's lightmap holds the light over this, so that it can pass 1.
#define LIT_PATCH_GAIN 2.0F

// At a distance d and an angle t to the normal, it adds colour x |cos t| x (1 - d / range).
typedef struct point_light {
    clv_vec3 position, color;
    double range;
    slide move;
} point_light;

// A flat face whose material's lightmap is its own.
typedef struct lit_patch {
    uint32_t material;
    clv_vec3 corner, across, down; // the lightmap's top left corner, and its two sides
    clv_vec3 normal;               // lights behind count only if the material shows its back
    clv_vec3 ambient;
} lit_patch;

// It takes the place of a terrain's two colours.
typedef struct terrain_lightmap {
    double scale[2], offset[2]; // take x and y to texels of the image
    uint32_t material;          // whose lightmap that is
} terrain_lightmap;

#endif
