// The tokens of Quake's text files, between which a line break is a blank like any other.
#ifndef FORMATS_QUAKE_TOKENS_H
#define FORMATS_QUAKE_TOKENS_H

#include "formats/common/scanner.h"

scanner tokens_start(GBytes *text, clv_error *error);

// Moves to the next token and returns its first character, or 0 at the end of the text.
char token_peek(scanner *scan);

// Takes the mark if it is next.
bool token_take(scanner *scan, char mark);

// The same, but anything else is an error.
bool token_mark(scanner *scan, char mark);

// A finite number.
bool token_number(scanner *scan, double *value);

// A word, or what stands between quotes.
bool token_text(scanner *scan, word *text);

// Sets an error that says what was expected and what is there.
void token_reject(scanner *scan, const char *expected);
#define TOKEN_FAIL(scan, expected) (token_reject(scan, expected), false)

#endif
