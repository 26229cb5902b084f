#include "formats/quake/materials.h"

// Half-Life's "rendermode".
enum {
    RENDER_COLOR = 1,
    RENDER_TEXTURE = 2,
    RENDER_GLOW = 3,
    RENDER_ADDITIVE = 5,
};

// 8 texels of a liquid's 64.
#define LIQUID_RIPPLE 0.125F

// Engines take 0 as not set, and a key of the world with or without an underscore before it.
static float opacity_from(const map_entity *thing, const char *key, float otherwise)
{
    double value = entity_number(thing, key);
    return value > 0 ? (float)lesser(value, 1) : otherwise;
}

static float world_opacity(const map_entity *world, const char *underscored, float otherwise)
{
    return opacity_from(world, underscored + 1, opacity_from(world, underscored, otherwise));
}

liquid_opacities liquid_opacities_of(const map_entity *world)
{
    return (liquid_opacities){.water = world_opacity(world, "_wateralpha", 0.6F),
                              .slime = world_opacity(world, "_slimealpha", 0.75F),
                              .lava = world_opacity(world, "_lavaalpha", 0.9F),
                              .teleporter = world_opacity(world, "_telealpha", 0.9F)};
}

clv_material material_of_entity(const map_entity *owner)
{
    clv_material material = clv_plain_material();
    material.overbright = true;
    material.opacity = opacity_from(owner, "alpha", 1);
    double mode = entity_number(owner, "rendermode");
    if (mode == RENDER_COLOR || mode == RENDER_TEXTURE || mode == RENDER_GLOW ||
        mode == RENDER_ADDITIVE) {
        material.opacity = (float)clamp(entity_number(owner, "renderamt") / 255, 0, 1);
    }
    material.blend = mode == RENDER_ADDITIVE ? CLV_BLEND_ADDITIVE : CLV_BLEND_OPAQUE;
    material.two_sided = entity_number(owner, "_mirrorinside") != 0;

    return material;
}

clv_material material_of_surface(clv_material owner, surface side, const liquid_opacities *liquids)
{
    clv_material material = owner;
    if (side.substance == SUBSTANCE_SKY) {
        material = clv_plain_material();
        material.sky = true;

        return material;
    }
    material.opacity *= side.opacity;
    if (substance_is_liquid(side.substance)) {
        float usual = side.is_teleporter                  ? liquids->teleporter
                      : side.substance == SUBSTANCE_LAVA  ? liquids->lava
                      : side.substance == SUBSTANCE_SLIME ? liquids->slime
                                                          : liquids->water;
        material.opacity = material.opacity < 1 ? material.opacity : usual;
        material.two_sided = material.unlit = true;
        material.ripple = LIQUID_RIPPLE;
    } else if (side.substance == SUBSTANCE_MIST) {
        material.two_sided = true;
    }
    if (material.blend == CLV_BLEND_OPAQUE && material.opacity < 1) {
        material.blend = CLV_BLEND_ALPHA;
    }
    return material;
}

void material_without_texture(clv_material *material, substance kind)
{
    static const float tints[][3] = {
        [SUBSTANCE_SKY] = {0.45F, 0.6F, 0.8F},
        [SUBSTANCE_WATER] = {0.3F, 0.6F, 1},
        [SUBSTANCE_SLIME] = {0.4F, 0.9F, 0.2F},
        [SUBSTANCE_LAVA] = {1, 0.45F, 0.1F},
    };
    material->overbright = false;
    material->ripple = 0;
    if (kind == SUBSTANCE_SKY || substance_is_liquid(kind)) {
        memcpy(material->color, tints[kind], sizeof material->color);
    }
}

void material_with_image(clv_material *material, const map_image *picture, substance kind)
{
    material->texture = picture->image;
    material->glow = picture->has_glow ? picture->image + 1 : NO_INDEX;
    material->cutoff = picture->has_holes && material->blend == CLV_BLEND_OPAQUE ? 0.5F : 0;
    if (picture->is_missing) {
        material_without_texture(material, kind);
    }
}
