// A map as its file gives it, in terms that cover the Doom, Hexen and UDMF formats.
#ifndef FORMATS_DOOM_MAP_H
#define FORMATS_DOOM_MAP_H

#include "base/input_limits.h"
#include "formats/doom/lumps.h"
#include "formats/doom/omissions.h"

// Numbers are doubles throughout, as UDMF allows. An index is -1 where there is none. A texture's
// name is in upper case and held once in the map's `names`, or is NULL. A colour is 0xRRGGBB.
// Scrolling is what is added to a texture's offsets in each tic.

#define WHITE 0xFFFFFFU
#define NO_COLOR UINT32_MAX

typedef struct map_vertex {
    double x, y;
    double heights[2]; // of the floor and the ceiling of a triangle that it is a corner of, or NaN
} map_vertex;

typedef struct map_linedef {
    double vertices[2], sides[2];
    double special, id, arguments[5]; // in Doom's numbering the tag is the id and argument 0
    double alpha;
    const char *style, *more_ids;
    float scrolls[3][2]; // of the front's parts, by specials
    bool unpegged[2];    // the lower and the upper
    bool is_translucent, is_faint, sheet_repeats, blocks, blocks_players, blocks_all,
        sheet_is_solid, is_two_sided;
    // In Hexen's numbering: what sets its special off, and ZDoom's number for its lock.
    bool by_crossing, by_use, by_push, by_shot, by_others, repeats;
    double lock;
} map_linedef;

typedef struct map_sidedef {
    double sector, offset[2], light;
    const char *textures[3]; // lower, upper and middle
    double part_offsets[3][2], part_scales[3][2];
    double scroll[2], part_scrolls[3][2];
    bool light_is_absolute, sheet_repeats, has_no_contrast;
} map_sidedef;

typedef struct map_flat {
    const char *texture;
    const char *sky; // shown if the texture is the sky's flat
    double height, light;
    double velocity[2], scroll_mode; // east and north, in each tic; bit 0 of the mode turns it on
    uint32_t color;
    double offset[2], scale[2], degrees;
    double plane[4]; // a x + b y + c z + d = 0, if c is not 0
    bool light_is_absolute;
} map_flat;

typedef struct map_sector {
    map_flat flats[2];
    double light, id, special;
    const char *more_ids;
    uint32_t light_color, fog_color, wall_colors[2];
    double desaturation, fog_density; // the density is 0 where the light gives it
    uint32_t sky_line;                // the linedef that transfers a sky here, or NO_INDEX
    bool sky_is_mirrored;
} map_sector;

enum {
    SKILLS = 5,
    USUAL_SKILL = 3,
};

typedef struct map_thing {
    double x, y, height, degrees, type, id, arguments[4];
    bool in_skills[SKILLS]; // from the easiest
    bool in_modes[GAME_MODE_DEATHMATCH + 1];
} map_thing;

typedef struct doom_map {
    bool has_hexen_specials;
    play_request play; // with the skill filled in
    ARRAY(map_vertex) vertices;
    ARRAY(map_linedef) lines;
    ARRAY(map_sidedef) sides;
    ARRAY(map_sector) sectors;
    ARRAY(map_thing) things;
    const lump *lumps; // those after its name
    size_t lump_count;
    GStringChunk *names;
    omission_list omitted;
    clv_source *source; // gets the entities while the map is read
} doom_map;

// What a file need not spell out.
#define DEFAULT_VERTEX ((map_vertex){.heights = {NAN, NAN}})
#define DEFAULT_LINE ((map_linedef){.vertices = {-1, -1}, .sides = {-1, -1}, .alpha = 1})
#define DEFAULT_SIDE ((map_sidedef){.sector = -1, .part_scales = {{1, 1}, {1, 1}, {1, 1}}})
#define DEFAULT_FLAT                                                                               \
    {                                                                                              \
        .scale = {1, 1}, .color = WHITE                                                            \
    }
#define DEFAULT_SECTOR                                                                             \
    ((map_sector){.flats = {DEFAULT_FLAT, DEFAULT_FLAT},                                           \
                  .light = 160,                                                                    \
                  .light_color = WHITE,                                                            \
                  .fog_color = NO_COLOR,                                                           \
                  .wall_colors = {WHITE, WHITE},                                                   \
                  .sky_line = NO_INDEX})

// `lumps` are those that follow the map's name.
bool map_read_binary(doom_map *map, const lump *lumps, size_t count, clv_error *error);
bool map_read_udmf(doom_map *map, byte_span text, clv_error *error);

void map_free(doom_map *map); // all but its source

// A map starts with a marker lump of any name, which THINGS or TEXTMAP follows.
bool wad_starts_map(const lump_array *lumps, size_t index);

// How many of the lumps after the marker belong to its map.
size_t wad_count_map_lumps(const lump_array *lumps, size_t marker);

// Whether a lump of this name belongs to a map in a binary format.
bool map_owns_lump(const char *name);

static inline const char *map_hold_name(const doom_map *map, const char *name)
{
    return !name[0] || strcmp(name, "-") == 0 ? NULL
                                              : g_string_chunk_insert_const(map->names, name);
}

// NO_INDEX unless the number is an index into so many items.
static inline uint32_t map_index(double number, size_t count)
{
    return number >= 0 && number < (double)count ? (uint32_t)number : NO_INDEX;
}

// The sidedef on the right, for side 0, or on the left. NULL if there is none.
static inline const map_sidedef *map_side_of(const doom_map *map, const map_linedef *line, int side)
{
    uint32_t index = map_index(line->sides[side], map->sides.count);
    return index == NO_INDEX ? NULL : &map->sides.items[index];
}

static inline bool map_has_thing(const doom_map *map, const map_thing *thing)
{
    return thing->in_skills[map->play.skill - 1] && thing->in_modes[map->play.mode];
}

static inline map_object linedef_object(size_t index)
{
    return (map_object){"linedef", .index = (uint32_t)index};
}

static inline map_object sector_object(size_t index)
{
    return (map_object){"sector", .index = (uint32_t)index};
}

static inline map_object thing_object(size_t index)
{
    return (map_object){"thing", .index = (uint32_t)index};
}

#endif
