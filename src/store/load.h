// Loads a level's source and scene from their sections. Both lie in the mapped file and in the
// group's arena, and are never destroyed. The caller frees only the terrains' height ranges, and
// must do so after a failure too.
#ifndef STORE_LOAD_H
#define STORE_LOAD_H

#include "store/group.h"

// Reads the source of any group. The movers' bodies, the floor plans and the terrains are left out,
// because they have groups of their own.
clv_source *group_read_source(section_group *group, clv_error *error);

// Call this on a level's own group after group_read_source. It reads the level's other groups into
// that source, and returns the scene.
clv_scene *group_read_scene(section_group *group, uint32_t chunk_number, clv_error *error);

#endif
