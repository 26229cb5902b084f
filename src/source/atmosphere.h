// The air of a level: fog, and the coloured light and fog of sectors.
#ifndef SOURCE_ATMOSPHERE_H
#define SOURCE_ATMOSPHERE_H

#include "geometry/box.h"
#include "geometry/plane.h"

#include <stdint.h>

// The share of a surface that fog hides, where x is density x the depth in view that lies in fog.
typedef enum fog_falloff {
    FOG_EXPONENTIAL, // 1 - exp(-x)
    FOG_SQUARED,     // 1 - exp(-x x), as in Quake's engines
    // The square root of x, as in Quake III. Only what lies within the bounds is fogged, and all
    // that is behind `surface` counts as depth in fog.
    FOG_ROOT,
    FOG_TINT, // the density, at any depth
} fog_falloff;

// Bounds that reach this far hold everything.
#define FOG_REACH 1e30

typedef struct fog_volume {
    clv_box bounds;
    clv_plane surface; // or zero
    float color[3], density;
    float sky; // the share of a sky, or of the background, that it hides from an eye within it
    fog_falloff falloff;
    clv_contents liquid; // unless empty, it shows only while the eye is in a brush of this
} fog_volume;

static inline clv_box fog_everywhere(void)
{
    return (clv_box){{-FOG_REACH, -FOG_REACH, -FOG_REACH}, {FOG_REACH, FOG_REACH, FOG_REACH}};
}

// For materials with `sector_light`. A source's atmospheres are numbered from 1. The number 0 is
// white light with no fog.
typedef struct atmosphere {
    float color[3];     // multiplies the light
    float desaturation; // from 0 to 1, which turns textures grey
    // In fog, light does not fall with depth. Instead a surface keeps exp(-density x depth) of its
    // own colour, and has the fog's for the rest.
    float fog_color[3];
    float fog_density;
} atmosphere;

// A vertex or a billboard has only its colour to carry a sector's light. Red is the level, and the
// bits in which green and blue differ from red are the atmosphere's number, so grey has none.
static inline void sector_color_set(uint8_t color[4], int level, uint32_t atmosphere_number)
{
    color[0] = (uint8_t)clamp(level, 0, UINT8_MAX);
    color[1] = (uint8_t)(color[0] ^ atmosphere_number);
    color[2] = (uint8_t)(color[0] ^ atmosphere_number >> 8);
}

static inline uint32_t sector_color_atmosphere(const uint8_t color[4])
{
    return (uint32_t)(color[0] ^ color[1]) | (uint32_t)(color[0] ^ color[2]) << 8;
}

#endif
