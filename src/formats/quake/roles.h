// The part that a brush plays, by its sides and its entity's class, as qbsp decides it.
#ifndef FORMATS_QUAKE_ROLES_H
#define FORMATS_QUAKE_ROLES_H

#include "formats/quake/entity.h"
#include "formats/quake/surface.h"

typedef enum entity_kind {
    // Their brushes are the world's.
    ENTITY_WORLD,
    ENTITY_DETAIL,
    ENTITY_DETAIL_WALL,
    ENTITY_DETAIL_FENCE,
    ENTITY_DETAIL_ILLUSION,
    ENTITY_AREA_PORTAL,

    // Each is a model of its own.
    ENTITY_MODEL,
    ENTITY_ILLUSION,
    ENTITY_TRIGGER,
} entity_kind;

entity_kind entity_kind_of(const map_entity *thing);

// Mappers give an info_notnull the name of a function to run when it is used. With some, it then
// becomes a trigger.
bool entity_is_late_trigger(const map_entity *thing);

static inline bool entity_kind_is_model(entity_kind kind)
{
    return kind >= ENTITY_MODEL;
}

static inline bool entity_has_model(const map_entity *thing)
{
    return thing->brush_count > 0 && entity_number(thing, "_omitbrushes") == 0 &&
           entity_kind_is_model(entity_kind_of(thing));
}

// What the brush is made of, where its sides may disagree.
substance substance_of_brush(const surface *sides, size_t count);

// Has the contents and the role. Whatever fills no space has empty contents.
brush brush_with_role(entity_kind owner, const surface *sides, size_t count);

static inline bool brush_role_is_drawn(brush_role role)
{
    return role != BRUSH_CLIP && role != BRUSH_HINT && role != BRUSH_TRIGGER;
}

// Whether traces go through all of the entity's surfaces.
bool entity_is_passable(const map_entity *thing);

collision collision_of_surface(bool owner_is_passable, surface side);

#endif
