// A path in, a level out.
#ifndef LEVEL_LEVEL_H
#define LEVEL_LEVEL_H

#include "read/read.h"

#include <cleave/tree.h>

typedef struct level {
    const char *path; // the caller's
    clv_scene *scene;
    clv_tree *tree; // NULL until compiled
    double read_seconds, compile_seconds;
} level;

// The level is to be closed even if either fails. One that fails to compile keeps its scene.
bool level_read(level *opened, const char *path, const read_options *options, clv_error *error);
bool level_compile(level *opened, const clv_tree_options *options, clv_error *error);
void level_close(level *opened);

#endif
