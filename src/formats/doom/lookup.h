// Finding a map's linedefs by their sectors and by their places, and the sector of a point.
#ifndef FORMATS_DOOM_LOOKUP_H
#define FORMATS_DOOM_LOOKUP_H

#include "formats/doom/map.h"
#include "geometry/box_index.h"

// The plan has the map's linedefs and sectors. A side is twice its linedef, plus 1 for the left.
typedef struct map_lookup {
    const doom_map *map;
    const floor_plan *plan;
    uint32_t *first_side, *next_side; // a list for each sector, in rising order
    box_index lines;                  // at a height of 0; built when it is first needed
    clv_box bounds;
} map_lookup;

map_lookup lookup_open(const doom_map *map, const floor_plan *plan);
void lookup_close(map_lookup *lookup);

#define FOR_EACH_SIDE(lookup, sector, side)                                                        \
    for (uint32_t side = (lookup)->first_side[sector]; (side) != NO_INDEX;                         \
         (side) = (lookup)->next_side[side])

const box_index *lookup_lines(map_lookup *lookup);

// The first side that a ray to the east meets, or NO_INDEX.
uint32_t lookup_side_east_of(map_lookup *lookup, plan_point point);

// That of the side to its east, or NO_INDEX in the void.
uint32_t lookup_sector_at(map_lookup *lookup, plan_point point);

static inline uint32_t lookup_sector_of(const map_lookup *lookup, uint32_t side)
{
    return plan_sidedef(lookup->plan, side)->sector;
}

static inline double lookup_height(const map_lookup *lookup, uint32_t sector, int flat)
{
    return lookup->map->sectors.items[sector].flats[flat].height;
}

// From its floor to its ceiling.
clv_box lookup_sector_bounds(const map_lookup *lookup, uint32_t sector);

// The middle of a side at a player's eye, and the way that the side faces.
clv_vec3 lookup_side_point(const map_lookup *lookup, uint32_t side);
clv_vec3 lookup_side_normal(const map_lookup *lookup, uint32_t side);

#endif
