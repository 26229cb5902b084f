// A source's colours are sRGB values, as in images and on screens. glTF's factors and vertex
// colours are amounts of light.
#ifndef FORMATS_GLTF_SRGB_H
#define FORMATS_GLTF_SRGB_H

#include "geometry/vec3.h"

// Both clamp to 0..1, and keep its ends exactly.

static inline double srgb_of_light(double light)
{
    return light >= 1          ? 1
           : light > 0.0031308 ? 1.055 * pow(light, 1 / 2.4) - 0.055
                               : 12.92 * clamp(light, 0, 1);
}

static inline double light_of_srgb(double value)
{
    return value >= 1        ? 1
           : value > 0.04045 ? pow((value + 0.055) / 1.055, 2.4)
                             : clamp(value, 0, 1) / 12.92;
}

#endif
