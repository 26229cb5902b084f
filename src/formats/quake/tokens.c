#include "formats/quake/tokens.h"

#include <math.h>

scanner tokens_start(GBytes *text, clv_error *error)
{
    return scanner_start(text, (scanner_syntax){.comment = "//"}, error);
}

char token_peek(scanner *scan)
{
    // QuArK starts its comments with a semicolon.
    while ((!scanner_has_more(scan) || *scan->at == ';') && scanner_next_line(scan)) {
    }
    return *scan->at;
}

bool token_take(scanner *scan, char mark)
{
    bool found = token_peek(scan) == mark;
    scan->at += found;
    return found;
}

void token_reject(scanner *scan, const char *expected)
{
    if (token_peek(scan)) {
        scanner ahead = *scan;
        word found = scanner_word(&ahead);
        (void)SCANNER_FAIL(scan, "expected %s, but found \"%.*s\"", expected,
                           WORD_ARGUMENTS(found));
    } else {
        (void)SCANNER_FAIL(scan, "expected %s, but the file ends", expected);
    }
}

bool token_mark(scanner *scan, char mark)
{
    return token_take(scan, mark) || TOKEN_FAIL(scan, ((char[]){'"', mark, '"', '\0'}));
}

// People who type a map leave out the blank before a bracket.
static bool try_number_before_bracket(scanner *scan, double *value)
{
    char *end = NULL;
    *value = g_ascii_strtod(scan->at, &end);
    bool found = end != scan->at && *end != '\0' && strchr(")]}", *end);
    scan->at = found ? end : scan->at;
    return found;
}

bool token_number(scanner *scan, double *value)
{
    if (!token_peek(scan)) {
        return TOKEN_FAIL(scan, "a number");
    }
    const char *start = scan->at;
    if (!scanner_try_number(scan, value) && !try_number_before_bracket(scan, value)) {
        return scanner_number(scan, value); // for its message
    }
    if (!isfinite(*value)) {
        scan->at = start;
        return TOKEN_FAIL(scan, "a finite number");
    }
    return true;
}

// Editors write \" for a quote inside a value, but also end a folder's name with a bare backslash.
static bool at_escaped_quote(const char *at)
{
    return at[0] == '\\' && at[1] == '"' && at[2 + strcspn(at + 2, "\"\r\n")] == '"';
}

static bool take_quoted(scanner *scan, word *text)
{
    scanner opening = *scan;
    const char *start = ++scan->at;
    while (*scan->at != '"' && *scan->at != '\0') {
        if (*scan->at == '\r' || *scan->at == '\n') {
            scanner_next_line(scan);
        } else {
            scan->at += at_escaped_quote(scan->at) ? 2 : 1;
        }
    }
    *text = (word){start, (size_t)(scan->at - start)};
    bool closed = *scan->at == '"';
    scan->at += closed;
    // A value may run over lines, but a quote there with text after it opens the next key.
    return (closed && (scan->line == opening.line || scanner_at_break(scan))) ||
           SCANNER_FAIL(&opening, "this quote is never closed");
}

bool token_text(scanner *scan, word *text)
{
    if (token_peek(scan) == '"') {
        return take_quoted(scan, text);
    }
    *text = scanner_word(scan);
    return text->length > 0 || TOKEN_FAIL(scan, "a name");
}
