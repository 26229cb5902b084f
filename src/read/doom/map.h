// A map as its file gives it, in terms that cover the Doom, Hexen and UDMF formats.
#ifndef READ_DOOM_MAP_H
#define READ_DOOM_MAP_H

#include "base/input_limits.h"
#include "read/doom/lumps.h"

// Numbers are doubles throughout, as UDMF allows. An index is -1 where there is none. A texture's
// name is in upper case and held once in the map's `names`, or is NULL.

typedef struct map_vertex {
    double x, y;
    double heights[2]; // of the floor and the ceiling of a triangle that it is a corner of, or NaN
} map_vertex;

typedef struct map_line {
    double vertices[2], sides[2];
    double special, id, arguments[5]; // in Doom's numbering the tag is the id and argument 0
    double alpha;
    const char *style;
    bool unpegged[2]; // the lower and the upper
    bool is_translucent, sheet_repeats, blocks;
} map_line;

typedef struct map_side {
    double sector, offset[2], light;
    const char *textures[3]; // lower, upper and middle
    double part_offsets[3][2], part_scales[3][2];
    bool light_is_absolute, sheet_repeats, has_no_contrast;
} map_side;

typedef struct map_flat {
    const char *texture;
    double height, light;
    double offset[2], scale[2], degrees;
    double plane[4]; // a x + b y + c z + d = 0, if c is not 0
    bool light_is_absolute;
} map_flat;

typedef struct map_sector {
    map_flat flats[2];
    double light, id;
} map_sector;

typedef struct map_thing {
    double x, y, height, degrees, type, id, argument;
    bool in_medium_skill, in_single_play;
} map_thing;

typedef struct doom_map {
    bool has_hexen_specials;
    ARRAY(map_vertex) vertices;
    ARRAY(map_line) lines;
    ARRAY(map_side) sides;
    ARRAY(map_sector) sectors;
    ARRAY(map_thing) things;
    GStringChunk *names;
} doom_map;

// What a file need not spell out.
#define DEFAULT_VERTEX ((map_vertex){.heights = {NAN, NAN}})
#define DEFAULT_LINE ((map_line){.vertices = {-1, -1}, .sides = {-1, -1}, .alpha = 1})
#define DEFAULT_SIDE ((map_side){.sector = -1, .part_scales = {{1, 1}, {1, 1}, {1, 1}}})
#define DEFAULT_SECTOR ((map_sector){.flats = {{.scale = {1, 1}}, {.scale = {1, 1}}}, .light = 160})

// `lumps` are those that follow the map's name.
bool map_read_binary(doom_map *map, const lump *lumps, size_t count, clv_error *error);
bool map_read_udmf(doom_map *map, byte_span text, clv_error *error);

// Whether a lump of this name belongs to a map in a binary format.
bool map_owns_lump(const char *name);

static inline const char *map_hold_name(doom_map *map, const char *name)
{
    return !name[0] || strcmp(name, "-") == 0 ? NULL
                                              : g_string_chunk_insert_const(map->names, name);
}

// NO_INDEX unless the number is an index into so many items.
static inline uint32_t map_index(double number, size_t count)
{
    return number >= 0 && number < (double)count ? (uint32_t)number : NO_INDEX;
}

static inline bool map_is_deep_water(const doom_map *map, const map_line *line)
{
    enum {
        HEXEN_DEEP_WATER = 209,
        BOOM_DEEP_WATER = 242
    };
    return line->special == (map->has_hexen_specials ? HEXEN_DEEP_WATER : BOOM_DEEP_WATER);
}

// These take the plan that was made of the map, with the same lines and sectors.
bool map_slope_sectors(const doom_map *map, floor_plan *plan); // false when out of memory
void map_transfer_lights(const doom_map *map, floor_plan *plan);
void map_flood_sectors(const doom_map *map, clv_scene *scene);

// Sets `travels` to how far each sector's floor, and then its ceiling, can rise or sink.
bool map_add_machinery(const doom_map *map, clv_scene *scene, double *travels, clv_error *error);

#endif
