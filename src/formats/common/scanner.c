#include "formats/common/scanner.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static bool at_comment(const scanner *scan)
{
    return *scan->at == *scan->syntax.comment && g_str_has_prefix(scan->at, scan->syntax.comment);
}

static bool at_join(const scanner *scan)
{
    return *scan->at == '\\' && scan->syntax.joins_lines &&
           ends_line(scan->at[1 + strspn(scan->at + 1, " \t")]);
}

static bool pass_line_end(scanner *scan)
{
    while (!ends_line(*scan->at)) {
        scan->at++;
    }
    if (*scan->at == '\0') {
        return false;
    }
    scan->at += scan->at[0] == '\r' && scan->at[1] == '\n' ? 2 : 1;
    scan->line_start = scan->at;
    scan->line++;
    return true;
}

scanner scanner_start(GBytes *text, scanner_syntax syntax, clv_error *error)
{
    const char *start = g_bytes_get_size(text) > 0 ? g_bytes_get_data(text, NULL) : "";
    return (scanner){syntax, start, start, 1, error};
}

static void skip_blanks(scanner *scan)
{
    do {
        while (is_blank(*scan->at)) {
            scan->at++;
        }
    } while (at_join(scan) && pass_line_end(scan));
}

bool scanner_has_more(scanner *scan)
{
    skip_blanks(scan);
    return !ends_line(*scan->at) && !at_comment(scan);
}

bool scanner_next_line(scanner *scan)
{
    // Word by word, so that a continued line is skipped whole.
    while (scanner_word(scan).length > 0) {
    }
    return pass_line_end(scan);
}

bool scanner_find_word(scanner *scan)
{
    while (!scanner_has_more(scan)) {
        if (!pass_line_end(scan)) {
            return false;
        }
    }
    return true;
}

static bool at_word_end(const scanner *scan)
{
    return is_blank(*scan->at) || ends_line(*scan->at) || at_join(scan);
}

bool scanner_at_break(const scanner *scan)
{
    return at_word_end(scan) || at_comment(scan);
}

word scanner_word(scanner *scan)
{
    bool found = scanner_has_more(scan);
    const char *start = scan->at;
    while (found && !at_word_end(scan)) {
        scan->at++;
    }
    return (word){start, (size_t)(scan->at - start)};
}

char *scanner_rest(scanner *scan)
{
    skip_blanks(scan);
    const char *start = scan->at, *end = start;
    for (; !ends_line(*scan->at); scan->at++) {
        if (scan->at > end && at_comment(scan) &&
            g_ascii_isspace(scan->at[strlen(scan->syntax.comment)])) {
            break;
        }
        end = is_blank(*scan->at) ? end : scan->at + 1;
    }
    size_t quoted = end - start >= 2 && start[0] == '"' && end[-1] == '"';
    return g_strndup(start + quoted, (size_t)(end - start) - 2 * quoted);
}

// Nearly every number in a mesh is a short decimal. Up to 15 digits and their power of ten are
// exact in a double, so one division rounds as strtod would, in a fraction of its time.
// Returns the end of the digits, or NULL.
static const char *short_decimal(const char *text, double *value)
{
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    uint64_t whole = 0;
    size_t digits = 0, decimals = 0;
    const char *at = text + (*text == '-');
    for (; g_ascii_isdigit(*at); at++, digits++) {
        whole = 10 * whole + (uint64_t)(*at - '0');
    }
    if (*at == '.') {
        for (at++; g_ascii_isdigit(*at); at++, decimals++) {
            whole = 10 * whole + (uint64_t)(*at - '0');
        }
    }
    if (digits + decimals == 0 || digits + decimals > 15 || *at == 'e' || *at == 'E') {
        return NULL;
    }
    *value = (*text == '-' ? -(double)whole : (double)whole) / powers[decimals];
    return at;
}

// Returns the end of the number.
static const char *comma_decimal(const char *text, double *value)
{
    g_autofree char *copy =
        g_strdelimit(g_strndup(text, strspn(text, ",+-0123456789eE")), ",", '.');
    char *end = NULL;
    *value = g_ascii_strtod(copy, &end);
    return text + (end - copy);
}

bool scanner_try_number(scanner *scan, double *value)
{
    if (!scanner_has_more(scan)) {
        return false;
    }
    const char *start = scan->at;
    double number = 0;
    scan->at = short_decimal(start, &number);
    if (!scan->at) {
        char *end = NULL;
        number = g_ascii_strtod(start, &end);
        scan->at = end;
    }
    if (*scan->at == ',' && scan->syntax.takes_decimal_comma && g_ascii_isdigit(scan->at[1])) {
        scan->at = comma_decimal(start, &number);
    }
    if (scan->at == start || !scanner_at_break(scan)) {
        scan->at = start;
        return false;
    }
    *value = number;
    return true;
}

bool scanner_number(scanner *scan, double *value)
{
    if (scanner_try_number(scan, value)) {
        return true;
    }
    scanner ahead = *scan;
    word found = scanner_word(&ahead);
    if (found.length == 0) {
        return SCANNER_FAIL(scan, "expected a number, but the line ends");
    }
    return (scan->syntax.takes_decimal_comma || scanner_lacks_decimal_comma(scan)) &&
           SCANNER_FAIL(scan, "expected a number, but found \"%.*s\"", WORD_ARGUMENTS(found));
}

bool scanner_count(scanner *scan, uint32_t most, uint32_t *value)
{
    skip_blanks(scan);
    scanner start = *scan;
    double number = 0;
    if (!scanner_number(scan, &number)) {
        return false;
    }
    if (!(number >= 0 && number <= most && number == (uint32_t)number)) {
        return SCANNER_FAIL(&start, "expected a whole number from 0 to %u, but found %.15g", most,
                            number);
    }
    *value = (uint32_t)number;
    return true;
}

bool scanner_lacks_decimal_comma(const scanner *scan)
{
    const char *comma = scan->at + strspn(scan->at, "+-0123456789");
    if (comma[0] != ',' || !g_ascii_isdigit(comma[1])) {
        return true;
    }
    word found = {scan->at, (size_t)(comma - scan->at) + strspn(comma, ",+-0123456789eE")};
    return SCANNER_FAIL(scan, "\"%.*s\" has a decimal comma; write numbers with a point",
                        WORD_ARGUMENTS(found));
}

void scanner_add_place(const scanner *scan)
{
    // Columns count characters, so UTF-8's continuation bytes are left out.
    size_t column = 1;
    for (const char *at = scan->line_start; at < scan->at; at++) {
        column += (*at & 0xC0) != 0x80;
    }
    error_prefix(scan->error, "line %u, column %zu: ", scan->line, column);
}

int word_index(word text, const char *names)
{
    for (int i = 0; *names; i++) {
        size_t length = strcspn(names, " ");
        if (length == text.length && g_ascii_strncasecmp(names, text.start, length) == 0) {
            return i;
        }
        names += length + (names[length] == ' ');
    }
    return -1;
}
