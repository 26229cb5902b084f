#include "formats/quake/roles.h"

#include <glib.h>

bool entity_is_late_trigger(const map_entity *thing)
{
    static const char *const functions[] = {"trigger_once", "trigger_multiple", "SUB_UseTargets",
                                            NULL};
    return entity_is(thing, "info_notnull") &&
           g_strv_contains(functions, entity_text(thing, "use"));
}

entity_kind entity_kind_of(const map_entity *thing)
{
    static const struct {
        const char *classname;
        entity_kind kind;
    } classes[] = {
        {"worldspawn", ENTITY_WORLD},
        {"", ENTITY_WORLD},
        {"func_group", ENTITY_WORLD},
        {"func_detail", ENTITY_DETAIL},
        {"func_detail_wall", ENTITY_DETAIL_WALL},
        {"func_detail_fence", ENTITY_DETAIL_FENCE},
        {"func_detail_illusionary", ENTITY_DETAIL_ILLUSION},
        {"func_illusionary_visblocker", ENTITY_DETAIL_ILLUSION},
        {"func_areaportal", ENTITY_AREA_PORTAL},
        {"func_illusionary", ENTITY_ILLUSION},
        {"func_ladder", ENTITY_TRIGGER},
        {"trigger_...", ENTITY_TRIGGER},
    };
    const char *classname = entity_text(thing, "classname");
    if (entity_is_late_trigger(thing)) {
        return ENTITY_TRIGGER;
    }
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (name_matches(classname, classes[i].classname)) {
            return classes[i].kind;
        }
    }
    return ENTITY_MODEL;
}

// The first side that has a substance decides, and a side with Quake II's contents wins over one
// without. There are two exceptions: one hint side makes a hint brush, and one transparent side
// makes a window.
substance substance_of_brush(const surface *sides, size_t count)
{
    surface first = {.substance = SUBSTANCE_NOTHING};
    bool has_window = false;
    for (const surface *side = sides; side < sides + count; side++) {
        if (side->substance == SUBSTANCE_HINT) {
            return SUBSTANCE_HINT;
        }
        if (!first.is_stated && (first.substance == SUBSTANCE_NOTHING || side->is_stated)) {
            first = *side;
        }
        has_window |= side->substance == SUBSTANCE_WINDOW;
    }
    return has_window && first.substance == SUBSTANCE_SOLID ? SUBSTANCE_WINDOW : first.substance;
}

static brush_role role_of_solid(entity_kind owner, const surface *sides, size_t count)
{
    bool is_detail = owner == ENTITY_DETAIL || owner == ENTITY_DETAIL_WALL, has_gaps = false;
    for (const surface *side = sides; side < sides + count; side++) {
        is_detail |= side->is_detail;
        has_gaps |= side->is_fence || side->is_hidden;
    }
    // qbsp keeps whole a face that a detail wall partly covers, which shows only through gaps.
    if (owner == ENTITY_DETAIL_FENCE || (owner == ENTITY_DETAIL_WALL && has_gaps)) {
        return BRUSH_SEE_THROUGH;
    }
    return is_detail ? BRUSH_DETAIL : BRUSH_STRUCTURAL;
}

brush brush_with_role(entity_kind owner, const surface *sides, size_t count)
{
    static const brush usual[] = {
        [SUBSTANCE_SOLID] = {.contents = CLV_CONTENTS_SOLID, .role = BRUSH_STRUCTURAL},
        [SUBSTANCE_SKY] = {.contents = CLV_CONTENTS_SKY, .role = BRUSH_STRUCTURAL},
        [SUBSTANCE_WATER] = {.contents = CLV_CONTENTS_WATER, .role = BRUSH_STRUCTURAL},
        [SUBSTANCE_SLIME] = {.contents = CLV_CONTENTS_SLIME, .role = BRUSH_STRUCTURAL},
        [SUBSTANCE_LAVA] = {.contents = CLV_CONTENTS_LAVA, .role = BRUSH_STRUCTURAL},
        [SUBSTANCE_WINDOW] = {.contents = CLV_CONTENTS_SOLID, .role = BRUSH_SEE_THROUGH},
        [SUBSTANCE_MIST] = {.role = BRUSH_ILLUSION},
        [SUBSTANCE_CLIP] = {.role = BRUSH_CLIP},
        [SUBSTANCE_HINT] = {.role = BRUSH_HINT},
        [SUBSTANCE_ORIGIN] = {.role = BRUSH_TRIGGER},
        [SUBSTANCE_NOTHING] = {.role = BRUSH_TRIGGER},
    };
    substance kind = substance_of_brush(sides, count);
    bool is_illusion = owner == ENTITY_DETAIL_ILLUSION || owner == ENTITY_ILLUSION;
    if (owner == ENTITY_TRIGGER || (is_illusion && kind == SUBSTANCE_CLIP)) {
        kind = SUBSTANCE_NOTHING;
    } else if (owner == ENTITY_AREA_PORTAL) {
        kind = SUBSTANCE_HINT;
    } else if (is_illusion && usual[kind].contents == CLV_CONTENTS_SOLID) {
        kind = SUBSTANCE_MIST;
    }
    brush solid = usual[kind];
    solid.role = kind == SUBSTANCE_SOLID ? role_of_solid(owner, sides, count) : solid.role;
    return solid;
}

bool entity_is_passable(const map_entity *thing)
{
    return entity_is(thing, "func_illusionary...") || entity_is(thing, "func_water") ||
           entity_is(thing, "func_detail_illusionary");
}

collision collision_of_surface(bool owner_is_passable, surface side)
{
    return (collision){.passable = owner_is_passable || substance_is_liquid(side.substance) ||
                                   side.substance == SUBSTANCE_MIST};
}
