// The material of a surface, given what the surface is and the entity that it belongs to.
#ifndef FORMATS_QUAKE_MATERIALS_H
#define FORMATS_QUAKE_MATERIALS_H

#include "formats/quake/entity.h"
#include "formats/quake/images.h"
#include "formats/quake/surface.h"

// The opacity of each liquid, which the world's entity may set.
typedef struct liquid_opacities {
    float water, slime, lava, teleporter;
} liquid_opacities;

liquid_opacities liquid_opacities_of(const map_entity *world);

// What the entity's keys and class say about all its surfaces.
clv_material material_of_entity(const map_entity *owner);

// Adds what the surface says. The name, the texture and its holes are left to the caller.
clv_material material_of_surface(clv_material owner, surface side, const liquid_opacities *liquids);

// Gives the material its texture, with its alpha test and its glow.
void material_with_image(clv_material *material, const map_image *picture, substance kind);

// Tints skies and liquids whose texture is missing, so that they can be told from walls.
void material_without_texture(clv_material *material, substance kind);

#endif
