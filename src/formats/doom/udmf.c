// Maps in the Universal Doom Map Format: blocks of `key = value;`. Keys that change nothing in a
// picture, a walk or a check are only kept with their entity.
#include "formats/doom/entities.h"
#include "formats/doom/map.h"
#include "formats/doom/script.h"

typedef enum value_kind {
    A_NUMBER,
    A_FLAG,
    A_NAME,
    A_COLOR,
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
                     : A_FLAG, uint32_t                                                            \
                     : A_COLOR, default                                                            \
                     : A_NAME),                                                                    \
            offsetof(type, member)                                                                 \
    }

#define PART_KEYS(name, suffix, part)                                                              \
    KEY(name, map_sidedef, textures[part]),                                                        \
        KEY("offsetx_" suffix, map_sidedef, part_offsets[part][0]),                                \
        KEY("offsety_" suffix, map_sidedef, part_offsets[part][1]),                                \
        KEY("xscroll" suffix, map_sidedef, part_scrolls[part][0]),                                 \
        KEY("yscroll" suffix, map_sidedef, part_scrolls[part][1]),                                 \
        KEY("scalex_" suffix, map_sidedef, part_scales[part][0]),                                  \
        KEY("scaley_" suffix, map_sidedef, part_scales[part][1])

#define FLAT_KEY(name, which, member) KEY(name, map_sector, flats[which].member)
#define FLAT_KEYS(name, which)                                                                     \
    FLAT_KEY("height" name, which, height), FLAT_KEY("texture" name, which, texture),              \
        FLAT_KEY("xpanning" name, which, offset[0]), FLAT_KEY("ypanning" name, which, offset[1]),  \
        FLAT_KEY("xscale" name, which, scale[0]), FLAT_KEY("yscale" name, which, scale[1]),        \
        FLAT_KEY("rotation" name, which, degrees), FLAT_KEY("light" name, which, light),           \
        FLAT_KEY("light" name "absolute", which, light_is_absolute),                               \
        FLAT_KEY("xscroll" name, which, velocity[0]),                                              \
        FLAT_KEY("yscroll" name, which, velocity[1]),                                              \
        FLAT_KEY("scroll" name "mode", which, scroll_mode), FLAT_KEY("sky" name, which, sky),      \
        FLAT_KEY("color_" name, which, color), FLAT_KEY(name "plane_a", which, plane[0]),          \
        FLAT_KEY(name "plane_b", which, plane[1]), FLAT_KEY(name "plane_c", which, plane[2]),      \
        FLAT_KEY(name "plane_d", which, plane[3])

static const key vertex_keys[] = {KEY("x", map_vertex, x),
                                  KEY("y", map_vertex, y),
                                  KEY("zfloor", map_vertex, heights[FLOOR]),
                                  KEY("zceiling", map_vertex, heights[CEILING]),
                                  {0}};

static const key line_keys[] = {KEY("v1", map_linedef, vertices[0]),
                                KEY("v2", map_linedef, vertices[1]),
                                KEY("sidefront", map_linedef, sides[0]),
                                KEY("sideback", map_linedef, sides[1]),
                                KEY("special", map_linedef, special),
                                KEY("id", map_linedef, id),
                                KEY("arg0", map_linedef, arguments[0]),
                                KEY("arg1", map_linedef, arguments[1]),
                                KEY("arg2", map_linedef, arguments[2]),
                                KEY("arg3", map_linedef, arguments[3]),
                                KEY("arg4", map_linedef, arguments[4]),
                                KEY("moreids", map_linedef, more_ids),
                                KEY("alpha", map_linedef, alpha),
                                KEY("renderstyle", map_linedef, style),
                                KEY("blocking", map_linedef, blocks),
                                KEY("dontpegbottom", map_linedef, unpegged[LOWER]),
                                KEY("dontpegtop", map_linedef, unpegged[UPPER]),
                                KEY("translucent", map_linedef, is_translucent),
                                KEY("transparent", map_linedef, is_faint),
                                KEY("blockplayers", map_linedef, blocks_players),
                                KEY("blockeverything", map_linedef, blocks_all),
                                KEY("midtex3d", map_linedef, sheet_is_solid),
                                KEY("wrapmidtex", map_linedef, sheet_repeats),
                                KEY("twosided", map_linedef, is_two_sided),
                                KEY("playercross", map_linedef, by_crossing),
                                KEY("playeruse", map_linedef, by_use),
                                KEY("playerpush", map_linedef, by_push),
                                KEY("impact", map_linedef, by_shot),
                                KEY("repeatspecial", map_linedef, repeats),
                                KEY("locknumber", map_linedef, lock),
                                {0}};

static const key side_keys[] = {KEY("sector", map_sidedef, sector),
                                KEY("offsetx", map_sidedef, offset[0]),
                                KEY("offsety", map_sidedef, offset[1]),
                                PART_KEYS("texturemiddle", "mid", MIDDLE),
                                PART_KEYS("texturebottom", "bottom", LOWER),
                                PART_KEYS("texturetop", "top", UPPER),
                                KEY("light", map_sidedef, light),
                                KEY("lightabsolute", map_sidedef, light_is_absolute),
                                KEY("wrapmidtex", map_sidedef, sheet_repeats),
                                KEY("xscroll", map_sidedef, scroll[0]),
                                KEY("yscroll", map_sidedef, scroll[1]),
                                KEY("nofakecontrast", map_sidedef, has_no_contrast),
                                {0}};

static const key sector_keys[] = {KEY("lightlevel", map_sector, light),
                                  KEY("id", map_sector, id),
                                  FLAT_KEYS("floor", FLOOR),
                                  FLAT_KEYS("ceiling", CEILING),
                                  KEY("special", map_sector, special),
                                  KEY("moreids", map_sector, more_ids),
                                  KEY("lightcolor", map_sector, light_color),
                                  KEY("fadecolor", map_sector, fog_color),
                                  KEY("desaturation", map_sector, desaturation),
                                  KEY("fogdensity", map_sector, fog_density),
                                  KEY("color_walltop", map_sector, wall_colors[UPPER]),
                                  KEY("color_wallbottom", map_sector, wall_colors[LOWER]),
                                  {0}};

static const key thing_keys[] = {KEY("x", map_thing, x),
                                 KEY("y", map_thing, y),
                                 KEY("height", map_thing, height),
                                 KEY("angle", map_thing, degrees),
                                 KEY("type", map_thing, type),
                                 KEY("id", map_thing, id),
                                 KEY("arg0", map_thing, arguments[0]),
                                 KEY("arg1", map_thing, arguments[1]),
                                 KEY("arg2", map_thing, arguments[2]),
                                 KEY("arg3", map_thing, arguments[3]),
                                 KEY("skill1", map_thing, in_skills[0]),
                                 KEY("skill2", map_thing, in_skills[1]),
                                 KEY("skill3", map_thing, in_skills[2]),
                                 KEY("skill4", map_thing, in_skills[3]),
                                 KEY("skill5", map_thing, in_skills[4]),
                                 KEY("single", map_thing, in_modes[GAME_MODE_SINGLE]),
                                 KEY("coop", map_thing, in_modes[GAME_MODE_COOP]),
                                 KEY("dm", map_thing, in_modes[GAME_MODE_DEATHMATCH]),
                                 {0}};

typedef struct assignment {
    word name, value;
} assignment;

typedef struct parser {
    doom_map *map;
    scanner scan;
    word kind;               // of the block that is being read
    ARRAY(assignment) block; // the last that was read
} parser;

// A name, a number, or what stands between quotes.
static bool take_word(scanner *scan, word *found, const char *expected)
{
    if (script_take(scan, '"')) {
        return script_close_quotes(scan, found);
    }
    const char *start = scan->at;
    while (*scan->at && (g_ascii_isalnum(*scan->at) || strchr("_+-.", *scan->at))) {
        scan->at++;
    }
    *found = (word){start, (size_t)(scan->at - start)};
    return found->length > 0 || SCANNER_FAIL(scan, "expected %s", expected);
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
    double number = g_ascii_strtod(value.start, &end);
    bool is_number = value.length > 0 && end == value.start + value.length;
    if (known->kind == A_COLOR) {
        // Editors write the bits of an alpha above a colour's, with or without a sign.
        is_number &= fabs(number) <= UINT32_MAX;
        *(uint32_t *)member = is_number ? (uint32_t)(int64_t)number & WHITE : WHITE;
        return is_number || SCANNER_FAIL(&place, "%s must be a colour such as 0xff8000, not '%.*s'",
                                         known->name, WORD_ARGUMENTS(value));
    }
    *(double *)member = number;
    return (is_number && fabs(number) <= LIMIT_PLAN_NUMBER) ||
           SCANNER_FAIL(&place, "%s must be a number within %.0f of zero, not '%.*s'", known->name,
                        LIMIT_PLAN_NUMBER, WORD_ARGUMENTS(value));
}

// Reads `= value;` after a key.
static bool take_value(scanner *scan, word *value)
{
    if (!script_take(scan, '=')) {
        return SCANNER_FAIL(scan, "expected '='");
    }
    script_peek(scan);
    return scanner_lacks_decimal_comma(scan) && take_word(scan, value, "a value") &&
           (script_take(scan, ';') || SCANNER_FAIL(scan, "expected ';'"));
}

static bool read_fields(parser *work, const key *keys, void *item)
{
    work->block.count = 0;
    while (!script_take(&work->scan, '}')) {
        scanner place = work->scan;
        word name, value;
        if (!take_word(&work->scan, &name, "a key or '}'") || !take_value(&work->scan, &value)) {
            return false;
        }
        if (!ARRAY_PUSH(work->block, (assignment){name, value})) {
            return FAIL_MEMORY(work->scan.error);
        }
        const key *known = keys;
        while (known->name && !word_is(name, known->name)) {
            known++;
        }
        if (known->name && !store(work, place, known, value, item)) {
            return false;
        }
        if (!known->name) {
            omissions_note(&work->map->omitted, omission_of_key(work->kind, name, value),
                           "%.*s in line %u of TEXTMAP", WORD_ARGUMENTS(name), work->scan.line);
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
    work->kind = kind;
    return word_is(kind, "vertex")    ? READ_ITEM(work, map->vertices, DEFAULT_VERTEX, vertex_keys)
           : word_is(kind, "linedef") ? READ_ITEM(work, map->lines, DEFAULT_LINE, line_keys)
           : word_is(kind, "sidedef") ? READ_ITEM(work, map->sides, DEFAULT_SIDE, side_keys)
           : word_is(kind, "sector")  ? READ_ITEM(work, map->sectors, DEFAULT_SECTOR, sector_keys)
           : word_is(kind, "thing")   ? READ_ITEM(work, map->things, (map_thing){0}, thing_keys)
                                      : read_fields(work, &(key){0}, map);
}

// A backslash stands for the character after it.
static char *unescaped(word value)
{
    GString *text = g_string_sized_new(value.length);
    for (size_t i = 0; i < value.length; i++) {
        i += value.start[i] == '\\' && i + 1 < value.length;
        g_string_append_c(text, value.start[i]);
    }
    return g_string_free(text, FALSE);
}

static bool has_special_or_tag(const parser *work)
{
    for (const assignment *at = work->block.items; at < work->block.items + work->block.count;
         at++) {
        if ((word_is(at->name, "special") || word_is(at->name, "id")) &&
            g_ascii_strtod(at->value.start, NULL) > 0) {
            return true;
        }
    }
    return false;
}

// For the block that has just been read, which starts on this line.
static bool add_entity(parser *work, word kind, uint32_t line)
{
    doom_map *map = work->map;
    clv_error *error = work->scan.error;
    bool done;
    if (word_is(kind, "thing")) {
        const map_thing *thing = &map->things.items[map->things.count - 1];
        done = map_add_entity(map->source, "thing", map->things.count - 1,
                              &(clv_vec3){thing->x, thing->y, thing->height}, line, error);
    } else if (word_is(kind, "linedef") && has_special_or_tag(work)) {
        done = map_add_entity(map->source, "linedef", map->lines.count - 1, NULL, line, error);
    } else if (word_is(kind, "sector") && has_special_or_tag(work)) {
        done = map_add_entity(map->source, "sector", map->sectors.count - 1, NULL, line, error);
    } else {
        return true;
    }
    for (size_t i = 0; done && i < work->block.count; i++) {
        word name = work->block.items[i].name;
        g_autofree char *lower = g_ascii_strdown(name.start, (gssize)name.length);
        g_autofree char *value = unescaped(work->block.items[i].value);
        done = source_add_key(map->source, lower, value, error);
    }
    return done;
}

static bool read_statement(parser *work)
{
    word name, value;
    if (!take_word(&work->scan, &name, "a block or a key")) {
        return false;
    }
    uint32_t line = work->scan.line;
    if (script_take(&work->scan, '{')) {
        return read_block(work, name) && add_entity(work, name, line);
    }
    if (!take_value(&work->scan, &value)) {
        return false;
    }
    if (word_is(name, "namespace")) {
        work->map->has_hexen_specials =
            word_index(value, "doom heretic strife zdoomtranslated") < 0;
    }
    return true;
}

bool map_read_udmf(doom_map *map, byte_span text, clv_error *error)
{
    g_autoptr(GBytes) copy = script_text(text, error);
    parser work = {.map = map};
    bool done = copy != NULL;
    if (done) {
        work.scan = scanner_start(copy, (scanner_syntax){.comment = NULL}, error);
    }
    while (done && script_peek(&work.scan)) {
        done = read_statement(&work);
    }
    if (!done) {
        error_prefix(error, "TEXTMAP: ");
    }
    ARRAY_FREE(work.block);
    return done;
}
