// Words and numbers from lines of text, with their line and column.
//
// Lines end in LF, CRLF or CR. The user's locale changes nothing.
#ifndef FORMATS_COMMON_SCANNER_H
#define FORMATS_COMMON_SCANNER_H

#include "base/error.h"

#include <glib.h>

// Part of the text. Print it with "%.*s" and WORD_ARGUMENTS, which cuts a long one short.
typedef struct word {
    const char *start;
    size_t length;
} word;

#define WORD_ARGUMENTS(text) (int)MIN((text).length, 60U), (text).start

typedef struct scanner_syntax {
    const char *comment;      // starts one that runs to the end of the line; "\n" for none
    bool joins_lines;         // a backslash at the end of a line continues it
    bool takes_decimal_comma; // for a format in which a comma can mean nothing else
} scanner_syntax;

// A copy remembers a place, to come back to or to report an error at.
typedef struct scanner {
    scanner_syntax syntax;
    const char *at, *line_start;
    uint32_t line;
    clv_error *error;
} scanner;

// The text comes from file_read_text, and must outlive the scanner.
scanner scanner_start(GBytes *text, scanner_syntax syntax, clv_error *error);

// Skips blanks, and says whether the line holds anything more than a comment.
bool scanner_has_more(scanner *scan);

// Skips what is left of the line. False at the end of the text.
bool scanner_next_line(scanner *scan);

// Skips blanks, comments and the ends of lines. False at the end of the text.
bool scanner_find_word(scanner *scan);

// Up to the next blank. Empty at the end of the line.
word scanner_word(scanner *scan);

// The rest of the line, trimmed and unquoted. Free it with g_free. As names such as "Material #2"
// are common, a comment must have a blank on both sides of its mark here.
char *scanner_rest(scanner *scan);

// Whether the scanner stands at a blank, a comment or the end of the line.
bool scanner_at_break(const scanner *scan);

// Takes the next word if it is a number, which may be "nan" or "inf".
bool scanner_try_number(scanner *scan, double *value);

// The same, but anything else is an error.
bool scanner_number(scanner *scan, double *value);

// The same for a count or an index, which is whole and runs from 0 to `most`.
bool scanner_count(scanner *scan, uint32_t most, uint32_t *value);

// False, with an error that says so, if the scanner stands at a number such as 1,5.
bool scanner_lacks_decimal_comma(const scanner *scan);

// Sets an error at the scanner's line and column, and is false.
#define SCANNER_FAIL(scan, ...)                                                                    \
    (error_set((scan)->error, CLV_ERROR_FORMAT, __VA_ARGS__), scanner_add_place(scan), false)
void scanner_add_place(const scanner *scan);

// In any letter case.
static inline bool word_is(word text, const char *expected)
{
    return text.length == strlen(expected) &&
           g_ascii_strncasecmp(text.start, expected, text.length) == 0;
}

// The word's position in a list of names separated by spaces, in any letter case, or -1.
int word_index(word text, const char *names);

#endif
