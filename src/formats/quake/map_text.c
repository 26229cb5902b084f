#include "formats/quake/map_text.h"

#include "base/hash.h"
#include "base/input_limits.h"
#include "formats/quake/projection.h"
#include "formats/quake/tokens.h"

typedef struct parser {
    reader *in;
    map_text *parsed;
    scanner scan;
    ARRAY(entity_pair) pairs; // of the entity in hand

    // Blocks such as terrainDef.
    size_t unknown_count;
    word first_unknown;
    uint32_t first_unknown_line;
} parser;

static const char *keep_text(parser *work, word text)
{
    char *copy = arena_take(&work->parsed->memory, text.length + 1);
    if (copy) {
        memcpy(copy, text.start, text.length);
        copy[text.length] = '\0';
    }
    return copy;
}

static bool parse_texture_name(parser *work, uint32_t *index)
{
    word name;
    if (!token_text(&work->scan, &name)) {
        return false;
    }
    index_search search = {0};
    for (size_t i = 0; i < name.length; i++) {
        search.hash = hash_mix(search.hash, (uint8_t)g_ascii_tolower(name.start[i]));
    }
    map_text *parsed = work->parsed;
    while ((*index = index_table_next(&parsed->texture_numbers, &search)) != NO_INDEX) {
        if (word_is(name, parsed->texture_names.items[*index])) {
            return true;
        }
    }
    *index = (uint32_t)parsed->texture_names.count;
    if (*index == LIMIT_MAP_TEXTURES) {
        return FAIL(work->in->error, CLV_ERROR_LIMIT, "line %u: more than %u textures in one map",
                    work->scan.line, LIMIT_MAP_TEXTURES);
    }
    const char *copy = keep_text(work, name);
    return (copy && ARRAY_PUSH(parsed->texture_names, copy) &&
            index_table_add(&parsed->texture_numbers, search.hash, *index)) ||
           FAIL_MEMORY(work->in->error);
}

static bool parse_vector(scanner *scan, clv_vec3 *vector)
{
    return token_number(scan, &vector->x) && token_number(scan, &vector->y) &&
           token_number(scan, &vector->z);
}

// Standard: "offset offset degrees scale scale". Valve 220 has "[ x y z offset ]" for each offset,
// and those axes are turned already.
static bool parse_projection(scanner *scan, map_brush_side *side)
{
    bool has_axes = token_peek(scan) == '[';
    for (texture_axis *uv = side->uv; uv < side->uv + 2; uv++) {
        if (!(has_axes ? token_mark(scan, '[') && parse_vector(scan, &uv->axis) &&
                             token_number(scan, &uv->offset) && token_mark(scan, ']')
                       : token_number(scan, &uv->offset))) {
            return false;
        }
    }
    double degrees = 0, scale[2];
    if (!token_number(scan, &degrees) || !token_number(scan, &scale[0]) ||
        !token_number(scan, &scale[1])) {
        return false;
    }
    if (!has_axes) {
        projection_standard(side->plane.normal, degrees, side->uv);
    }
    projection_scale(scale, side->uv);
    return true;
}

// Quake II's contents, flags and value. The top bit is written with a sign or without.
static bool parse_flags(scanner *scan, map_brush_side *side)
{
    uint32_t words[3] = {0};
    for (size_t i = 0; i < 3 && scanner_has_more(scan) && !strchr("(};", *scan->at); i++) {
        double number = 0;
        if (!token_number(scan, &number)) {
            return false;
        }
        side->has_flags = true;
        words[i] = (uint32_t)(int64_t)clamp(number, INT32_MIN, UINT32_MAX);
    }
    side->contents = words[0];
    side->flags = words[1];
    return true;
}

// QuArK ends a side with //TX1 or //TX2 to say that its three points also place the texture.
static void follow_quark_comment(scanner *scan, const clv_vec3 points[3], map_brush_side *side)
{
    if (!scanner_has_more(scan) && strncmp(scan->at, "//TX", 4) == 0 &&
        (scan->at[4] == '1' || scan->at[4] == '2')) {
        size_t up = scan->at[4] == '1' ? 1 : 2;
        projection_from_points(points[0], points[3 - up], points[up], side->uv);
    }
}

// "( a b c ... )"
static bool parse_row(scanner *scan, double *numbers, size_t count)
{
    bool done = token_mark(scan, '(');
    for (size_t i = 0; done && i < count; i++) {
        done = token_number(scan, &numbers[i]);
    }
    return done && token_mark(scan, ')');
}

static bool parse_matrix(scanner *scan, map_brush_side *side)
{
    double rows[2][3];
    if (!token_mark(scan, '(') || !parse_row(scan, rows[0], 3) || !parse_row(scan, rows[1], 3) ||
        !token_mark(scan, ')')) {
        return false;
    }
    for (size_t i = 0; i < 2; i++) {
        side->uv[i] = projection_from_matrix(side->plane.normal, rows[i]);
    }
    return true;
}

static bool parse_side(parser *work, bool has_matrix)
{
    scanner *scan = &work->scan;
    map_brush_side side = {.line = scan->line, .is_in_repeats = has_matrix};
    clv_vec3 points[3];
    for (size_t i = 0; i < 3; i++) {
        if (!token_mark(scan, '(') || !parse_vector(scan, &points[i]) || !token_mark(scan, ')')) {
            return false;
        }
    }
    side.point = points[0];
    // The points run clockwise, seen from outside.
    side.plane = plane_through(
        points[1], vec3_cross(vec3_sub(points[0], points[1]), vec3_sub(points[2], points[1])));
    if ((has_matrix && !parse_matrix(scan, &side)) || !parse_texture_name(work, &side.texture) ||
        (!has_matrix && !parse_projection(scan, &side)) || !parse_flags(scan, &side)) {
        return false;
    }
    follow_quark_comment(scan, points, &side);
    if (vec3_is_zero(side.plane.normal) || !isfinite(side.plane.offset)) {
        source_warn_of_fault(work->in->source, side.line, side.point,
                             "line %u: left out a side whose three points make no plane",
                             side.line);
        return true;
    }
    return ARRAY_PUSH(work->parsed->sides, side) || FAIL_MEMORY(work->in->error);
}

// From the block's name to the brace that closes the one before that name.
static bool skip_block(parser *work)
{
    scanner *scan = &work->scan;
    scanner start = *scan;
    word name = scanner_word(scan);
    if (token_peek(scan) != '{') {
        return TOKEN_FAIL(&start, "\"(\" to start a side");
    }
    if (work->unknown_count++ == 0) {
        work->first_unknown = name;
        work->first_unknown_line = start.line;
    }
    for (size_t depth = 1; depth > 0;) {
        word token = {0};
        if (token_take(scan, '}')) {
            depth--;
        } else if (!(*scan->at ? token_text(scan, &token) : TOKEN_FAIL(scan, "\"}\""))) {
            return false;
        }
        depth += token.length == 1 && *token.start == '{';
    }
    return true;
}

static bool parse_sides(parser *work, bool has_matrix)
{
    scanner *scan = &work->scan;
    while (!token_take(scan, '}')) {
        if (!(*scan->at == '(' ? parse_side(work, has_matrix)
                               : TOKEN_FAIL(scan, "a side, or \"}\" to end the brush"))) {
            return false;
        }
    }
    return true;
}

static bool is_patch_size(double count)
{
    return count >= 3 && count <= LIMIT_PATCH_SIDE && fmod(count, 2) == 1;
}

// A texture, "( columns rows 0 0 0 )", and a list of columns, each a list of "( x y z u v )".
static bool parse_patch(parser *work, map_brush *curved)
{
    scanner *scan = &work->scan;
    map_text *parsed = work->parsed;
    double row[5];
    if (!parse_texture_name(work, &curved->texture) || !parse_row(scan, row, 5)) {
        return false;
    }
    if (!is_patch_size(row[0]) || !is_patch_size(row[1])) {
        return SCANNER_FAIL(scan, "a patch's sizes must be odd, and from 3 to %d",
                            LIMIT_PATCH_SIDE);
    }
    size_t columns = curved->columns = (uint32_t)row[0], rows = curved->rows = (uint32_t)row[1];
    size_t first = curved->first_control = parsed->controls.count;
    bool done =
        (ARRAY_RESIZE(parsed->controls, first + columns * rows) || FAIL_MEMORY(scan->error)) &&
        token_mark(scan, '(');
    for (size_t c = 0; done && c < columns; c++) {
        done = token_mark(scan, '(');
        for (size_t r = 0; done && r < rows; r++) {
            done = parse_row(scan, row, 5);
            vertex *control = &parsed->controls.items[first + r * columns + c];
            *control = vertex_at((clv_vec3){row[0], row[1], row[2]});
            control->uv[0] = (float)row[3];
            control->uv[1] = (float)row[4];
        }
        done = done && token_mark(scan, ')');
    }
    return done && token_mark(scan, ')') && token_mark(scan, '}');
}

static bool take_name(scanner *scan, const char *name)
{
    bool found = g_ascii_strncasecmp(scan->at, name, strlen(name)) == 0 &&
                 !g_ascii_isalnum(scan->at[strlen(name)]);
    scan->at += found ? strlen(name) : 0;
    return found;
}

static bool parse_brush(parser *work)
{
    scanner *scan = &work->scan;
    map_text *parsed = work->parsed;
    map_brush solid = {.first_side = parsed->sides.count, .line = scan->line};
    bool done = false;
    if (!g_ascii_isalpha(token_peek(scan))) {
        done = parse_sides(work, false);
    } else if (take_name(scan, "brushDef")) {
        done = token_mark(scan, '{') && parse_sides(work, true) && token_mark(scan, '}');
    } else if (take_name(scan, "patchDef2")) {
        done = token_mark(scan, '{') && parse_patch(work, &solid) && token_mark(scan, '}');
    } else {
        return skip_block(work);
    }
    solid.side_count = parsed->sides.count - solid.first_side;
    return done && (ARRAY_PUSH(parsed->brushes, solid) || FAIL_MEMORY(work->in->error));
}

// The games read such a number up to its comma, and so does Cleave.
static void warn_of_decimal_comma(parser *work, scanner at, word key, word value)
{
    g_autofree char *name = g_ascii_strdown(key.start, (gssize)key.length);
    if (strstr(name, "message") || strstr(name, "name") || strstr(name, "target") ||
        work->in->source->warnings.all.count > LIMIT_WARNINGS) {
        return;
    }
    clv_error fault = {0};
    at.error = &fault;
    const char *end = value.start + value.length;
    for (at.at = value.start; at.at < end && strchr("+-0123456789", *at.at);) {
        if (!scanner_lacks_decimal_comma(&at)) {
            source_warn(work->in->source, WARNING_ASSUMED, "%s", fault.message);
            return;
        }
        at.at += strspn(at.at, "+-.0123456789");
        at.at += strspn(at.at, " \t");
    }
}

static bool parse_pair(parser *work)
{
    scanner *scan = &work->scan;
    word key, value;
    if (!token_text(scan, &key)) {
        return false;
    }
    if (!scanner_has_more(scan)) {
        return SCANNER_FAIL(scan, "the key \"%.*s\" has no value", WORD_ARGUMENTS(key));
    }
    scanner at_value = *scan;
    if (!token_text(scan, &value)) {
        return false;
    }
    warn_of_decimal_comma(work, at_value, key, value);
    entity_pair pair = {keep_text(work, key), keep_text(work, value)};
    return (pair.key && pair.value && ARRAY_PUSH(work->pairs, pair)) ||
           FAIL_MEMORY(work->in->error);
}

static bool parse_entity(parser *work)
{
    scanner *scan = &work->scan;
    map_text *parsed = work->parsed;
    map_entity thing = {.first_brush = parsed->brushes.count, .line = scan->line};
    work->pairs.count = 0;
    while (!token_take(scan, '}')) {
        thing.has_geometry |= *scan->at == '{';
        if (!(token_take(scan, '{') ? parse_brush(work)
              : *scan->at == '"'
                  ? parse_pair(work)
                  : TOKEN_FAIL(scan, "a key in quotes, a brush, or \"}\" to end the entity"))) {
            return false;
        }
    }
    thing.brush_count = parsed->brushes.count - thing.first_brush;
    thing.pair_count = work->pairs.count;
    if (thing.pair_count > 0) {
        thing.pairs =
            arena_copy(&parsed->memory, work->pairs.items, thing.pair_count * sizeof *thing.pairs);
    }
    return ((thing.pairs || thing.pair_count == 0) && ARRAY_PUSH(parsed->entities, thing)) ||
           FAIL_MEMORY(work->in->error);
}

static map_entity find_world(const map_text *parsed)
{
    for (size_t i = 0; i < parsed->entities.count; i++) {
        if (entity_is(&parsed->entities.items[i], "worldspawn")) {
            return parsed->entities.items[i];
        }
    }
    return parsed->entities.count > 0 ? parsed->entities.items[0] : (map_entity){0};
}

bool map_text_parse(reader *in, GBytes *text, map_text *parsed)
{
    parser work = {.in = in, .parsed = parsed, .scan = tokens_start(text, in->error)};
    bool done = true;
    while (done && token_peek(&work.scan)) {
        done = token_take(&work.scan, '{') ? parse_entity(&work)
                                           : TOKEN_FAIL(&work.scan, "\"{\" to start an entity");
    }
    if (work.unknown_count > 0) {
        source_warn(in->source, WARNING_UNKNOWN_NAME,
                    "left out %zu %s of a kind that is not read (%s\"%.*s\" on line %u)",
                    work.unknown_count, work.unknown_count == 1 ? "block" : "blocks",
                    work.unknown_count == 1 ? "" : "the first: ",
                    WORD_ARGUMENTS(work.first_unknown), work.first_unknown_line);
    }
    ARRAY_FREE(work.pairs);
    parsed->world = find_world(parsed);
    return done;
}

// TrenchBroom writes each layer or group before its members, and keeps the default layer's settings
// in the world's entity.
void map_text_drop_omitted_layers(map_text *parsed)
{
    map_entity_array *entities = &parsed->entities;
    const char *omit = "_tb_layer_omit_from_export";
    g_autoptr(GHashTable) omitted = g_hash_table_new(g_str_hash, g_str_equal);
    if (entity_number(&parsed->world, omit) != 0) {
        g_hash_table_add(omitted, (char *)"");
    }
    size_t kept = 0;
    for (size_t i = 0; i < entities->count; i++) {
        const map_entity *thing = &entities->items[i];
        const char *group = entity_text(thing, "_tb_group"), *id = entity_text(thing, "_tb_id");
        const char *parent = *group ? group : entity_text(thing, "_tb_layer");
        bool is_layer = name_matches(entity_text(thing, "_tb_type"), "_tb_layer");
        if (is_layer ? entity_number(thing, omit) == 0 : !g_hash_table_contains(omitted, parent)) {
            entities->items[kept++] = *thing;
        } else if (*id) {
            g_hash_table_add(omitted, (char *)id);
        }
    }
    entities->count = kept;
}

void map_text_move_brush(map_text *parsed, map_brush *solid, const transform *place, uint32_t line)
{
    transform gradients = transform_for_normals(place);
    solid->line = line;
    for (size_t i = 0; i < solid->side_count; i++) {
        map_brush_side *side = &parsed->sides.items[solid->first_side + i];
        side->line = line;
        side->point = transform_point(place, side->point);
        side->plane = plane_through(side->point, transform_normal(place, side->plane.normal));
        for (texture_axis *uv = side->uv; uv < side->uv + 2; uv++) {
            uv->axis = transform_direction(&gradients, uv->axis);
            uv->offset -= vec3_dot(uv->axis, place->origin);
        }
    }
    for (size_t i = 0; i < (size_t)solid->columns * solid->rows; i++) {
        vertex *control = &parsed->controls.items[solid->first_control + i];
        control->position = transform_point(place, control->position);
    }
}

bool map_text_set_key(map_text *parsed, map_entity *thing, const char *key, const char *value)
{
    entity_pair *pairs = arena_take(&parsed->memory, (thing->pair_count + 1) * sizeof *pairs);
    value = arena_copy_text(&parsed->memory, value);
    if (!pairs || !value) {
        return false;
    }
    bool is_new = true;
    for (size_t i = 0; i < thing->pair_count; i++) {
        bool matches = g_ascii_strcasecmp(thing->pairs[i].key, key) == 0;
        pairs[i] = matches ? (entity_pair){key, value} : thing->pairs[i];
        is_new &= !matches;
    }
    pairs[thing->pair_count] = (entity_pair){key, value};
    thing->pairs = pairs;
    thing->pair_count += is_new;
    return true;
}

void map_text_free(map_text *parsed)
{
    ARRAY_FREE(parsed->entities);
    ARRAY_FREE(parsed->brushes);
    ARRAY_FREE(parsed->sides);
    ARRAY_FREE(parsed->controls);
    ARRAY_FREE(parsed->texture_names);
    index_table_free(&parsed->texture_numbers);
    arena_free(&parsed->memory);
}
