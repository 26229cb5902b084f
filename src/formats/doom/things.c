// A map's things as billboards, as a player finds them at the chosen skill and in the chosen mode,
// and the player's start.
#include "formats/common/textures.h"
#include "formats/doom/materials.h"
#include "formats/doom/thing_traits.h"

enum {
    SPECTRE = 58,
    EYE_HEIGHT = 41,
    ROTATIONS = 8,
};

// The game shows 90 degrees across a picture of 320 by 200.
#define GAME_FOV 64.0
#define SPECTRE_OPACITY 0.4F

// A sprite's four letters and its frame, then * if it lights itself.
typedef struct thing_kind {
    int type;
    char frame[7];
    int hang; // from the ceiling down to its feet, if it hangs
} thing_kind;

// clang-format off
static const thing_kind kinds[] = {
    {5, "BKEYA", 0}, {6, "YKEYA", 0}, {7, "SPIDA", 0}, {8, "BPAKA", 0}, {9, "SPOSA", 0},
    {10, "PLAYW", 0}, {12, "PLAYW", 0}, {13, "RKEYA", 0}, {15, "PLAYN", 0}, {16, "CYBRA", 0},
    {17, "CELPA", 0}, {18, "POSSL", 0}, {19, "SPOSL", 0}, {20, "TROOM", 0}, {21, "SARGN", 0},
    {22, "HEADL", 0}, {24, "POL5A", 0}, {25, "POL1A", 0}, {26, "POL6A", 0}, {27, "POL4A", 0},
    {28, "POL2A", 0}, {29, "POL3A*", 0}, {30, "COL1A", 0}, {31, "COL2A", 0}, {32, "COL3A", 0},
    {33, "COL4A", 0}, {34, "CANDA*", 0}, {35, "CBRAA*", 0}, {36, "COL5A", 0}, {37, "COL6A", 0},
    {38, "RSKUA", 0}, {39, "YSKUA", 0}, {40, "BSKUA", 0}, {41, "CEYEA*", 0}, {42, "FSKUA*", 0},
    {43, "TRE1A", 0}, {44, "TBLUA*", 0}, {45, "TGRNA*", 0}, {46, "TREDA*", 0}, {47, "SMITA", 0},
    {48, "ELECA", 0}, {49, "GOR1A", 68}, {50, "GOR2A", 84}, {51, "GOR3A", 84}, {52, "GOR4A", 68},
    {53, "GOR5A", 52}, {54, "TRE2A", 0}, {55, "SMBTA*", 0}, {56, "SMGTA*", 0}, {57, "SMRTA*", 0},
    {58, "SARGA", 0}, {59, "GOR2A", 84}, {60, "GOR4A", 68}, {61, "GOR3A", 52}, {62, "GOR5A", 52},
    {63, "GOR1A", 68}, {64, "VILEA", 0}, {65, "CPOSA", 0}, {66, "SKELA", 0}, {67, "FATTA", 0},
    {68, "BSPIA", 0}, {69, "BOS2A", 0}, {70, "FCANA*", 0}, {71, "PAINA", 0}, {72, "KEENA", 72},
    {73, "HDB1A", 88}, {74, "HDB2A", 88}, {75, "HDB3A", 64}, {76, "HDB4A", 64}, {77, "HDB5A", 64},
    {78, "HDB6A", 64}, {79, "POB1A", 0}, {80, "POB2A", 0}, {81, "BRS1A", 0}, {82, "SGN2A", 0},
    {83, "MEGAA*", 0}, {84, "SSWVA", 0}, {85, "TLMPA*", 0}, {86, "TLP2A*", 0}, {88, "BBRNA", 0},
    {2001, "SHOTA", 0}, {2002, "MGUNA", 0}, {2003, "LAUNA", 0}, {2004, "PLASA", 0},
    {2005, "CSAWA", 0}, {2006, "BFUGA", 0}, {2007, "CLIPA", 0}, {2008, "SHELA", 0},
    {2010, "ROCKA", 0}, {2011, "STIMA", 0}, {2012, "MEDIA", 0}, {2013, "SOULA*", 0},
    {2014, "BON1A", 0}, {2015, "BON2A", 0}, {2018, "ARM1A", 0}, {2019, "ARM2A", 0},
    {2022, "PINVA*", 0}, {2023, "PSTRA*", 0}, {2024, "PINSA*", 0}, {2025, "SUITA*", 0},
    {2026, "PMAPA*", 0}, {2028, "COLUA*", 0}, {2035, "BAR1A", 0}, {2045, "PVISA*", 0},
    {2046, "BROKA", 0}, {2047, "CELLA", 0}, {2048, "AMMOA", 0}, {2049, "SBOXA", 0},
    {3001, "TROOA", 0}, {3002, "SARGA", 0}, {3003, "BOSSA", 0}, {3004, "POSSA", 0},
    {3005, "HEADA", 0}, {3006, "SKULA*", 0},
};
// clang-format on

typedef struct rotation {
    const lump *sprite;
    bool mirrored;
} rotation;

// A lump's name gives a frame and a rotation, and perhaps a second pair that its mirror image
// serves for. Rotation 0 stands for all eight.
static void find_rotations(const lump_stack *stack, const char *frame, rotation found[ROTATIONS])
{
    for (const lump *at = stack->lumps.items; at < stack->lumps.items + stack->lumps.count; at++) {
        bool is_of_sprite = at->space == SPACE_SPRITES && memcmp(at->name, frame, 4) == 0;
        for (int pair = 4; is_of_sprite && pair <= 6; pair += 2) {
            for (int k = 0; k < ROTATIONS && at->name[pair] == frame[4]; k++) {
                if ((at->name[pair + 1] == '0' || at->name[pair + 1] == '1' + k) &&
                    (!found[k].sprite || found[k].sprite->rank <= at->rank)) {
                    found[k] = (rotation){at, pair == 6};
                }
            }
        }
    }
}

static bool add_view(picture_cache *pictures, const thing_kind *kind, rotation side, picture shown)
{
    clv_source *source = pictures->in->source;
    clv_material made = doom_material(side.sprite->name, shown.image);
    made.wrap[0] = made.wrap[1] = CLV_WRAP_CLAMP;
    made.two_sided = true;
    if (kind->type == SPECTRE) {
        made.opacity = SPECTRE_OPACITY;
        made.color[0] = made.color[1] = made.color[2] = 0;
    }
    material_choose_blend(&made, shown.is_graded ? ALPHA_GRADED : ALPHA_CUT_OUT);
    // The game draws feet a little below the floor, over it. Here the floor would hide them.
    int bottom = shown.top - shown.height;
    double across = fabs(shown.scale[0]), down = fabs(shown.scale[1]);
    billboard_view view = {.material = (uint32_t)source->materials.count,
                           .left = (float)(-shown.left / across),
                           .bottom = (float)((kind->hang ? bottom : MAX(bottom, 0)) / down),
                           .width = (float)(shown.width / across),
                           .height = (float)(shown.height / down),
                           .mirrored = side.mirrored};
    return source_add_material(source, made, pictures->in->error) &&
           source_add_billboard_views(source, &view, 1, pictures->in->error);
}

// The billboard is left with no views if its sprite lumps are missing.
static bool add_views(picture_cache *pictures, const thing_kind *kind, billboard *figure)
{
    rotation sides[ROTATIONS] = {0};
    find_rotations(&pictures->lumps, kind->frame, sides);
    uint32_t count = sides[0].sprite == sides[ROTATIONS / 2].sprite ? 1 : ROTATIONS;
    figure->first_view = (uint32_t)pictures->in->source->billboard_views.count;
    for (uint32_t k = 0; k < count; k++) {
        rotation side = sides[sides[k].sprite ? k : 0];
        picture shown;
        if (!picture_cache_sprite(pictures, side.sprite, &shown)) {
            return false;
        }
        if (!side.sprite || shown.image == NO_INDEX) {
            return true;
        }
        if (!add_view(pictures, kind, side, shown)) {
            return false;
        }
    }
    figure->view_count = count;
    return true;
}

// Of several starts for player 1, the last is the player. A deathmatch map may have none.
static void find_start(const doom_map *map, const map_info *info, clv_source *source)
{
    for (const map_thing *thing = map->things.items; thing < map->things.items + map->things.count;
         thing++) {
        if (thing->type == PLAYER_ONE ||
            (thing->type == DEATHMATCH_START && !source->start.given)) {
            clv_vec3 eye = {thing->x, thing->y,
                            EYE_HEIGHT + (info->start_has_height ? thing->height : 0)};
            clv_vec3 heading = {cos(radians(thing->degrees)), sin(radians(thing->degrees)), 0};
            source->start = (start_view){.given = true,
                                         .eye = eye,
                                         .target = vec3_add_scaled(eye, heading, 128),
                                         .fov = GAME_FOV};
            source->plans.items->start_is_above_floor = true;
        }
    }
}

// COUNT_OF(kinds) if it has no sprite.
static size_t kind_index(double type)
{
    size_t k = 0;
    while (k < COUNT_OF(kinds) && kinds[k].type != type) {
        k++;
    }
    return k;
}

bool map_thing_is_unknown(double type)
{
    return kind_index(type) == COUNT_OF(kinds) && omission_of_thing(type) == OMIT_UNKNOWN_THINGS;
}

bool map_add_things(doom_map *map, material_set *materials)
{
    picture_cache *pictures = &materials->pictures;
    floor_plan *plan = pictures->in->source->plans.items;
    billboard figures[COUNT_OF(kinds)] = {0};
    bool is_tried[COUNT_OF(kinds)] = {0};
    if (map->things.count > 0) {
        find_start(map, &materials->info, pictures->in->source);
    }
    pictures->in->source->start.pixel_aspect = materials->info.pixel_aspect;
    for (size_t i = 0; i < map->things.count; i++) {
        const map_thing *thing = &map->things.items[i];
        size_t k = kind_index(thing->type);
        bool is_there = map_has_thing(map, thing);
        omission_kind lost = k == COUNT_OF(kinds) ? omission_of_thing(thing->type) : OMISSION_KINDS;
        if (is_there || lost != OMIT_UNKNOWN_THINGS) {
            omissions_note(&map->omitted, lost, "thing %zu of type %g", i, thing->type);
        }
        if (k == COUNT_OF(kinds) || !is_there) {
            continue;
        }
        if (!is_tried[k] && !add_views(pictures, &kinds[k], &figures[k])) {
            return false;
        }
        is_tried[k] = true;
        plan_thing made = {figures[k], kinds[k].hang ? CEILING : FLOOR, kinds[k].frame[5] == '*'};
        made.figure.position = (clv_vec3){
            thing->x, thing->y, kinds[k].hang ? -kinds[k].hang - thing->height : thing->height};
        made.figure.heading = (float)thing->degrees;
        made.figure.color[3] = UINT8_MAX;
        if (made.figure.view_count > 0 && !ARRAY_PUSH(plan->things, made)) {
            return FAIL_MEMORY(pictures->in->error);
        }
    }
    return true;
}
