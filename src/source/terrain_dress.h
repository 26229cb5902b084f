// What a terrain may have beyond its heights and tiles. In each of these structs, zero means none.
#ifndef SOURCE_TERRAIN_DRESS_H
#define SOURCE_TERRAIN_DRESS_H

#include "geometry/vec3.h"

enum {
    SPLAT_LAYERS = 4, // one for each channel of the map
};

// An image that lies on the grid. At a column and a row of nodes, which may be fractions, u is
// to_uv[0] . (column, row, 1), and likewise v. The image spans 0 to 1 from its top left corner.
typedef struct terrain_overlay {
    double to_uv[2][3];
    uint32_t image;
    bool is_given;
} terrain_overlay;

// The colour of the ground is that of its tiles, then the splat layers over that, then the drape.
typedef struct terrain_dress {
    clv_vec3 light_direction; // in which the light travels; zero is to the north
    double shadow;            // above 0 the light is a sun, and its shadows take this share away
    clv_vec3 zenith, horizon; // the sky's colours
    terrain_overlay drape, splat;
    double layer_repeats[SPLAT_LAYERS][2]; // of each texture in one tile, eastward and southward
    uint32_t layer_images[SPLAT_LAYERS];
    uint32_t layer_count;
    bool has_sky;
} terrain_dress;

// Where the nodes lie in the coordinate system of their elevation file.
typedef struct terrain_survey {
    double first[2]; // the easting and northing, or longitude and latitude, of the north-west node
    double step[2];  // to the next column and the next row, so that the second is negative
    uint32_t epsg_code;
    bool is_geographic;
} terrain_survey;

#define DRESS_IMAGES(dress)                                                                        \
    {                                                                                              \
        &(dress)->drape.image, &(dress)->splat.image, &(dress)->layer_images[0],                   \
            &(dress)->layer_images[1], &(dress)->layer_images[2], &(dress)->layer_images[3]        \
    }

static inline bool dress_has_images(const terrain_dress *dress)
{
    return dress->drape.is_given || dress->splat.is_given;
}

static inline bool dress_has_sun(const terrain_dress *dress)
{
    return dress->shadow > 0 && dress->light_direction.z < 0;
}

static inline bool dress_is_given(const terrain_dress *dress)
{
    return dress_has_images(dress) || dress->has_sky || !vec3_is_zero(dress->light_direction);
}

static inline bool survey_is_given(const terrain_survey *survey)
{
    return survey->step[0] > 0 && survey->step[1] < 0;
}

#endif
