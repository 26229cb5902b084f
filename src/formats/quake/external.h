// Prefabs: ericw-tools' misc_external_map, a point entity that stands for another .map's brushes.
#ifndef FORMATS_QUAKE_EXTERNAL_H
#define FORMATS_QUAKE_EXTERNAL_H

#include "formats/quake/map_text.h"

// Gives each such entity its file's brushes, in place, and the class that it is to become.
bool map_text_place_externals(reader *in, map_text *parsed);

#endif
