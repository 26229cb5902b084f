#include "formats/dxf/styles.h"

// Colour 7 is black or white, whichever shows against the editor's background.
#define FOREGROUND 0x999999

enum {
    CODE_NAME = 2,
    CODE_LAYER = 8,
    CODE_COLOR_INDEX = 62,
    CODE_FLAGS = 70,
    CODE_TRUE_COLOR = 420,
    CODE_TRANSPARENCY = 440,
    CODE_APPLICATION = 1001,

    LAYER_FROZEN = 1,
    TRANSPARENCY_BY_BLOCK = 0x1000000,
    TRANSPARENCY_GIVEN = 0x2000000,
};

static int32_t color_of_hue(int32_t degrees, double value, double saturation)
{
    int32_t color = 0;
    for (int32_t channel = 0; channel < 3; channel++) {
        int32_t away = abs((degrees - 120 * channel + 540) % 360 - 180);
        color = color << 8 | (int32_t)(value * (1 - saturation * clamp(away / 60.0 - 1, 0, 1)));
    }
    return color;
}

// AutoCAD's palette: six pure hues, three greys, 24 hues in five shades of which each is full or
// pale, and six more greys.
static int32_t indexed_color(int32_t index)
{
    static const double shades[] = {255, 204, 153, 127, 76};
    if (index >= 1 && index <= 6) {
        return color_of_hue(60 * (index - 1), 255, 1);
    }
    if (index >= 10 && index < 250) {
        return color_of_hue(15 * (index / 10 - 1), shades[index % 10 / 2], index % 2 ? 0.5 : 1);
    }
    if (index >= 250 && index <= 255) {
        return 0x010101 * (51 + 204 * (index - 250) / 5);
    }
    return index == 8 ? 0x808080 : index == 9 ? 0xC0C0C0 : FOREGROUND;
}

static int32_t color_of(const dxf_record *record, int32_t otherwise)
{
    if (dxf_find(record, CODE_TRUE_COLOR)) {
        return dxf_integer(record, CODE_TRUE_COLOR) & 0xFFFFFF;
    }
    int32_t index = abs(dxf_integer(record, CODE_COLOR_INDEX));
    return !dxf_find(record, CODE_COLOR_INDEX) || index == 256 ? otherwise
           : index == 0                                        ? DXF_BY_BLOCK
                                                               : indexed_color(index);
}

static int32_t alpha_of(int32_t transparency, int32_t otherwise)
{
    return transparency & TRANSPARENCY_GIVEN      ? transparency & 255
           : transparency & TRANSPARENCY_BY_BLOCK ? DXF_BY_BLOCK
                                                  : otherwise;
}

// A layer need not be in the table.
static bool find_layer(dxf_styles *styles, word name, uint32_t *number, clv_error *error)
{
    if (!styles->layer_numbers) {
        styles->layer_numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    }
    name = name.length > 0 ? name : (word){"0", 1};
    g_autofree char *key = g_ascii_strdown(name.start, (gssize)name.length);
    const uint32_t *known = g_hash_table_lookup(styles->layer_numbers, key);
    *number = known ? *known : (uint32_t)styles->layers.count;
    if (known) {
        return true;
    }
    if (!ARRAY_PUSH(styles->layers, (dxf_layer){.color = FOREGROUND, .alpha = 255})) {
        return FAIL_MEMORY(error);
    }
    styles->layers.items[*number].name = g_strndup(name.start, name.length);
    g_hash_table_insert(styles->layer_numbers, g_steal_pointer(&key),
                        g_memdup2(number, sizeof *number));
    return true;
}

bool dxf_styles_define_layer(dxf_styles *styles, const dxf_record *record, clv_error *error)
{
    uint32_t number;
    if (!find_layer(styles, dxf_text(record, CODE_NAME), &number, error)) {
        return false;
    }
    dxf_layer *layer = &styles->layers.items[number];
    int32_t color = color_of(record, FOREGROUND);
    layer->color = color < 0 ? FOREGROUND : color;
    layer->is_off = dxf_integer(record, CODE_COLOR_INDEX) < 0;
    layer->is_frozen = dxf_integer(record, CODE_FLAGS) & LAYER_FROZEN;
    for (size_t i = 1; i < record->groups.count; i++) {
        const dxf_group *group = &record->groups.items[i];
        if (group[-1].code == CODE_APPLICATION && word_is(group[-1].text, "AcCmTransparency")) {
            int32_t alpha = alpha_of(dxf_whole(group->number), 255);
            layer->alpha = alpha < 0 ? 255 : alpha;
        }
    }
    return true;
}

bool dxf_styles_add(dxf_styles *styles, const dxf_record *record, uint32_t owner, uint32_t *index,
                    clv_error *error)
{
    dxf_style added = {0, DXF_BY_LAYER, DXF_BY_LAYER};
    if (owner != NO_INDEX) {
        added = styles->all.items[owner];
    } else if (!find_layer(styles, dxf_text(record, CODE_LAYER), &added.layer, error)) {
        return false;
    }
    added.color = color_of(record, added.color);
    added.alpha = alpha_of(dxf_integer(record, CODE_TRANSPARENCY), added.alpha);
    bool repeats = styles->all.count > 0 &&
                   memcmp(&styles->all.items[styles->all.count - 1], &added, sizeof added) == 0;
    *index = (uint32_t)styles->all.count - repeats;
    return repeats || ARRAY_PUSH(styles->all, added) || FAIL_MEMORY(error);
}

// In a block, an entity on layer 0 is on the layer of the INSERT. To freeze that layer hides the
// whole block.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the blocks are
static dxf_style inherit(const dxf_styles *styles, uint32_t index, const placed_node *block,
                         bool *is_frozen)
{
    dxf_style own = styles->all.items[index], outer = {own.layer, FOREGROUND, 255};
    if (block->outer) {
        outer = inherit(styles, block->via->style, block->outer, is_frozen);
    }
    own.layer = strcmp(styles->layers.items[own.layer].name, "0") == 0 ? outer.layer : own.layer;
    const dxf_layer *layer = &styles->layers.items[own.layer];
    *is_frozen |= layer->is_frozen;
    own.color = own.color == DXF_BY_LAYER   ? layer->color
                : own.color == DXF_BY_BLOCK ? outer.color
                                            : own.color;
    own.alpha = own.alpha == DXF_BY_LAYER   ? layer->alpha
                : own.alpha == DXF_BY_BLOCK ? outer.alpha
                                            : own.alpha;
    return own;
}

dxf_style dxf_styles_resolve(const dxf_styles *styles, uint32_t index, const placed_node *block)
{
    bool is_frozen = false;
    dxf_style style = inherit(styles, index, block, &is_frozen);
    style.layer = is_frozen || styles->layers.items[style.layer].is_off ? NO_INDEX : style.layer;
    return style;
}

void dxf_styles_free(dxf_styles *styles)
{
    for (size_t i = 0; i < styles->layers.count; i++) {
        g_free(styles->layers.items[i].name);
    }
    ARRAY_FREE(styles->layers);
    ARRAY_FREE(styles->all);
    g_clear_pointer(&styles->layer_numbers, g_hash_table_unref);
}
