// The tokens that Doom's text lumps share: words, quoted text and marks, with C's comments.
#ifndef FORMATS_DOOM_SCRIPT_H
#define FORMATS_DOOM_SCRIPT_H

#include "formats/common/scanner.h"
#include "formats/doom/lumps.h"

// A copy of a lump for scanner_start, or NULL if it is not text.
GBytes *script_text(byte_span bytes, clv_error *error);

// Skips blanks and comments, and returns the next character. If the scanner's syntax has a comment
// mark, that starts a comment too.
char script_peek(scanner *scan);

// Takes the mark if it is next.
bool script_take(scanner *scan, char mark);

// Takes the rest of some quoted text, after its opening quote.
bool script_close_quotes(scanner *scan, word *found);

// These fail with an error that says what was expected. A word may be quoted. A number is within
// LIMIT_PLAN_NUMBER of zero.
bool script_mark(scanner *scan, char mark);
bool script_word(scanner *scan, word *found, const char *expected);
bool script_number(scanner *scan, double *value);

// A number that no comma may follow at once, so that 1,5 is found to be a mistake.
bool script_fraction(scanner *scan, double *value);

bool script_is_at_number(scanner *scan);

// A colour as "#rrggbb", "#rgb", "rrggbb", "rr gg bb" or a plain name. False if it is none of
// those.
bool script_color_of(word text, uint32_t *color);

// Reads what follows a word that is not quoted, or a single mark. False ends the lump, and leaves
// the cause in the scanner's error.
typedef bool (*statement_reader)(void *context, scanner *scan, word first);

// Gives each statement of the lump, and of those that it includes, to the reader. A fault gets a
// warning, and what came before it stands.
void script_read(lump_stack *lumps, const lump *text, statement_reader read, void *context);

#endif
