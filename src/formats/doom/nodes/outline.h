// What a node builder needs of a map: its lines, and the sectors on their sides.
#ifndef FORMATS_DOOM_NODES_OUTLINE_H
#define FORMATS_DOOM_NODES_OUTLINE_H

#include "compile/segs/seg_tree.h"
#include "formats/doom/lumps.h"

// The games hold coordinates in 16.16 fixed point.
#define FIXED_ONE 65536.0

typedef enum polyobject_role {
    NAMES_NO_POLYOBJECT,
    STARTS_POLYOBJECT, // whose other lines follow it round
    IS_IN_POLYOBJECT,
} polyobject_role;

typedef struct outline_line {
    uint32_t vertices[2];
    uint32_t sectors[2]; // as its sidedefs say, or NO_INDEX
    polyobject_role polyobject_role;
    int polyobject;
} outline_line;

typedef struct outline_thing {
    plan_point place;
    int type, angle;
} outline_thing;

typedef struct map_outline {
    bool is_udmf, has_hexen_specials;
    ARRAY(plan_point) vertices; // in a binary map, up to the last that a line uses
    ARRAY(outline_line) lines;
    ARRAY(outline_thing) things;
    size_t sector_count;
    sided_lines for_compiler; // the same lines, and then any that only mark a place
} map_outline;

// `lumps` are the map's own. Fails if a line refers to something that is not there. The outline is
// to be freed even then.
bool outline_read(map_outline *map, const lump *lumps, size_t count, clv_error *error);
void outline_free(map_outline *map);

// Tells the compiler of polyobjects, one-sided windows and self-referencing sectors. False when out
// of memory.
bool outline_allow_for_tricks(map_outline *map);

static inline uint32_t outline_sector_of(const map_outline *map, uint32_t side)
{
    return map->lines.items[side / 2].sectors[side % 2];
}

#endif
