#include "read/quake/looks.h"

// Half-Life's "rendermode".
enum {
    RENDER_COLOR = 1,
    RENDER_TEXTURE = 2,
    RENDER_GLOW = 3,
    RENDER_ADDITIVE = 5,
};

// Engines take 0 as not set, and a key of the world with or without an underscore before it.
static float opacity_from(const entity *thing, const char *key, float otherwise)
{
    double value = entity_number(thing, key);
    return value > 0 ? (float)lesser(value, 1) : otherwise;
}

static float world_opacity(const entity *world, const char *underscored, float otherwise)
{
    return opacity_from(world, underscored + 1, opacity_from(world, underscored, otherwise));
}

liquid_looks looks_of_liquids(const entity *world)
{
    return (liquid_looks){.water = world_opacity(world, "_wateralpha", 0.6F),
                          .slime = world_opacity(world, "_slimealpha", 0.75F),
                          .lava = world_opacity(world, "_lavaalpha", 0.9F),
                          .teleporter = world_opacity(world, "_telealpha", 0.9F)};
}

material look_of_entity(const entity *owner)
{
    material look = material_plain();
    look.overbright = true;
    look.opacity = opacity_from(owner, "alpha", 1);
    double mode = entity_number(owner, "rendermode");
    if (mode == RENDER_COLOR || mode == RENDER_TEXTURE || mode == RENDER_GLOW ||
        mode == RENDER_ADDITIVE) {
        look.opacity = (float)clamp(entity_number(owner, "renderamt") / 255, 0, 1);
    }
    look.blend = mode == RENDER_ADDITIVE ? BLEND_ADDITIVE : BLEND_OPAQUE;
    look.two_sided = entity_number(owner, "_mirrorinside") != 0;
    look.passable = entity_is(owner, "func_illusionary...") || entity_is(owner, "func_water") ||
                    entity_is(owner, "func_detail_illusionary");
    return look;
}

material look_of_surface(material owner, surface side, const liquid_looks *liquids)
{
    material look = owner;
    if (side.substance == SUBSTANCE_SKY) {
        look = material_plain();
        look.sky = true;
        look.passable = owner.passable;
        return look;
    }
    look.opacity *= side.opacity;
    if (substance_is_liquid(side.substance)) {
        float usual = side.is_teleporter                  ? liquids->teleporter
                      : side.substance == SUBSTANCE_LAVA  ? liquids->lava
                      : side.substance == SUBSTANCE_SLIME ? liquids->slime
                                                          : liquids->water;
        look.opacity = look.opacity < 1 ? look.opacity : usual;
        look.two_sided = look.unlit = look.passable = true;
    } else if (side.substance == SUBSTANCE_MIST) {
        look.two_sided = look.passable = true;
    }
    if (look.blend == BLEND_OPAQUE && look.opacity < 1) {
        look.blend = BLEND_ALPHA;
    }
    return look;
}

void look_without_texture(material *look, substance kind)
{
    static const float tints[][3] = {
        [SUBSTANCE_SKY] = {0.45F, 0.6F, 0.8F},
        [SUBSTANCE_WATER] = {0.3F, 0.6F, 1},
        [SUBSTANCE_SLIME] = {0.4F, 0.9F, 0.2F},
        [SUBSTANCE_LAVA] = {1, 0.45F, 0.1F},
    };
    look->overbright = false;
    if (kind == SUBSTANCE_SKY || substance_is_liquid(kind)) {
        memcpy(look->color, tints[kind], sizeof look->color);
    }
}

void look_with_image(material *look, const map_image *picture, substance kind)
{
    look->texture = picture->image;
    look->glow = picture->has_glow ? picture->image + 1 : NO_INDEX;
    look->cutoff = picture->has_holes && look->blend == BLEND_OPAQUE ? 0.5F : 0;
    if (picture->is_missing) {
        look_without_texture(look, kind);
    }
}
