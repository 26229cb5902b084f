// Finding points that are equal to the bit.
#ifndef GEOMETRY_POINT_TABLE_H
#define GEOMETRY_POINT_TABLE_H

#include "base/hash.h"
#include "base/index_table.h"
#include "geometry/vec3.h"

static inline uint64_t hash_point(uint64_t state, clv_vec3 point)
{
    return hash_double(hash_double(hash_double(state, point.x), point.y), point.z);
}

// Sets `first` to the index in the table whose point equals points[index]. If there is none, that
// is `index`, which is added. False when out of memory.
static inline bool points_find_or_add(index_table *known, const clv_vec3 *points, uint32_t index,
                                      uint32_t *first)
{
    index_search search = {.hash = hash_point(0, points[index])};
    while ((*first = index_table_next(known, &search)) != NO_INDEX) {
        if (vec3_equal(points[*first], points[index])) {
            return true;
        }
    }
    *first = index;
    return index_table_add(known, search.hash, index);
}

#endif
