#include "formats/doom/omissions.h"

#include <stdarg.h>

static const char *const descriptions[OMISSION_KINDS] = {
    [OMIT_POLYOBJECTS] = "polyobjects, which stay where the editor has them",
    [OMIT_PORTALS] = "portals",
    [OMIT_SKY_BOXES] = "sky boxes",
    [OMIT_SKY_LAYERS] = "the second layer of the sky",
    [OMIT_MIRRORS] = "mirrors and reflections",
    [OMIT_HORIZONS] = "horizon lines",
    [OMIT_SLOPE_THINGS] = "the slopes of Vavoom's things",
    [OMIT_BRIDGE_THINGS] = "bridge things",
    [OMIT_WATER_ZONES] = "swimming in a sector with no 3D floor",
    [OMIT_FALSE_FLOORS] = "false floors among 3D floors",
    [OMIT_SLAB_MOTION] = "the motion of 3D floors",
    [OMIT_DYNAMIC_LIGHTS] = "dynamic lights",
    [OMIT_WALL_LIGHTS] = "wall light transfers and the light of single wall parts",
    [OMIT_GLOWS] = "glowing flats",
    [OMIT_COLOR_EFFECTS] = "colour gradients, added colours and the colours of sprites",
    [OMIT_COLORMAPS] = "colormaps",
    [OMIT_SKEWS] = "skewed textures",
    [OMIT_ETERNITY_SCROLLERS] = "Eternity's scrolling keys",
    [OMIT_UNKNOWN_THINGS] = "things that Doom II does not have",
    [OMIT_THING_STYLES] = "the scale, alpha and style of single things",
    [OMIT_ACTORS] = "changes to the game's things",
    [OMIT_SCRIPTS] = "ACS scripts",
    [OMIT_ANIMATIONS] = "the animations of ANIMDEFS",
    [OMIT_TRANSLATIONS] = "the translations and colormaps of patches",
    [OMIT_REPLACEMENTS] = "the remap and define statements of TEXTURES",
};

typedef struct number_range {
    int first, last;
    omission_kind kind;
} number_range;

void omissions_note(omission_list *list, omission_kind kind, const char *format, ...)
{
    if (kind < OMISSION_KINDS && list->kinds[kind].count++ == 0) {
        va_list values;
        va_start(values, format);
        g_vsnprintf(list->kinds[kind].first, sizeof list->kinds[kind].first, format, values);
        va_end(values);
    }
}

// The first range that holds the number decides.
static omission_kind kind_in(const number_range *ranges, size_t count, double number,
                             omission_kind otherwise)
{
    for (size_t i = 0; i < count; i++) {
        if (number >= ranges[i].first && number <= ranges[i].last) {
            return ranges[i].kind;
        }
    }
    return otherwise;
}

omission_kind omission_of_special(double special)
{
    static const number_range ranges[] = {
        {1, 1, OMIT_POLYOBJECTS},   {5, 5, OMIT_POLYOBJECTS}, {9, 9, OMIT_HORIZONS},
        {16, 16, OMIT_WALL_LIGHTS}, {57, 57, OMIT_PORTALS},   {156, 156, OMIT_PORTALS},
        {182, 182, OMIT_MIRRORS},   {301, 301, OMIT_PORTALS},
    };
    return kind_in(ranges, COUNT_OF(ranges), special, OMISSION_KINDS);
}

omission_kind omission_of_thing(double type)
{
    // clang-format off
    static const number_range ranges[] = {
        {118, 118, OMIT_BRIDGE_THINGS}, {5061, 5065, OMIT_BRIDGE_THINGS}, {9990, 9991, OMIT_BRIDGE_THINGS},
        {1500, 1501, OMIT_SLOPE_THINGS},
        {1502, 1503, OMIT_DYNAMIC_LIGHTS}, {9800, 9890, OMIT_DYNAMIC_LIGHTS},
        {5006, 5006, OMIT_SKY_BOXES}, {9080, 9081, OMIT_SKY_BOXES}, {9083, 9083, OMIT_SKY_BOXES},
        {9045, 9045, OMIT_WATER_ZONES}, {9077, 9078, OMIT_PORTALS}, {9300, 9303, OMIT_POLYOBJECTS},
        // Starts, landings, spawners, editors' cameras, sounds, marks, and things that are read
        // for their effect. None is seen in the game.
        {0, 4, OMISSION_KINDS}, {11, 11, OMISSION_KINDS}, {14, 14, OMISSION_KINDS},
        {23, 23, OMISSION_KINDS}, {87, 87, OMISSION_KINDS}, {89, 89, OMISSION_KINDS},
        {1400, 1411, OMISSION_KINDS}, {1504, 1505, OMISSION_KINDS}, {4001, 4004, OMISSION_KINDS},
        {5001, 5004, OMISSION_KINDS}, {9001, 9001, OMISSION_KINDS}, {9013, 9013, OMISSION_KINDS},
        {9024, 9025, OMISSION_KINDS}, {9038, 9048, OMISSION_KINDS}, {9070, 9084, OMISSION_KINDS},
        {9500, 9503, OMISSION_KINDS}, {9510, 9511, OMISSION_KINDS},
        {9600, 9605, OMISSION_KINDS}, {9982, 9983, OMISSION_KINDS}, {9989, 9999, OMISSION_KINDS},
        {14001, 14165, OMISSION_KINDS}, {32000, 32000, OMISSION_KINDS},
    };
    // clang-format on
    return kind_in(ranges, COUNT_OF(ranges), type, OMIT_UNKNOWN_THINGS);
}

// A number may be written in any way.
static bool is_plain(word value, const char *plain)
{
    char *end, shortest[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_dtostr(shortest, sizeof shortest, g_ascii_strtod(value.start, &end));
    bool is_number = value.length > 0 && end == value.start + value.length;
    return word_index(is_number ? (word){shortest, strlen(shortest)} : value, plain) >= 0;
}

omission_kind omission_of_key(word block, word key, word value)
{
    // `keys` are how the keys start. `plain` lists the values that change nothing.
    static const struct {
        const char *block, *keys[6];
        omission_kind kind;
        const char *plain;
    } rules[] = {
        {"linedef", {"portal"}, OMIT_PORTALS, "0"},
        {"sidedef", {"light_"}, OMIT_WALL_LIGHTS, "0"},
        {"sidedef",
         {"uppercolor_", "lowercolor_", "coloradd_", "colorization_"},
         OMIT_COLOR_EFFECTS,
         "0 16777215"},
        {"sidedef", {"skew_"}, OMIT_SKEWS, "0 none"},
        {"sector", {"portalfloor", "portalceiling"}, OMIT_PORTALS, "0"},
        {"sector", {"floor_reflect", "ceiling_reflect"}, OMIT_MIRRORS, "0"},
        {"sector", {"floorglowcolor", "ceilingglowcolor"}, OMIT_GLOWS, "0 -1"},
        {"sector",
         {"color_sprites", "coloradd_", "colorization_"},
         OMIT_COLOR_EFFECTS,
         "0 16777215"},
        {"sector", {"colormap"}, OMIT_COLORMAPS, "colormap"},
        {"sector", {"waterzone"}, OMIT_WATER_ZONES, "false"},
        {"sector", {"scroll_"}, OMIT_ETERNITY_SCROLLERS, "0 none"},
        {"sector", {"skyfloor2", "skyceiling2"}, OMIT_SKY_LAYERS, "-"},
        {"thing", {"scale", "alpha", "renderstyle"}, OMIT_THING_STYLES, "1 normal"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        for (const char *const *start = rules[i].keys; word_is(block, rules[i].block) && *start;
             start++) {
            if (word_is((word){key.start, MIN(key.length, strlen(*start))}, *start) &&
                !is_plain(value, rules[i].plain)) {
                return rules[i].kind;
            }
        }
    }
    return OMISSION_KINDS;
}

void omissions_warn(const omission_list *list, clv_source *source)
{
    for (omission_kind kind = 0; kind < OMISSION_KINDS; kind++) {
        const omission *found = &list->kinds[kind];
        if (found->count == 1) {
            source_warn(source, WARNING_UNKNOWN_NAME, "left out %s (%s)", descriptions[kind],
                        found->first);
        } else if (found->count > 1) {
            source_warn(source, WARNING_UNKNOWN_NAME, "left out %s (%s, and %zu more)",
                        descriptions[kind], found->first, found->count - 1);
        }
    }
}
