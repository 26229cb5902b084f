#include "formats/ifc/step.h"

#include "base/hash.h"
#include "base/index_table.h"
#include "base/input_limits.h"

typedef struct parser {
    reader *in;
    step_file *file;
    const char *text, *at;
    step_array open;         // the items of the lists that are not closed yet
    ARRAY(uint64_t) numbers; // of the entities
    index_table by_number;
    bool has_room;
} parser;

static void skip_blanks(parser *step)
{
    for (;;) {
        while (g_ascii_isspace(*step->at)) {
            step->at++;
        }
        if (step->at[0] != '/' || step->at[1] != '*') {
            return;
        }
        const char *end = strstr(step->at + 2, "*/");
        step->at = end ? end + 2 : step->at + strlen(step->at);
    }
}

static bool take(parser *step, char mark)
{
    skip_blanks(step);
    bool is_there = *step->at == mark;
    step->at += is_there;
    return is_there;
}

static bool push(parser *step, step_value value)
{
    step->has_room &= ARRAY_PUSH(step->open, value);
    return step->has_room;
}

static step_value take_name(parser *step)
{
    skip_blanks(step);
    const char *start = step->at;
    while (g_ascii_isalnum(*step->at) || *step->at == '_' || *step->at == '-') {
        step->at++;
    }
    return (step_value){STEP_TEXT, (uint32_t)(step->at - start), .text = start};
}

static uint64_t take_entity_number(parser *step)
{
    uint64_t number = 0;
    for (; g_ascii_isdigit(*step->at); step->at++) {
        number = 10 * number + (uint64_t)(*step->at - '0');
    }
    return number;
}

// A quote is doubled inside a string.
static bool parse_string(parser *step, char quote)
{
    const char *start = step->at, *end = strchr(start, quote);
    while (end && end[1] == quote) {
        end = strchr(end + 2, quote);
    }
    step->at = end ? end + 1 : start + strlen(start);
    return end && push(step, (step_value){STEP_TEXT, (uint32_t)(end - start), .text = start});
}

static bool parse_value(parser *step, unsigned depth);

// Parses what follows the opening bracket. The list's items start at `first` among the open ones.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the limit
static bool parse_list(parser *step, step_kind kind, size_t first, unsigned depth)
{
    if (!take(step, ')')) {
        do {
            if (depth == LIMIT_ASSEMBLY_DEPTH || !parse_value(step, depth + 1)) {
                return false;
            }
        } while (take(step, ','));
        if (!take(step, ')')) {
            return false;
        }
    }
    step_value list = {kind, (uint32_t)(step->open.count - first),
                       .index = step->file->values.count};
    step->has_room &= ARRAY_APPEND(step->file->values, step->open.items + first, list.count);
    step->open.count = first;
    return push(step, list);
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool parse_value(parser *step, unsigned depth)
{
    size_t first = step->open.count;
    if (take(step, '#')) {
        return push(step, (step_value){STEP_REFERENCE, .index = take_entity_number(step)});
    }
    char mark = *step->at;
    if (mark == '$' || mark == '*' || mark == '(' || mark == '\'' || mark == '"') {
        step->at++;
        return mark == '('                  ? parse_list(step, STEP_LIST, first, depth)
               : mark == '$' || mark == '*' ? push(step, (step_value){0})
                                            : parse_string(step, mark);
    }
    if (mark == '.' && !g_ascii_isdigit(step->at[1])) {
        step->at++;
        return push(step, take_name(step)) && take(step, '.');
    }
    if (g_ascii_isalpha(mark)) {
        return push(step, take_name(step)) && take(step, '(') &&
               parse_list(step, STEP_ENTITY, first, depth);
    }
    const char *start = step->at;
    char *end = NULL;
    double number = g_ascii_strtod(start, &end);
    step->at = end;
    return end > start && push(step, (step_value){STEP_NUMBER, .number = number});
}

// An entity, or a keyword such as ENDSEC, up to its semicolon.
static bool parse_statement(parser *step, bool *has_ended)
{
    step->open.count = 0;
    bool is_numbered = take(step, '#');
    uint64_t number = is_numbered ? take_entity_number(step) : 0;
    if (is_numbered && !take(step, '=')) {
        return false;
    }
    step_value name = take_name(step);
    *has_ended = !is_numbered && step_is(name, "END-ISO-10303-21");
    if (*has_ended || !take(step, '(')) {
        return *has_ended || (!is_numbered && take(step, ';'));
    }
    if (!push(step, name) || !parse_list(step, STEP_ENTITY, 0, 0) || !take(step, ';')) {
        return false;
    }
    uint32_t index = (uint32_t)step->numbers.count;
    step->has_room &=
        ARRAY_PUSH(step->file->entities, step->open.items[0]) && ARRAY_PUSH(step->numbers, number);
    index_search search = {.hash = hash_mix(0, number)};
    uint32_t same = index_table_next(&step->by_number, &search);
    while (same != NO_INDEX && step->numbers.items[same] != number) {
        same = index_table_next(&step->by_number, &search);
    }
    if (!is_numbered || same != NO_INDEX) {
        return !is_numbered;
    }
    step->has_room &= index_table_add(&step->by_number, search.hash, index);
    return true;
}

static uint32_t line_of(const char *text, const char *place)
{
    uint32_t line = 1;
    for (const char *at = text; at < place; at++) {
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    }
    return line;
}

static void parse_statements(parser *step)
{
    const char *first_fault = NULL;
    size_t faults = 0;
    bool has_ended = false;
    for (skip_blanks(step); step->has_room && !has_ended && *step->at; skip_blanks(step)) {
        const char *start = step->at;
        if (!parse_statement(step, &has_ended)) {
            first_fault = faults++ == 0 ? start : first_fault;
            if (step->at == start || step->at[-1] != ';') {
                step->at += strcspn(step->at, ";");
                take(step, ';');
            }
        }
    }
    if (faults > 0) {
        source_warn(step->in->source, WARNING_BAD_GEOMETRY,
                    "line %u: left out an entity that is damaged or repeats a number (%zu in all)",
                    line_of(step->text, first_fault), faults);
    }
    if (!has_ended) {
        source_warn(step->in->source, WARNING_BAD_GEOMETRY,
                    "the file seems cut short, as it has no \"END-ISO-10303-21\"");
    }
}

static step_value entity_numbered(const parser *step, uint64_t number)
{
    index_search search = {.hash = hash_mix(0, number)};
    for (uint32_t i; (i = index_table_next(&step->by_number, &search)) != NO_INDEX;) {
        if (step->numbers.items[i] == number) {
            return step->file->entities.items[i];
        }
    }
    return (step_value){0};
}

// The values have stopped moving, so indices can become pointers.
static void resolve(const parser *step, step_array *values)
{
    bool has_warned = false;
    for (size_t i = 0; i < values->count; i++) {
        step_value *value = &values->items[i];
        uint64_t index = value->index;
        if (value->kind == STEP_LIST || value->kind == STEP_ENTITY) {
            value->items = step->file->values.items + index;
        } else if (value->kind == STEP_REFERENCE) {
            *value = entity_numbered(step, index);
            if (value->kind == STEP_NONE && !has_warned) {
                has_warned = true;
                source_warn(step->in->source, WARNING_BAD_GEOMETRY,
                            "the file uses entities that it lacks, such as #%" G_GUINT64_FORMAT,
                            index);
            }
        }
    }
}

bool step_parse(reader *in, GBytes *text, step_file *file)
{
    *file = (step_file){0};
    const char *start = g_bytes_get_size(text) > 0 ? g_bytes_get_data(text, NULL) : "";
    parser step = {in, file, start, start, .has_room = true};
    if (!step_is(take_name(&step), "ISO-10303-21") || !take(&step, ';')) {
        return FAIL(in->error, CLV_ERROR_FORMAT,
                    "this is no IFC file in text: it does not start with \"ISO-10303-21;\"");
    }
    parse_statements(&step);
    if (step.has_room) {
        resolve(&step, &file->entities);
        resolve(&step, &file->values);
    }
    ARRAY_FREE(step.open);
    ARRAY_FREE(step.numbers);
    index_table_free(&step.by_number);
    return step.has_room || FAIL_MEMORY(in->error);
}

void step_free(step_file *file)
{
    ARRAY_FREE(file->values);
    ARRAY_FREE(file->entities);
}

// Takes a character of so many hexadecimal digits.
static bool take_hexadecimal(const char **at, size_t digits, GString *text)
{
    gunichar letter = 0;
    for (size_t i = 0; i < digits; i++) {
        if (!g_ascii_isxdigit((*at)[i])) {
            return false;
        }
        letter = letter << 4 | (gunichar)g_ascii_xdigit_value((*at)[i]);
    }
    *at += digits;
    g_string_append_unichar(text, letter > 0 && g_unichar_validate(letter) ? letter : 0xFFFD);
    return true;
}

char *step_decode(step_value value)
{
    word given = step_word(value);
    g_autofree char *escaped = g_strndup(given.start, given.length);
    GString *text = g_string_new(NULL);
    for (const char *at = escaped; *at;) {
        if (g_str_has_prefix(at, "\\X2\\") || g_str_has_prefix(at, "\\X4\\")) {
            size_t digits = at[2] == '2' ? 4 : 8;
            for (at += 4; take_hexadecimal(&at, digits, text);) {
            }
            at += g_str_has_prefix(at, "\\X0\\") ? 4 : 0;
        } else if (g_str_has_prefix(at, "\\X\\")) {
            at += 3;
            take_hexadecimal(&at, 2, text);
        } else if (g_str_has_prefix(at, "\\S\\") && at[3]) {
            g_string_append_unichar(text, (guchar)at[3] | 128U);
            at += 4;
        } else {
            g_string_append_c(text, *at);
            at += (*at == '\'' || *at == '\\') && at[1] == *at ? 2 : 1;
        }
    }
    return g_string_free(text, FALSE);
}
