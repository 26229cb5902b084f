// What every compiled level must satisfy.
#ifndef QUAKE_LEVEL_CHECKS_H
#define QUAKE_LEVEL_CHECKS_H

#include "quake/engine_level.h"

// All that an engine's loader and its renderers take for granted.
void check_lumps(const engine_level *level);

// Against brute force over the map's brushes, at so many points: each model's three hulls, and the
// PVS along as many lines of sight.
void check_against_brushes(const engine_level *level, const char *map_path, size_t points);

#endif
