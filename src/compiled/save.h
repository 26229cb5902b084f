// Writing a .clv file. Equal levels give equal bytes.
#ifndef COMPILED_SAVE_H
#define COMPILED_SAVE_H

#include "compiled/world.h"

#include <stdio.h>

// The stream is new and seekable. Its own errors are left for the caller to find with ferror.
bool compiled_save_level(FILE *stream, const clv_tree *tree, const clv_cells *cells,
                         clv_error *error);

// Holds each chunk once, however often it is placed. `outline` gives the start and the warnings.
bool compiled_save_world(FILE *stream, world *whole, const clv_scene *outline, clv_error *error);

#endif
