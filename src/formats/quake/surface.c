#include "formats/quake/surface.h"

#include "formats/quake/entity.h"

#include <glib.h>

static surface liquid_of_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return (surface){name_matches(name, "lava...")    ? SUBSTANCE_LAVA
                     : name_matches(name, "slime...") ? SUBSTANCE_SLIME
                                                      : SUBSTANCE_WATER,
                     .opacity = 1, .is_hidden = g_str_has_suffix(lower, "skip"),
                     .is_teleporter = name_matches(name, "tele...")};
}

surface surface_of_name(const char *name)
{
    static const struct {
        const char *name;
        substance substance;
        bool is_splitter;
    } tools[] = {
        {"skip", SUBSTANCE_SOLID, false},     {"null", SUBSTANCE_SOLID, false},
        {"bevel", SUBSTANCE_SOLID, false},    {"caulk", SUBSTANCE_SOLID, false},
        {"trigger", SUBSTANCE_SOLID, false},  {"aaatrigger", SUBSTANCE_SOLID, false},
        {"clip", SUBSTANCE_CLIP, false},      {"playerclip", SUBSTANCE_CLIP, false},
        {"hint", SUBSTANCE_HINT, true},       {"hintskip", SUBSTANCE_HINT, false},
        {"areaportal", SUBSTANCE_HINT, true}, {"origin", SUBSTANCE_ORIGIN, false},
        {"nodraw", SUBSTANCE_NOTHING, false},
    };
    // Quake III's other tools, for when the script that describes them is not at hand.
    static const struct {
        const char *name;
        substance substance;
    } common[] = {
        {"fullclip", SUBSTANCE_CLIP},         {"full_clip", SUBSTANCE_CLIP},
        {"weapclip", SUBSTANCE_CLIP},         {"metalclip", SUBSTANCE_CLIP},
        {"slick", SUBSTANCE_SOLID},           {"cushion", SUBSTANCE_SOLID},
        {"watercaulk", SUBSTANCE_WATER},      {"botclip", SUBSTANCE_NOTHING},
        {"donotenter", SUBSTANCE_NOTHING},    {"nodr...", SUBSTANCE_NOTHING},
        {"clusterportal", SUBSTANCE_NOTHING}, {"antiportal", SUBSTANCE_NOTHING},
        {"lightgrid", SUBSTANCE_NOTHING},     {"skip", SUBSTANCE_NOTHING},
    };
    for (size_t i = 0; i < COUNT_OF(common) && name_matches(name, "common/..."); i++) {
        if (name_matches(name + strlen("common/"), common[i].name)) {
            return (surface){common[i].substance, .opacity = 1, .is_hidden = true};
        }
    }
    const char *slash = strrchr(name, '/');
    name = slash ? slash + 1 : name;
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (name_matches(name, tools[i].name)) {
            return (surface){tools[i].substance, .opacity = 1, .is_hidden = true,
                             .is_splitter = tools[i].is_splitter};
        }
    }
    if (name[0] == '*' || name[0] == '!') {
        return liquid_of_name(name + 1);
    }
    return (surface){name_matches(name, "sky...") ? SUBSTANCE_SKY : SUBSTANCE_SOLID, .opacity = 1,
                     .is_fence = name[0] == '{'};
}

surface surface_with_flags(surface named, uint32_t contents, uint32_t flags)
{
    static const struct {
        uint32_t bits;
        substance substance;
    } stated[] = {
        {CONTENTS_ORIGIN, SUBSTANCE_ORIGIN},
        {CONTENTS_SOLID, SUBSTANCE_SOLID},
        {CONTENTS_WINDOW, SUBSTANCE_WINDOW},
        {CONTENTS_LAVA, SUBSTANCE_LAVA},
        {CONTENTS_SLIME, SUBSTANCE_SLIME},
        {CONTENTS_WATER, SUBSTANCE_WATER},
        {CONTENTS_MIST | CONTENTS_AUX, SUBSTANCE_MIST},
        {CONTENTS_PLAYER_CLIP, SUBSTANCE_CLIP},
        {CONTENTS_MONSTER_CLIP, SUBSTANCE_NOTHING},
        {CONTENTS_AREA_PORTAL, SUBSTANCE_HINT},
    };
    surface side = named;
    for (size_t i = 0; i < COUNT_OF(stated) && !side.is_stated; i++) {
        side.is_stated = contents & stated[i].bits;
        side.substance = side.is_stated ? stated[i].substance : side.substance;
    }
    if (flags & (FLAG_HINT | FLAG_SKIP)) {
        side.substance = flags & FLAG_HINT ? SUBSTANCE_HINT : SUBSTANCE_NOTHING;
        side.is_stated = false;
        side.is_hidden = true;
    } else if (flags & FLAG_SKY) {
        side.substance = SUBSTANCE_SKY; // drawn, though old maps mark it "no draw" too
    } else {
        side.is_hidden |= (flags & FLAG_NO_DRAW) != 0;
    }
    if (side.substance == SUBSTANCE_SOLID &&
        flags & (FLAG_TRANS33 | FLAG_TRANS66 | FLAG_ALPHA_TEST)) {
        side.substance = SUBSTANCE_WINDOW;
    }
    side.opacity = flags & FLAG_TRANS33 ? 0.33F : flags & FLAG_TRANS66 ? 0.66F : 1;
    side.is_splitter |= flags & FLAG_HINT || contents & CONTENTS_AREA_PORTAL;
    side.is_detail = contents & (CONTENTS_DETAIL | CONTENTS_TRANSLUCENT);
    side.is_fence |= (flags & FLAG_ALPHA_TEST) != 0;
    return side;
}
