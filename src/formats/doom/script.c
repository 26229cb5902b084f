#include "formats/doom/script.h"

#include "base/input_limits.h"
#include "formats/common/files.h"

#include <stdio.h>

// These end a word that is not quoted.
#define MARKS "{}[]=,;\""

GBytes *script_text(byte_span bytes, clv_error *error)
{
    // Some editors pad a lump with zeros.
    while (bytes.size > 0 && bytes.start[bytes.size - 1] == '\0') {
        bytes.size--;
    }
    g_autoptr(GBytes) whole =
        g_string_free_to_bytes(g_string_new_len((const char *)bytes.start, (gssize)bytes.size));
    return bytes_as_text(whole, error);
}

static void step(scanner *scan)
{
    bool ends_line = scan->at[0] == '\n' || (scan->at[0] == '\r' && scan->at[1] != '\n');
    scan->at++;
    scan->line += ends_line;
    scan->line_start = ends_line ? scan->at : scan->line_start;
}

char script_peek(scanner *scan)
{
    for (;;) {
        const char *at = scan->at;
        if ((at[0] == '/' && at[1] == '/') ||
            (scan->syntax.comment && at[0] == scan->syntax.comment[0])) {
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

bool script_take(scanner *scan, char mark)
{
    bool is_next = script_peek(scan) == mark;
    scan->at += is_next;
    return is_next;
}

bool script_close_quotes(scanner *scan, word *found)
{
    scanner start = *scan;
    while (*scan->at && *scan->at != '"') {
        scan->at += scan->at[0] == '\\' && scan->at[1];
        step(scan);
    }
    *found = (word){start.at, (size_t)(scan->at - start.at)};
    return script_take(scan, '"') || SCANNER_FAIL(&start, "the quotes are not closed");
}

bool script_mark(scanner *scan, char mark)
{
    return script_take(scan, mark) || SCANNER_FAIL(scan, "expected '%c'", mark);
}

static word take_bare_word(scanner *scan)
{
    const char *start = scan->at;
    while (!strchr(MARKS, *scan->at) && !g_ascii_isspace(*scan->at) &&
           !(scan->at[0] == '/' && (scan->at[1] == '/' || scan->at[1] == '*'))) {
        scan->at++;
    }
    return (word){start, (size_t)(scan->at - start)};
}

bool script_word(scanner *scan, word *found, const char *expected)
{
    if (script_take(scan, '"')) {
        return script_close_quotes(scan, found);
    }
    *found = take_bare_word(scan);
    return found->length > 0 || SCANNER_FAIL(scan, "expected %s", expected);
}

bool script_is_at_number(scanner *scan)
{
    script_peek(scan);
    return g_ascii_isdigit(scan->at[strspn(scan->at, "+-.")]);
}

bool script_number(scanner *scan, double *value)
{
    script_peek(scan);
    scanner start = *scan;
    word text;
    if (!script_word(scan, &text, "a number")) {
        return false;
    }
    char *end;
    *value = g_ascii_strtod(text.start, &end);
    return (text.length > 0 && end == text.start + text.length &&
            fabs(*value) <= LIMIT_PLAN_NUMBER) ||
           SCANNER_FAIL(&start, "expected a number within %.0f of zero, not '%.*s'",
                        LIMIT_PLAN_NUMBER, WORD_ARGUMENTS(text));
}

bool script_fraction(scanner *scan, double *value)
{
    script_peek(scan);
    return scanner_lacks_decimal_comma(scan) && script_number(scan, value);
}

// A single digit stands for two of itself.
static bool color_of_parts(char *const parts[3], uint32_t *color)
{
    *color = 0;
    for (size_t i = 0; i < 3; i++) {
        guint64 value;
        if (!g_ascii_string_to_unsigned(parts[i], 16, 0, UINT8_MAX, &value, NULL)) {
            return false;
        }
        *color = *color << 8 | (uint32_t)value * (parts[i][1] ? 1 : 0x11);
    }
    return true;
}

bool script_color_of(word text, uint32_t *color)
{
    static const uint32_t named[] = {0x000000, 0xFFFFFF, 0xBEBEBE, 0xBEBEBE, 0xFF0000, 0x00FF00,
                                     0x0000FF, 0xFFFF00, 0x00FFFF, 0xFF00FF, 0xFFA500};
    int name = word_index(text, "black white gray grey red green blue yellow cyan magenta orange");
    if (name >= 0) {
        *color = named[name];
        return true;
    }
    g_autofree char *copy = g_strndup(text.start, text.length);
    g_strstrip(copy);
    const char *digits = copy + (copy[0] == '#');
    char parts[3][3], extra;
    int count = strlen(digits) == 3
                    ? sscanf(digits, "%1s%1s%1s %c", parts[0], parts[1], parts[2], &extra)
                    : sscanf(digits, "%2s %2s %2s %c", parts[0], parts[1], parts[2], &extra);
    return count == 3 && color_of_parts((char *[]){parts[0], parts[1], parts[2]}, color);
}

typedef struct open_lump {
    const lump *text;
    GBytes *bytes;
    scanner scan;
} open_lump;

typedef struct script_reader {
    lump_stack *lumps;
    GArray *open; // the innermost is last
    unsigned included;
    clv_error error;
} script_reader;

static void warn_of_fault(script_reader *work, const lump *text)
{
    source_warn(work->lumps->in->source, WARNING_UNKNOWN_NAME, "%s: %s; the rest of it is left out",
                text->key ? text->key : text->name, work->error.message);
}

static void push_lump(script_reader *work, const lump *text)
{
    open_lump added = {text, script_text(lump_bytes(work->lumps, text), &work->error),
                       .scan.line = 0};
    if (!added.bytes) {
        warn_of_fault(work, text);
        return;
    }
    added.scan = scanner_start(added.bytes, (scanner_syntax){.comment = ";"}, &work->error);
    g_array_append_val(work->open, added);
}

static bool include_lump(script_reader *work, scanner *scan)
{
    word name;
    if (!script_word(scan, &name, "the name of a lump")) {
        return false;
    }
    g_autofree char *upper = g_ascii_strup(name.start, (gssize)name.length);
    const lump *found = lump_find(work->lumps, SPACE_GLOBAL, upper);
    if (!found) {
        source_warn(work->lumps->in->source, WARNING_MISSING_FILE,
                    "the included lump %.*s is missing", WORD_ARGUMENTS(name));
        return true;
    }
    for (guint i = 0; i < work->open->len; i++) {
        if (g_array_index(work->open, open_lump, i).text == found) {
            return SCANNER_FAIL(scan, "%.*s includes itself", WORD_ARGUMENTS(name));
        }
    }
    if (++work->included > LIMIT_INCLUDED_LUMPS) {
        return SCANNER_FAIL(scan, "more than %u lumps are included", LIMIT_INCLUDED_LUMPS);
    }
    push_lump(work, found);
    return true;
}

// Quoted text and what follows = or a comma are values that no reader asked for, and are skipped.
static bool read_statement(script_reader *work, scanner *scan, statement_reader read, void *context)
{
    word first;
    bool is_value = script_take(scan, '=') || script_take(scan, ',');
    char next = script_peek(scan);
    if (next == '"' || (is_value && !strchr(MARKS, next))) {
        return script_word(scan, &first, "a value");
    }
    if (is_value) {
        return true;
    }
    first = strchr(MARKS, next) ? (word){scan->at++, 1} : take_bare_word(scan);
    return word_index(first, "include #include") >= 0 ? include_lump(work, scan)
                                                      : read(context, scan, first);
}

void script_read(lump_stack *lumps, const lump *text, statement_reader read, void *context)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(open_lump));
    script_reader work = {lumps, open, .included = 0};
    push_lump(&work, text);
    while (open->len > 0) {
        guint top = open->len - 1;
        open_lump at = g_array_index(open, open_lump, top);
        bool has_more = script_peek(&at.scan) != '\0';
        if (has_more && read_statement(&work, &at.scan, read, context)) {
            g_array_index(open, open_lump, top) = at;
            continue;
        }
        if (has_more) {
            warn_of_fault(&work, at.text);
        }
        g_bytes_unref(at.bytes);
        g_array_set_size(open, top);
    }
}
