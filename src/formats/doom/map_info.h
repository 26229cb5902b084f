// What MAPINFO and its kin say of one map's sky, fog and light.
#ifndef FORMATS_DOOM_MAP_INFO_H
#define FORMATS_DOOM_MAP_INFO_H

#include "formats/doom/map.h"

// Names are held by the map.
typedef struct map_info {
    const char *skies[2];    // the second shows in sectors that ask for it, and may be NULL
    double sky_speeds[2];    // in texels a tic
    const char *sky_flat;    // the flat that stands for the sky
    uint32_t fog_colors[2];  // of all sectors, and of those under the sky; or NO_COLOR
    double fog_densities[2]; // likewise, or 0 where the light gives them
    double pixel_aspect;
    bool has_no_contrast, pans_in_world_units, start_has_height, has_two_sky_layers;
} map_info;

// Whatever the lumps do not say is as in the game.
map_info map_info_read(const doom_map *map, lump_stack *lumps);

#endif
