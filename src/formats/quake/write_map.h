// Writing brushes and entities as a .map in Valve's format 220, whose sides have texture axes.
#ifndef FORMATS_QUAKE_WRITE_MAP_H
#define FORMATS_QUAKE_WRITE_MAP_H

#include "solid/brushes.h"

// `place` and `grid` are those that the brushes were made with. A Quake level's textures keep their
// names. Any other's are written to textures/NAME/ beside the file, and `image_count` counts them.
bool write_quake_map(const char *path, const clv_scene *scene, const brush_set *brushes,
                     const transform *place, double grid, size_t *image_count, clv_error *error);

#endif
