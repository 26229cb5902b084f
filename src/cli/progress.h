// A line on stderr that tells how a long job is getting on. It shows only on a terminal, and only
// once the program has run for a moment.
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>

// `doing` is a word such as "reading", and must last.
void progress_begin(const char *doing);

// Wipes the line. Call it before printing anything else.
void progress_end(void);

// For clv_tree_options. It begins at the first call and ends at the share of 1. Its context is a
// word as above, or NULL for "compiling".
bool progress_of_compiler(void *doing, double share);

#endif
