// What a .map's keys say about its light, as ericw-tools reads them.
#ifndef FORMATS_QUAKE_LIGHTS_H
#define FORMATS_QUAKE_LIGHTS_H

#include "formats/quake/map_text.h"

// Fills in the plan of a source that has the map's brushes. The styles must have been assigned.
bool map_add_lights(clv_source *source, const map_text *parsed, clv_error *error);

// Whether the light depends on the colours of textures that have no holes.
bool map_lights_need_colors(const map_text *parsed);

#endif
