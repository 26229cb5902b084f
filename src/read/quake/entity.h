// Entities: the keys and values that describe everything in a Quake level but its shape.
#ifndef READ_QUAKE_ENTITY_H
#define READ_QUAKE_ENTITY_H

#include "scene/scene.h"

typedef struct entity_pair {
    const char *key, *value;
} entity_pair;

typedef struct entity {
    const entity_pair *pairs;
    size_t pair_count;
    size_t first_brush, brush_count;
    bool has_geometry; // brushes, or blocks that were left out
    uint32_t line;
} entity;

typedef ARRAY(entity) entity_array;

// The last value given for the key, in any letter case, or "".
const char *entity_text(const entity *thing, const char *key);

// As in the game, what is absent or not a number is 0.
double entity_number(const entity *thing, const char *key);
clv_vec3 entity_vector(const entity *thing, const char *key);

// Whether the value is three finite numbers and nothing else.
bool entity_has_vector(const entity *thing, const char *key);

// The world's list of WADs.
const char *entity_wads(const entity *world);

// `pattern` is as for name_matches.
bool entity_is(const entity *thing, const char *pattern);

// In any letter case. A pattern that ends in "..." matches whatever starts with the rest of it.
bool name_matches(const char *name, const char *pattern);

// The view of a player who has just entered the level. Not given if there is no place to enter.
scene_start entities_start(const entity *entities, size_t count);

#endif
