// A built map as a game loads it, in any format of nodes, and checks of it by brute force.
#ifndef TESTS_DOOM_LOADED_MAP_H
#define TESTS_DOOM_LOADED_MAP_H

#include "doom/lump_lists.h"
#include "formats/doom/nodes/outline.h"

typedef struct loaded_seg {
    uint32_t vertices[2], line, side, partner; // the line is NO_INDEX for a miniseg
} loaded_seg;

typedef struct loaded_node {
    int32_t x, y, dx, dy; // in fixed point
    int boxes[2][4];      // top, bottom, left and right
    uint32_t children[2];
} loaded_node;

typedef struct loaded_map {
    const char *name;
    map_outline outline;
    bool is_gl;
    ARRAY(plan_point) vertices;
    ARRAY(loaded_seg) segs;
    index_array first_segs; // of each subsector, and one more
    ARRAY(loaded_node) nodes;
    byte_span reject, blockmap;
} loaded_map;

// With `prefers_gl`, from its GL_ lumps.
loaded_map load_map(const lump_list *wad, const lump *marker, bool prefers_gl);
void unload_map(loaded_map *map);

// By the game's descent, in fixed point.
uint32_t subsector_at(const loaded_map *map, plan_point point);
uint32_t sector_at(const loaded_map *map, plan_point point);

bool is_rejected(const loaded_map *map, size_t from, size_t to);

// The segs cover each side of each line, and lie in their nodes' boxes. GL subsectors are convex
// loops, whose partners match.
void assert_segs_are_sound(const loaded_map *map);

// At random points of random lines, where the sides before and after name one sector.
void assert_descent_finds_sectors(const loaded_map *map, int points);

// Each line is in just the blocks that it touches.
void assert_blockmap_is_exact(const loaded_map *map);

// No two sectors are rejected that lie along a random line, with no wall between them.
void assert_reject_allows_sight(const loaded_map *map, int lines);

#endif
