// The coloured light and the fog of a sector, for materials with `sector_light`.
#ifndef SOURCE_ATMOSPHERE_H
#define SOURCE_ATMOSPHERE_H

#include "geometry/vec3.h"

#include <stdint.h>

// A source's atmospheres are numbered from 1. The number 0 is white light with no fog.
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
