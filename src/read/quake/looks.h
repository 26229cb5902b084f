// How a surface looks, given what it is and the entity that it belongs to.
#ifndef READ_QUAKE_LOOKS_H
#define READ_QUAKE_LOOKS_H

#include "read/quake/entity.h"
#include "read/quake/images.h"
#include "read/quake/surface.h"

// The opacity of each liquid, which the world's entity may set.
typedef struct liquid_looks {
    float water, slime, lava, teleporter;
} liquid_looks;

liquid_looks looks_of_liquids(const entity *world);

// What the entity's keys and class say about all its surfaces.
material look_of_entity(const entity *owner);

// Adds what the surface says. The name, the texture and its holes are left to the caller.
material look_of_surface(material owner, surface side, const liquid_looks *liquids);

// Gives the look its texture, with its holes and its glow.
void look_with_image(material *look, const map_image *picture, substance kind);

// Tints skies and liquids whose texture is missing, so that they can be told from walls.
void look_without_texture(material *look, substance kind);

#endif
