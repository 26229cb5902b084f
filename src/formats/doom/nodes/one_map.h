// Building one map's lumps.
#ifndef FORMATS_DOOM_NODES_ONE_MAP_H
#define FORMATS_DOOM_NODES_ONE_MAP_H

#include "formats/doom/lumps.h"

#include <cleave/tree.h>

// These three are in the order of the command line's choices.
typedef enum node_format {
    NODES_AUTO,
    NODES_VANILLA,
    NODES_EXTENDED,
    NODES_GL,
    NODES_KEEP,
} node_format;

typedef enum reject_mode {
    REJECT_FULL,
    REJECT_EMPTY,
    REJECT_KEEP,
} reject_mode;

typedef enum blockmap_mode {
    BLOCKMAP_BUILD,
    BLOCKMAP_KEEP,
    BLOCKMAP_EMPTY,
} blockmap_mode;

// Zero means the default throughout.
typedef struct rebuild_options {
    node_format nodes;
    reject_mode reject;
    blockmap_mode blockmap;
    bool adds_gl_nodes; // beside vanilla or extended ones
    bool compresses;
    const char *map; // the only one to build
    clv_effort effort;
    int threads;
} rebuild_options;

// In the order in which a WAD has them.
typedef enum built_lump {
    LUMP_VERTEXES,
    LUMP_SEGS,
    LUMP_SSECTORS,
    LUMP_NODES,
    LUMP_REJECT,
    LUMP_BLOCKMAP,
    LUMP_ZNODES,
    LUMP_GL_VERT,
    LUMP_GL_SEGS,
    LUMP_GL_SSECT,
    LUMP_GL_NODES,
    BUILT_LUMP_COUNT,
} built_lump;

typedef struct rebuilt_map {
    const char *name;
    const lump *lumps; // those of the input that follow the name and belong to the map
    size_t lump_count;
    bool is_built; // or else `error` names the damage, and the map stays as it was
    clv_error error;
    GPtrArray *warnings;
    GByteArray *made[BUILT_LUMP_COUNT]; // NULL for one that stays as it is
    char node_format[sizeof "vanilla"]; // or a signature such as "XNOD"; empty if they are kept
    size_t segs, subsectors, rejected_pairs;
} rebuilt_map;

// Fills in all of the map but its name and its lumps. `options->threads` is at least 1.
void rebuild_map(rebuilt_map *map, const rebuild_options *options);
void rebuilt_map_free(rebuilt_map *map);

#endif
