// Maps in Doom's binary format, and in Hexen's, which has longer linedefs and things.
#include "formats/doom/entities.h"
#include "formats/doom/map.h"

enum {
    NO_SIDE = 0xFFFF,
    LINE_BLOCKS = 1,
    LINE_UPPER_UNPEGGED = 8,
    LINE_LOWER_UNPEGGED = 16,
    LINE_TWO_SIDED = 4,
    // Doom's flags leave a thing out of a mode, and Hexen's put it in. Boom's two count only in a
    // map from an editor that knows of them, and so leaves the reserved bit clear.
    DOOM_THING_MULTIPLAYER = 16,
    BOOM_THING_NOT_DEATHMATCH = 32,
    BOOM_THING_NOT_COOP = 64,
    BOOM_THING_RESERVED = 256,
    HEXEN_THING_SINGLE_PLAY = 256,
    HEXEN_LINE_REPEATS = 0x200,
    HEXEN_ACTIVATION_SHIFT = 10,
    HEXEN_LINE_SET_ID = 121,
    HEXEN_3D_FLOOR = 160,
    HEXEN_PLANE_ALIGN = 181,
    HEXEN_TRANSLUCENT_LINE = 208,
    HEXEN_LINE_BLOCKS_PLAYERS = 0xC000,
    // Flags in the arguments of those specials.
    SHEET_REPEATS = 16,
    SHEET_IS_SOLID = 32,
    FLOOR_HAS_LINE_ID = 8,
};

bool map_owns_lump(const char *name)
{
    static const char *const names[] = {"THINGS",   "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS",
                                        "SSECTORS", "NODES",    "SECTORS",  "REJECT",   "BLOCKMAP",
                                        "BEHAVIOR", "SCRIPTS",  NULL};
    return g_strv_contains(names, name);
}

static const char *name_at(doom_map *map, const uint8_t *field)
{
    char name[LUMP_NAME_LENGTH + 1];
    lump_name_from(field, name);
    return map_hold_name(map, name);
}

static bool add_vertex(doom_map *map, const uint8_t *record)
{
    map_vertex point = DEFAULT_VERTEX;
    point.x = i16_at(record);
    point.y = i16_at(record + 2);
    return ARRAY_PUSH(map->vertices, point);
}

// Hexen's five arguments, a byte each.
static bool add_arguments(doom_map *map, const uint8_t *bytes)
{
    numeric_key keys[] = {{"arg0", bytes[0]},
                          {"arg1", bytes[1]},
                          {"arg2", bytes[2]},
                          {"arg3", bytes[3]},
                          {"arg4", bytes[4]}};
    return map_add_keys(map->source, keys, COUNT_OF(keys), NULL);
}

static bool add_line_entity(doom_map *map, const map_linedef *line, const uint8_t *record)
{
    numeric_key keys[] = {
        {"special", (int)line->special}, {"id", (int)line->id}, {"flags", (int)u16_at(record + 4)}};
    return map_add_entity(map->source, "linedef", map->lines.count, NULL, 0, NULL) &&
           map_add_keys(map->source, keys, COUNT_OF(keys), NULL) &&
           (!map->has_hexen_specials || add_arguments(map, record + 7));
}

// Hexen's linedef has no id and only a byte for each argument, so some specials carry the rest.
static void read_hexen_special(map_linedef *line, const uint8_t *record)
{
    const uint8_t *arguments = record + 7;
    line->special = record[6];
    for (size_t k = 0; k < COUNT_OF(line->arguments); k++) {
        line->arguments[k] = arguments[k];
    }
    unsigned flags = 0;
    if (record[6] == HEXEN_LINE_SET_ID) {
        line->id = arguments[0] + 256 * arguments[4];
        flags = arguments[1];
    } else if (record[6] == HEXEN_TRANSLUCENT_LINE) {
        line->id = arguments[0];
        flags = arguments[3];
    } else if (record[6] == HEXEN_PLANE_ALIGN) {
        line->id = arguments[2];
    } else if (record[6] == HEXEN_3D_FLOOR && !(arguments[1] & FLOOR_HAS_LINE_ID)) {
        line->arguments[0] += 256 * arguments[4];
    }
    line->sheet_repeats = flags & SHEET_REPEATS;
    line->sheet_is_solid = flags & SHEET_IS_SOLID;
    line->blocks_players = u16_at(record + 4) & HEXEN_LINE_BLOCKS_PLAYERS;
    line->repeats = u16_at(record + 4) & HEXEN_LINE_REPEATS;
    bool *activations[] = {&line->by_crossing, &line->by_use,  &line->by_others, &line->by_shot,
                           &line->by_push,     &line->by_shot, &line->by_use,    &line->by_shot};
    *activations[u16_at(record + 4) >> HEXEN_ACTIVATION_SHIFT & 7] = true;
}

// Indices are unsigned, so that a map may have more than 32,767 of anything.
static bool add_line(doom_map *map, const uint8_t *record)
{
    map_linedef line = DEFAULT_LINE;
    const uint8_t *sides = record + (map->has_hexen_specials ? 12 : 10);
    for (size_t k = 0; k < 2; k++) {
        line.vertices[k] = u16_at(record + 2 * k);
        line.sides[k] = u16_at(sides + 2 * k) == NO_SIDE ? -1.0 : u16_at(sides + 2 * k);
    }
    line.blocks = u16_at(record + 4) & LINE_BLOCKS;
    line.is_two_sided = u16_at(record + 4) & LINE_TWO_SIDED;
    line.unpegged[LOWER] = u16_at(record + 4) & LINE_LOWER_UNPEGGED;
    line.unpegged[UPPER] = u16_at(record + 4) & LINE_UPPER_UNPEGGED;
    if (map->has_hexen_specials) {
        read_hexen_special(&line, record);
    } else {
        line.special = u16_at(record + 6);
        line.id = line.arguments[0] = u16_at(record + 8);
    }
    return ((line.special == 0 && line.id == 0) || add_line_entity(map, &line, record)) &&
           ARRAY_PUSH(map->lines, line);
}

static bool add_side(doom_map *map, const uint8_t *record)
{
    map_sidedef side = DEFAULT_SIDE;
    side.offset[0] = i16_at(record);
    side.offset[1] = i16_at(record + 2);
    side.textures[UPPER] = name_at(map, record + 4);
    side.textures[LOWER] = name_at(map, record + 12);
    side.textures[MIDDLE] = name_at(map, record + 20);
    side.sector = u16_at(record + 28);
    return ARRAY_PUSH(map->sides, side);
}

static bool add_sector(doom_map *map, const uint8_t *record)
{
    map_sector sector = DEFAULT_SECTOR;
    for (size_t which = FLOOR; which <= CEILING; which++) {
        sector.flats[which].height = i16_at(record + 2 * which);
        sector.flats[which].texture = name_at(map, record + 4 + LUMP_NAME_LENGTH * which);
    }
    sector.light = i16_at(record + 20);
    sector.special = u16_at(record + 22);
    sector.id = u16_at(record + 24);
    numeric_key keys[] = {{"special", (int)u16_at(record + 22)}, {"id", (int)u16_at(record + 24)}};
    bool is_entity = keys[0].value != 0 || keys[1].value != 0;
    return (!is_entity ||
            (map_add_entity(map->source, "sector", map->sectors.count, NULL, 0, NULL) &&
             map_add_keys(map->source, keys, COUNT_OF(keys), NULL))) &&
           ARRAY_PUSH(map->sectors, sector);
}

static bool add_thing_entity(doom_map *map, const map_thing *thing, unsigned flags,
                             const uint8_t *record)
{
    numeric_key keys[] = {{"type", (int)thing->type},
                          {"x", (int)thing->x},
                          {"y", (int)thing->y},
                          {"angle", (int)thing->degrees},
                          {"flags", (int)flags}};
    bool done = map_add_entity(map->source, "thing", map->things.count,
                               &(clv_vec3){thing->x, thing->y, thing->height}, 0, NULL) &&
                map_add_keys(map->source, keys, COUNT_OF(keys), NULL);
    if (done && map->has_hexen_specials) {
        numeric_key more[] = {
            {"height", (int)thing->height}, {"id", (int)thing->id}, {"special", record[14]}};
        done = map_add_keys(map->source, more, COUNT_OF(more), NULL) &&
               add_arguments(map, record + 15);
    }
    return done;
}

// One bit stands for the two easiest skills, and one for the two hardest.
static void read_thing_flags(map_thing *thing, unsigned flags, bool is_hexen)
{
    static const unsigned skill_bits[SKILLS] = {1, 1, 2, 4, 4};
    static const unsigned left_out_by[] = {DOOM_THING_MULTIPLAYER, BOOM_THING_NOT_COOP,
                                           BOOM_THING_NOT_DEATHMATCH};
    for (size_t i = 0; i < SKILLS; i++) {
        thing->in_skills[i] = flags & skill_bits[i];
    }
    unsigned known = flags & BOOM_THING_RESERVED ? flags & DOOM_THING_MULTIPLAYER : flags;
    for (size_t i = 0; i < COUNT_OF(left_out_by); i++) {
        thing->in_modes[i] =
            is_hexen ? flags & (unsigned)HEXEN_THING_SINGLE_PLAY << i : !(known & left_out_by[i]);
    }
}

static bool add_thing(doom_map *map, const uint8_t *record)
{
    bool is_hexen = map->has_hexen_specials;
    const uint8_t *place = record + (is_hexen ? 2 : 0), *rest = record + (is_hexen ? 8 : 4);
    unsigned flags = u16_at(rest + 4);
    map_thing thing = {.x = i16_at(place),
                       .y = i16_at(place + 2),
                       .height = is_hexen ? i16_at(place + 4) : 0,
                       .degrees = i16_at(rest),
                       .type = u16_at(rest + 2),
                       .id = is_hexen ? u16_at(record) : 0};
    read_thing_flags(&thing, flags, is_hexen);
    for (size_t k = 0; is_hexen && k < COUNT_OF(thing.arguments); k++) {
        thing.arguments[k] = record[15 + k];
    }
    return add_thing_entity(map, &thing, flags, record) && ARRAY_PUSH(map->things, thing);
}

static const lump *lump_named(const lump *lumps, size_t count, const char *name)
{
    for (size_t i = 0; i < count && map_owns_lump(lumps[i].name); i++) {
        if (strcmp(lumps[i].name, name) == 0) {
            return &lumps[i];
        }
    }
    return NULL;
}

bool map_read_binary(doom_map *map, const lump *lumps, size_t count, clv_error *error)
{
    static const struct {
        const char *name;
        size_t sizes[2]; // of a record in Doom's format and in Hexen's
        bool (*add)(doom_map *map, const uint8_t *record);
    } tables[] = {{"VERTEXES", {4, 4}, add_vertex},
                  {"LINEDEFS", {14, 16}, add_line},
                  {"SIDEDEFS", {30, 30}, add_side},
                  {"SECTORS", {26, 26}, add_sector},
                  {"THINGS", {10, 20}, add_thing}};
    map->has_hexen_specials = lump_named(lumps, count, "BEHAVIOR") != NULL;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const lump *table = lump_named(lumps, count, tables[i].name);
        size_t size = tables[i].sizes[map->has_hexen_specials];
        if (!table) {
            return FAIL(error, CLV_ERROR_FORMAT, "the map has no %s lump", tables[i].name);
        }
        if (table->bytes.size / size > LIMIT_PLAN_ITEMS) {
            return FAIL(error, CLV_ERROR_LIMIT, "%s has more than %u entries", tables[i].name,
                        LIMIT_PLAN_ITEMS);
        }
        // The games ignore a part of a record at the end.
        for (size_t at = 0; at + size <= table->bytes.size; at += size) {
            if (!tables[i].add(map, table->bytes.start + at)) {
                return FAIL_MEMORY(error);
            }
        }
    }
    return true;
}
