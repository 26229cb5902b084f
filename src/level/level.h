// A path in, a level out.
#ifndef LEVEL_LEVEL_H
#define LEVEL_LEVEL_H

#include "read/read.h"

#include <cleave/cells.h>

// As --splitter spells them, ending with NULL.
extern const char *const splitter_names[];

typedef struct level {
    const char *path; // the caller's
    clv_scene *scene;
    clv_tree *tree;   // NULL until compiled
    clv_cells *cells; // NULL until something needs them
    double read_seconds, compile_seconds, cell_seconds;
    read_options reading;

    // A level from a .clv comes carved and with its tree. This then owns the scene, tree and cells.
    struct world *mapped;
    // A world of such levels is here. The scene has only its bounds, start and warnings.
    struct world *world;
} level;

// The level is to be closed even if one of these fails. One that fails to compile keeps its scene.
bool level_read(level *opened, const char *path, const read_options *options, clv_error *error);

// Reads a mapped level or a world again, as one scene that can be changed and is yet to be carved.
bool level_read_whole(level *opened, clv_error *error);

// Adds see-through walls, each of four corners, flat and convex. Call it before carving.
bool level_add_walls(level *opened, const clv_vec3 *corners, size_t wall_count, clv_error *error);

// Turns any brushes or floor plan into polygons. Call it once, before drawing or compiling.
bool level_carve(level *opened, const clv_tree_options *options, clv_error *error);

// Builds the cells unless they are there, and adds to the scene's warnings what they show.
bool level_need_cells(level *opened, const clv_tree_options *options, clv_error *error);
bool level_compile(level *opened, const clv_tree_options *options, clv_error *error);
void level_close(level *opened);

#endif
