// Maps in the Universal Doom Map Format: blocks of `key = value;`. Keys that change nothing in a
// picture or a walk are passed over, as the format asks.
#include "read/doom/map.h"
#include "read/files.h"
#include "read/scanner.h"

typedef enum value_kind {
    A_NUMBER,
    A_FLAG,
    A_NAME,
} value_kind;

typedef struct key {
    const char *name;
    value_kind kind;
    size_t offset;
} key;

#define KEY(name, type, member)                                                                    \
    {                                                                                              \
        name,                                                                                      \
            _Generic(((type *)0)->member, double                                                   \
                     : A_NUMBER, bool                                                              \
                     : A_FLAG, default                                                             \
                     : A_NAME),                                                                    \
            offsetof(type, member)                                                                 \
    }

#define PART_KEYS(name, suffix, part)                                                              \
    KEY(name, map_side, textures[part]), KEY("offsetx_" suffix, map_side, part_offsets[part][0]),  \
        KEY("offsety_" suffix, map_side, part_offsets[part][1]),                                   \
        KEY("scalex_" suffix, map_side, part_scales[part][0]),                                     \
        KEY("scaley_" suffix, map_side, part_scales[part][1])

#define FLAT_KEY(name, which, member) KEY(name, map_sector, flats[which].member)
#define FLAT_KEYS(name, which)                                                                     \
    FLAT_KEY("height" name, which, height), FLAT_KEY("texture" name, which, texture),              \
        FLAT_KEY("xpanning" name, which, offset[0]), FLAT_KEY("ypanning" name, which, offset[1]),  \
        FLAT_KEY("xscale" name, which, scale[0]), FLAT_KEY("yscale" name, which, scale[1]),        \
        FLAT_KEY("rotation" name, which, degrees), FLAT_KEY("light" name, which, light),           \
        FLAT_KEY("light" name "absolute", which, light_is_absolute),                               \
        FLAT_KEY(name "plane_a", which, plane[0]), FLAT_KEY(name "plane_b", which, plane[1]),      \
        FLAT_KEY(name "plane_c", which, plane[2]), FLAT_KEY(name "plane_d", which, plane[3])

static const key vertex_keys[] = {KEY("x", map_vertex, x),
                                  KEY("y", map_vertex, y),
                                  KEY("zfloor", map_vertex, heights[FLOOR]),
                                  KEY("zceiling", map_vertex, heights[CEILING]),
                                  {0}};

static const key line_keys[] = {KEY("v1", map_line, vertices[0]),
                                KEY("v2", map_line, vertices[1]),
                                KEY("sidefront", map_line, sides[0]),
                                KEY("sideback", map_line, sides[1]),
                                KEY("special", map_line, special),
                                KEY("id", map_line, id),
                                KEY("arg0", map_line, arguments[0]),
                                KEY("arg1", map_line, arguments[1]),
                                KEY("arg2", map_line, arguments[2]),
                                KEY("arg3", map_line, arguments[3]),
                                KEY("alpha", map_line, alpha),
                                KEY("renderstyle", map_line, style),
                                KEY("blocking", map_line, blocks),
                                KEY("dontpegbottom", map_line, unpegged[LOWER]),
                                KEY("dontpegtop", map_line, unpegged[UPPER]),
                                KEY("translucent", map_line, is_translucent),
                                KEY("wrapmidtex", map_line, sheet_repeats),
                                {0}};

static const key side_keys[] = {KEY("sector", map_side, sector),
                                KEY("offsetx", map_side, offset[0]),
                                KEY("offsety", map_side, offset[1]),
                                PART_KEYS("texturemiddle", "mid", MIDDLE),
                                PART_KEYS("texturebottom", "bottom", LOWER),
                                PART_KEYS("texturetop", "top", UPPER),
                                KEY("light", map_side, light),
                                KEY("lightabsolute", map_side, light_is_absolute),
                                KEY("wrapmidtex", map_side, sheet_repeats),
                                KEY("nofakecontrast", map_side, has_no_contrast),
                                {0}};

static const key sector_keys[] = {KEY("lightlevel", map_sector, light),
                                  KEY("id", map_sector, id),
                                  FLAT_KEYS("floor", FLOOR),
                                  FLAT_KEYS("ceiling", CEILING),
                                  {0}};

static const key thing_keys[] = {KEY("x", map_thing, x),
                                 KEY("y", map_thing, y),
                                 KEY("height", map_thing, height),
                                 KEY("angle", map_thing, degrees),
                                 KEY("type", map_thing, type),
                                 KEY("id", map_thing, id),
                                 KEY("arg0", map_thing, argument),
                                 KEY("skill3", map_thing, in_medium_skill),
                                 KEY("single", map_thing, in_single_play),
                                 {0}};

typedef struct parser {
    doom_map *map;
    scanner scan;
} parser;

static void step(scanner *scan)
{
    bool ends_line = scan->at[0] == '\n' || (scan->at[0] == '\r' && scan->at[1] != '\n');
    scan->at++;
    scan->line += ends_line;
    scan->line_start = ends_line ? scan->at : scan->line_start;
}

// Skips blanks and comments, and returns the next character.
static char peek(scanner *scan)
{
    for (;;) {
        const char *at = scan->at;
        if (at[0] == '/' && at[1] == '/') {
            scan->at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            for (end = end ? end + 2 : at + strlen(at); scan->at < end;) {
                step(scan);
            }
        } else if (g_ascii_isspace(*at)) {
            step(scan);
        } else {
            return *at;
        }
    }
}

static bool take(scanner *scan, char mark)
{
    bool is_next = peek(scan) == mark;
    scan->at += is_next;
    return is_next;
}

// A name, a number, or what stands between quotes.
static bool take_word(scanner *scan, word *found, const char *expected)
{
    bool is_quoted = take(scan, '"');
    scanner start = *scan;
    while (*scan->at && (is_quoted ? *scan->at != '"'
                                   : g_ascii_isalnum(*scan->at) || strchr("_+-.", *scan->at))) {
        scan->at += scan->at[0] == '\\' && scan->at[1];
        step(scan);
    }
    *found = (word){start.at, (size_t)(scan->at - start.at)};
    return is_quoted ? take(scan, '"') || SCANNER_FAIL(&start, "the quotes are not closed")
                     : found->length > 0 || SCANNER_FAIL(scan, "expected %s", expected);
}

static bool store(parser *work, scanner place, const key *known, word value, void *item)
{
    void *member = (char *)item + known->offset;
    if (known->kind == A_FLAG) {
        *(bool *)member = word_is(value, "true");
        return *(bool *)member || word_is(value, "false") ||
               SCANNER_FAIL(&place, "%s must be true or false", known->name);
    }
    if (known->kind == A_NAME) {
        g_autofree char *name = g_ascii_strup(value.start, (gssize)value.length);
        *(const char **)member = map_hold_name(work->map, name);
        return true;
    }
    char *end;
    double number = *(double *)member = g_ascii_strtod(value.start, &end);
    return (value.length > 0 && end == value.start + value.length &&
            fabs(number) <= LIMIT_PLAN_NUMBER) ||
           SCANNER_FAIL(&place, "%s must be a number within %.0f of zero, not '%.*s'", known->name,
                        LIMIT_PLAN_NUMBER, WORD_ARGUMENTS(value));
}

// From after the key.
static bool take_value(scanner *scan, word *value)
{
    if (!take(scan, '=')) {
        return SCANNER_FAIL(scan, "expected '='");
    }
    peek(scan);
    return scanner_lacks_decimal_comma(scan) && take_word(scan, value, "a value") &&
           (take(scan, ';') || SCANNER_FAIL(scan, "expected ';'"));
}

static bool read_fields(parser *work, const key *keys, void *item)
{
    while (!take(&work->scan, '}')) {
        scanner place = work->scan;
        word name, value;
        if (!take_word(&work->scan, &name, "a key or '}'") || !take_value(&work->scan, &value)) {
            return false;
        }
        const key *known = keys;
        while (known->name && !word_is(name, known->name)) {
            known++;
        }
        if (known->name && !store(work, place, known, value, item)) {
            return false;
        }
    }
    return true;
}

#define READ_ITEM(work, list, blank, keys)                                                         \
    (((list).count < LIMIT_PLAN_ITEMS ||                                                           \
      SCANNER_FAIL(&(work)->scan, "more than %u blocks of one kind", LIMIT_PLAN_ITEMS)) &&         \
     (ARRAY_PUSH(list, blank) || FAIL_MEMORY((work)->scan.error)) &&                               \
     read_fields(work, keys, &(list).items[(list).count - 1]))

static bool read_block(parser *work, word kind)
{
    doom_map *map = work->map;
    return word_is(kind, "vertex")    ? READ_ITEM(work, map->vertices, DEFAULT_VERTEX, vertex_keys)
           : word_is(kind, "linedef") ? READ_ITEM(work, map->lines, DEFAULT_LINE, line_keys)
           : word_is(kind, "sidedef") ? READ_ITEM(work, map->sides, DEFAULT_SIDE, side_keys)
           : word_is(kind, "sector")  ? READ_ITEM(work, map->sectors, DEFAULT_SECTOR, sector_keys)
           : word_is(kind, "thing")   ? READ_ITEM(work, map->things, (map_thing){0}, thing_keys)
                                      : read_fields(work, &(key){0}, map);
}

static bool read_statement(parser *work)
{
    word name, value;
    if (!take_word(&work->scan, &name, "a block or a key")) {
        return false;
    }
    if (take(&work->scan, '{')) {
        return read_block(work, name);
    }
    if (!take_value(&work->scan, &value)) {
        return false;
    }
    if (word_is(name, "namespace")) {
        work->map->has_hexen_specials = !word_is(value, "doom") && !word_is(value, "heretic") &&
                                        !word_is(value, "strife") &&
                                        !word_is(value, "zdoomtranslated");
    }
    return true;
}

bool map_read_udmf(doom_map *map, byte_span text, clv_error *error)
{
    char *copy = ALLOCATE(char, text.size + 1);
    if (!copy) {
        return FAIL_MEMORY(error);
    }
    memcpy(copy, text.start, text.size);
    const char *start =
        copy + (g_str_has_prefix(copy, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
    parser work = {map, {.at = start, .line_start = start, .line = 1, .error = error}};
    bool done = true;
    while (done && peek(&work.scan)) {
        done = read_statement(&work);
    }
    if (!done) {
        error_prefix(error, "TEXTMAP: ");
    }
    free(copy);
    return done;
}
