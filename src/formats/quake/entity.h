// Entities: the keys and values that describe everything in a Quake level but its shape.
#ifndef FORMATS_QUAKE_ENTITY_H
#define FORMATS_QUAKE_ENTITY_H

#include "source/source.h"

typedef struct entity_pair {
    const char *key, *value;
} entity_pair;

typedef struct map_entity {
    const entity_pair *pairs;
    size_t pair_count;
    size_t first_brush, brush_count;
    bool has_geometry; // brushes, or blocks that were left out
    uint32_t line;
} map_entity;

typedef ARRAY(map_entity) map_entity_array;

// The last value given for the key, in any letter case, or "".
const char *entity_text(const map_entity *thing, const char *key);

// As in the game, what is absent or not a number is 0.
double entity_number(const map_entity *thing, const char *key);
clv_vec3 entity_vector(const map_entity *thing, const char *key);

// Whether the value is three finite numbers and nothing else.
bool entity_has_vector(const map_entity *thing, const char *key);

// The world's list of WADs.
const char *entity_wads(const map_entity *world);

// `pattern` is as for name_matches.
bool entity_is(const map_entity *thing, const char *pattern);

// In any letter case. A pattern that ends in "..." matches whatever starts with the rest of it.
bool name_matches(const char *name, const char *pattern);

// The view of a player who has just entered the level. Not given if there is no place to enter.
start_view entities_start(const map_entity *entities, size_t count);

// Adds them all to a source that has none yet, so that they keep their indices.
bool entities_keep(const map_entity_array *entities, clv_source *source, clv_error *error);

#endif
