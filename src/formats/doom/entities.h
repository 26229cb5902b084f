// A map's things, and its linedefs and sectors that have a special or a tag, as entities.
//
// The classes are "thing", "linedef" and "sector". Each has the key "index", its number in the map.
// A UDMF map gives the other keys as written, in lower case. A binary map gives its fields under
// UDMF's names, so a tag is "id", with the flags as one number under "flags".
#ifndef FORMATS_DOOM_ENTITIES_H
#define FORMATS_DOOM_ENTITIES_H

#include "source/source.h"

typedef struct numeric_key {
    const char *name;
    int value;
} numeric_key;

// `position` is NULL for a linedef or a sector. A thing's z is its height above its floor.
bool map_add_entity(clv_source *source, const char *class_name, size_t index,
                    const clv_vec3 *position, uint32_t line, clv_error *error);

// To the last entity.
bool map_add_keys(clv_source *source, const numeric_key *keys, size_t count, clv_error *error);

#endif
