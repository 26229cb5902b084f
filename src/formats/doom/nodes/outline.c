// A binary map's few fields are read here, because the full reader's textures and entities would
// take as long as the build. A UDMF map goes through the full reader.
#include "formats/doom/nodes/outline.h"

#include "formats/doom/map.h"

enum {
    VERTEX_SIZE = 4,
    SIDE_SIZE = 30,
    SIDE_SECTOR_AT = 28,
    SECTOR_SIZE = 26,
    NO_SIDE = 0xFFFF,
    POLYOBJECT_START_LINE = 1,
    POLYOBJECT_EXPLICIT_LINE = 5,
};

// A line as the file gives it, with -1 for a side that it lacks.
typedef struct written_line {
    double vertices[2], sides[2], special, argument;
} written_line;

static bool refuse_reference(clv_error *error, const char *owner, size_t index, const char *kind,
                             double number, size_t count)
{
    return FAIL(error, CLV_ERROR_FORMAT, "%s %zu names %s %.0f, but the map has %zu", owner, index,
                kind, number, count);
}

// `sectors` has the number that each sidedef gives.
static bool add_line(map_outline *map, written_line line, const double *sectors, size_t side_count,
                     clv_error *error)
{
    outline_line added = {.sectors = {NO_INDEX, NO_INDEX}};
    sided_line sided = {.is_opaque = (line.sides[0] < 0) != (line.sides[1] < 0)};
    for (size_t k = 0; k < 2; k++) {
        added.vertices[k] = map_index(line.vertices[k], map->vertices.count);
        if (added.vertices[k] == NO_INDEX) {
            return refuse_reference(error, "linedef", map->lines.count, "vertex", line.vertices[k],
                                    map->vertices.count);
        }
        plan_point end = sided.ends[k] = map->vertices.items[added.vertices[k]];
        if (lesser(end.x, end.y) < INT16_MIN || greater(end.x, end.y) > INT16_MAX) {
            return FAIL(error, CLV_ERROR_LIMIT, "vertex %u is beyond the %d units that nodes reach",
                        added.vertices[k], INT16_MAX);
        }
        if (line.sides[k] >= 0) {
            uint32_t side = map_index(line.sides[k], side_count);
            if (side == NO_INDEX) {
                return refuse_reference(error, "linedef", map->lines.count, "sidedef",
                                        line.sides[k], side_count);
            }
            added.sectors[k] = map_index(sectors[side], map->sector_count);
            if (added.sectors[k] == NO_INDEX) {
                return refuse_reference(error, "sidedef", side, "sector", sectors[side],
                                        map->sector_count);
            }
        }
        sided.regions[k] = added.sectors[k];
    }
    if (map->has_hexen_specials &&
        (line.special == POLYOBJECT_START_LINE || line.special == POLYOBJECT_EXPLICIT_LINE)) {
        added.polyobject_role =
            line.special == POLYOBJECT_START_LINE ? STARTS_POLYOBJECT : IS_IN_POLYOBJECT;
        added.polyobject = (int)line.argument;
    }
    return (ARRAY_PUSH(map->lines, added) && ARRAY_PUSH(map->for_compiler, sided)) ||
           FAIL_MEMORY(error);
}

typedef struct record_table {
    const uint8_t *start;
    size_t size, count;
} record_table;

static bool find_table(const lump *lumps, size_t count, const char *name, size_t size,
                       record_table *table, clv_error *error)
{
    const lump *found = lump_among(lumps, count, name);
    if (!found) {
        return FAIL(error, CLV_ERROR_FORMAT, "the map has no %s lump", name);
    }
    *table = (record_table){found->bytes.start, size, found->bytes.size / size};
    return table->count <= LIMIT_PLAN_ITEMS ||
           FAIL(error, CLV_ERROR_LIMIT, "%s has more than %u entries", name, LIMIT_PLAN_ITEMS);
}

static written_line binary_line(const uint8_t *record, bool is_hexen)
{
    written_line line = {.special = record[6], .argument = record[7]};
    for (size_t k = 0; k < 2; k++) {
        uint32_t side = u16_at(record + (is_hexen ? 12 : 10) + 2 * k);
        line.vertices[k] = u16_at(record + 2 * k);
        line.sides[k] = side == NO_SIDE ? -1.0 : side;
    }
    return line;
}

// An earlier build left its split points after the map's own vertices.
static void drop_unused_vertices(map_outline *map)
{
    size_t used = 0;
    for (size_t i = 0; i < 2 * map->lines.count; i++) {
        used = MAX(used, map->lines.items[i / 2].vertices[i % 2] + 1);
    }
    map->vertices.count = used;
}

static bool read_binary(map_outline *map, const lump *lumps, size_t count, clv_error *error)
{
    bool is_hexen = map->has_hexen_specials = lump_among(lumps, count, "BEHAVIOR") != NULL;
    record_table things, lines, sides, vertices, sectors;
    if (!find_table(lumps, count, "THINGS", is_hexen ? 20 : 10, &things, error) ||
        !find_table(lumps, count, "LINEDEFS", is_hexen ? 16 : 14, &lines, error) ||
        !find_table(lumps, count, "SIDEDEFS", SIDE_SIZE, &sides, error) ||
        !find_table(lumps, count, "VERTEXES", VERTEX_SIZE, &vertices, error) ||
        !find_table(lumps, count, "SECTORS", SECTOR_SIZE, &sectors, error)) {
        return false;
    }
    map->sector_count = sectors.count;
    if (!ARRAY_RESIZE(map->vertices, vertices.count) || !ARRAY_RESIZE(map->things, things.count) ||
        !ARRAY_RESERVE(map->lines, lines.count) || !ARRAY_RESERVE(map->for_compiler, lines.count)) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < vertices.count; i++) {
        const uint8_t *record = vertices.start + i * vertices.size;
        map->vertices.items[i] = (plan_point){i16_at(record), i16_at(record + 2)};
    }
    for (size_t i = 0; i < things.count; i++) {
        const uint8_t *place = things.start + i * things.size + (is_hexen ? 2 : 0);
        const uint8_t *angle = place + (is_hexen ? 6 : 4);
        map->things.items[i] =
            (outline_thing){{i16_at(place), i16_at(place + 2)}, i16_at(angle + 2), i16_at(angle)};
    }
    g_autofree double *side_sectors = g_new0(double, sides.count + 1);
    for (size_t i = 0; i < sides.count; i++) {
        side_sectors[i] = u16_at(sides.start + i * sides.size + SIDE_SECTOR_AT);
    }
    bool done = true;
    for (size_t i = 0; done && i < lines.count; i++) {
        done = add_line(map, binary_line(lines.start + i * lines.size, is_hexen), side_sectors,
                        sides.count, error);
    }
    drop_unused_vertices(map);
    return done;
}

static bool take_from_udmf(map_outline *map, const doom_map *whole, clv_error *error)
{
    map->has_hexen_specials = whole->has_hexen_specials;
    map->sector_count = whole->sectors.count;
    if (!ARRAY_RESIZE(map->vertices, whole->vertices.count) ||
        !ARRAY_RESIZE(map->things, whole->things.count)) {
        return FAIL_MEMORY(error);
    }
    for (size_t i = 0; i < whole->vertices.count; i++) {
        const map_vertex *point = &whole->vertices.items[i];
        map->vertices.items[i] = (plan_point){round(point->x * FIXED_ONE) / FIXED_ONE,
                                              round(point->y * FIXED_ONE) / FIXED_ONE};
    }
    for (size_t i = 0; i < whole->things.count; i++) {
        const map_thing *thing = &whole->things.items[i];
        map->things.items[i] =
            (outline_thing){{thing->x, thing->y}, (int)thing->type, (int)thing->degrees};
    }
    g_autofree double *side_sectors = g_new0(double, whole->sides.count + 1);
    for (size_t i = 0; i < whole->sides.count; i++) {
        side_sectors[i] = whole->sides.items[i].sector;
    }
    bool done = true;
    for (size_t i = 0; done && i < whole->lines.count; i++) {
        const map_linedef *line = &whole->lines.items[i];
        written_line written = {{line->vertices[0], line->vertices[1]},
                                {line->sides[0], line->sides[1]},
                                line->special,
                                line->arguments[0]};
        done = add_line(map, written, side_sectors, whole->sides.count, error);
    }
    return done;
}

static bool read_udmf(map_outline *map, const lump *lumps, size_t count, clv_error *error)
{
    map->is_udmf = true;
    if (!lump_among(lumps, count, "ENDMAP")) {
        return FAIL(error, CLV_ERROR_FORMAT, "the map has no ENDMAP lump");
    }
    doom_map whole = {.names = g_string_chunk_new(4096), .source = source_create(NULL)};
    bool done = (whole.source || FAIL_MEMORY(error)) &&
                map_read_udmf(&whole, lumps->bytes, error) && take_from_udmf(map, &whole, error);
    source_destroy(whole.source);
    map_free(&whole);
    return done;
}

bool outline_read(map_outline *map, const lump *lumps, size_t count, clv_error *error)
{
    *map = (map_outline){0};
    return strcmp(lumps->name, "TEXTMAP") == 0 ? read_udmf(map, lumps, count, error)
                                               : read_binary(map, lumps, count, error);
}

void outline_free(map_outline *map)
{
    ARRAY_FREE(map->vertices);
    ARRAY_FREE(map->lines);
    ARRAY_FREE(map->things);
    ARRAY_FREE(map->for_compiler);
}
