// A terrain's light and sky, in the terms that the level file and the command line share.
#ifndef FORMATS_HEIGHTMAP_LIGHTING_H
#define FORMATS_HEIGHTMAP_LIGHTING_H

#include "source/terrain_dress.h"

#include <glib.h>

// The elevations that a sun may have, and the share of the light that its shadows take as a rule.
#define LOWEST_SUN 0.1
#define HIGHEST_SUN 90
#define USUAL_SHADOW 0.5

// In degrees clockwise from north, or NaN if the name is none of the compass points.
static inline double compass_azimuth(const char *name)
{
    static const char *const points[] = {"north", "north-east", "east", "south-east",
                                         "south", "south-west", "west", "north-west"};
    for (int i = 0; i < 8; i++) {
        if (g_ascii_strcasecmp(name, points[i]) == 0) {
            return 45.0 * i;
        }
    }
    return NAN;
}

// The direction in which light travels from this place in the sky, in degrees.
static inline clv_vec3 light_from(double azimuth, double elevation)
{
    double east = sin(radians(azimuth)), north = cos(radians(azimuth));
    bool is_square = fmod(azimuth, 90) == 0;
    return (clv_vec3){-(is_square ? round(east) : east) * cos(radians(elevation)),
                      -(is_square ? round(north) : north) * cos(radians(elevation)),
                      -sin(radians(elevation))};
}

// Gives it a clear day's sky, unless it has one.
static inline void dress_with_sky(terrain_dress *dress)
{
    if (!dress->has_sky) {
        dress->has_sky = true;
        dress->zenith = (clv_vec3){0.24, 0.46, 0.82};
        dress->horizon = (clv_vec3){0.78, 0.86, 0.94};
    }
}

#endif
