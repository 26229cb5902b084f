// Building the nodes, blockmap and reject table of a WAD's maps.
#ifndef FORMATS_DOOM_NODES_REBUILD_H
#define FORMATS_DOOM_NODES_REBUILD_H

#include "formats/doom/nodes/one_map.h"

typedef struct rebuilt_wad {
    GBytes *input;
    lump_array lumps; // every entry of its directory
    ARRAY(rebuilt_map) maps;
} rebuilt_wad;

// Fails if the WAD cannot be read or lacks the map, but not for a damaged map. The result is to be
// freed in any case.
bool wad_rebuild(rebuilt_wad *wad, GBytes *input, const rebuild_options *options, clv_error *error);
void rebuilt_wad_free(rebuilt_wad *wad);

// The longest name of a map that fits after GL_.
#define LONGEST_GL_NAME (LUMP_NAME_LENGTH - 3)

// The lumps of glBSP follow a map's own: a marker GL_ with the map's name, and then its nodes.
bool is_gl_lump(const char *name, const char *map_name);

#endif
