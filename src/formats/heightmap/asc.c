// ESRI ASCII grids: keywords with their values, then the heights from north to south.
#include "formats/common/files.h"
#include "formats/common/scanner.h"
#include "formats/heightmap/georeference.h"

// What the format takes for a void when the header names nothing.
#define DEFAULT_NO_DATA (-9999)

typedef enum header_value {
    COLUMNS,
    ROWS,
    WEST,
    SOUTH,
    WEST_IS_CENTRE, // 1 if that names the middle of a cell, and not its edge
    SOUTH_IS_CENTRE,
    SPACING,
    SPACING_X,
    SPACING_Y,
    NO_DATA,
    VALUE_COUNT,
} header_value;

static const struct {
    const char *name;
    header_value value;
} keywords[] = {
    {"ncols", COLUMNS},        {"nrows", ROWS},      {"xllcorner", WEST},  {"xllcenter", WEST},
    {"xllcentre", WEST},       {"yllcorner", SOUTH}, {"yllcenter", SOUTH}, {"yllcentre", SOUTH},
    {"cellsize", SPACING},     {"dx", SPACING_X},    {"dy", SPACING_Y},    {"nodata", NO_DATA},
    {"nodata_value", NO_DATA},
};

static bool read_keyword(scanner *scan, double header[VALUE_COUNT])
{
    scanner start = *scan;
    word name = scanner_word(scan);
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (!word_is(name, keywords[i].name)) {
            continue;
        }
        header_value which = keywords[i].value;
        double *value = &header[which];
        if (!scanner_number(scan, value)) {
            return false;
        }
        if (which == WEST || which == SOUTH) {
            header[which == WEST ? WEST_IS_CENTRE : SOUTH_IS_CENTRE] =
                strstr(keywords[i].name, "cent") != NULL;
        }
        if (which <= ROWS && *value != floor(*value)) {
            return SCANNER_FAIL(&start, "%s must be a whole number", keywords[i].name);
        }
        return which == WEST || which == SOUTH || which == NO_DATA ||
               (*value > 0 && isfinite(*value)) ||
               SCANNER_FAIL(&start, "%s must be above 0", keywords[i].name);
    }
    return SCANNER_FAIL(&start, "\"%.*s\" is not a keyword of an ESRI grid, such as ncols",
                        WORD_ARGUMENTS(name));
}

static bool at_keyword(scanner *scan)
{
    if (!scanner_find_word(scan)) {
        return false;
    }
    scanner ahead = *scan;
    double number;
    return g_ascii_isalpha(*scan->at) && !scanner_try_number(&ahead, &number);
}

// The format lets rows wrap over lines, so a line is at fault only if others are whole rows, and
// either the total is wrong or there is a line for each row.
static bool check_rows(scanner first, const heightmap *map, size_t found)
{
    size_t expected = (size_t)map->columns * map->rows, lines = 0, full_lines = 0, odd_count = 0;
    scanner odd = first;
    for (scanner scan = first; scanner_find_word(&scan);) {
        scanner start = scan;
        size_t count = 0;
        while (scanner_word(&scan).length > 0) {
            count++;
        }
        lines++;
        full_lines += count == map->columns;
        if (count != map->columns && odd_count == 0) {
            odd = start;
            odd_count = count;
        }
        first = scan;
    }
    if (odd_count > 0 && full_lines > 0 && (found != expected || lines == map->rows)) {
        return SCANNER_FAIL(&odd, "this row has %zu heights, but ncols is %u", odd_count,
                            map->columns);
    }
    return found == expected ||
           SCANNER_FAIL(&first, "the file ends with %zu heights, but ncols %u x nrows %u is %zu",
                        found, map->columns, map->rows, expected);
}

static bool read_heights(scanner *scan, double no_data, heightmap *map)
{
    scanner first = *scan;
    size_t expected = (size_t)map->columns * map->rows, count = 0;
    bool rows_are_lines = true;
    for (; scanner_find_word(scan); count++) {
        double value;
        rows_are_lines &= scan->line - first.line == count / map->columns;
        if (!scanner_number(scan, &value)) {
            return false;
        }
        if (count < expected) {
            map->heights[count] = height_or_void(value, no_data);
        }
    }
    return (count == expected && rows_are_lines) || check_rows(first, map, count);
}

bool heightmap_read_asc(reader *in, const char *path, heightmap *map)
{
    g_autoptr(GBytes) text = file_read_text(path, in->error);
    if (!text) {
        return false;
    }
    scanner scan = scanner_start(text, (scanner_syntax){.comment = "#"}, in->error);
    double header[VALUE_COUNT] = {[NO_DATA] = DEFAULT_NO_DATA};
    while (at_keyword(&scan)) {
        if (!read_keyword(&scan, header)) {
            return false;
        }
    }
    map->spacing[0] = header[header[SPACING_X] > 0 ? SPACING_X : SPACING];
    map->spacing[1] = header[header[SPACING_Y] > 0 ? SPACING_Y : SPACING];
    const char *missing = header[COLUMNS] == 0                     ? "ncols"
                          : header[ROWS] == 0                      ? "nrows"
                          : map->spacing[0] * map->spacing[1] == 0 ? "cellsize, or dx and dy"
                                                                   : NULL;
    if (missing) {
        return SCANNER_FAIL(&scan, "the header ends without %s", missing);
    }
    if (!heightmap_allocate(map, header[COLUMNS], header[ROWS], in->error) ||
        !(map->is_only_located || read_heights(&scan, header[NO_DATA], map))) {
        return false;
    }
    georeference known = georeference_none();
    known.is_placed = true;
    known.corner =
        (clv_vec3){header[WEST] - header[WEST_IS_CENTRE] / 2 * map->spacing[0],
                   header[SOUTH] + (map->rows - header[SOUTH_IS_CENTRE] / 2) * map->spacing[1], 0};
    known.column_step = (clv_vec3){map->spacing[0], 0, 0};
    known.row_step = (clv_vec3){0, -map->spacing[1], 0};
    return georeference_apply(in, path, known, map);
}
