// A level is what the compiler gives for a source. Each of its members is read-only once it is
// there, so any number of threads may share it.
#ifndef LEVEL_LEVEL_H
#define LEVEL_LEVEL_H

#include "level/cells.h"

#include <cleave/level.h>

struct clv_level {
    clv_scene *scene;
    clv_tree *tree;        // orders and culls the scene's polygons; NULL until it is needed
    clv_cells *cells;      // divides space by its contents; NULL until they are needed
    warning_list warnings; // the source's, and then the compiler's
    double cell_seconds;   // that building the cells took, by the wall clock
    // Only in a level that a public call gives, which is the first member of what holds its memory.
    void (*destroy)(clv_level *level);
};

// The source is not the level's to free.
static inline void level_free(clv_level *freed)
{
    clv_cells_destroy(freed->cells);
    clv_tree_destroy(freed->tree);
    clv_scene_destroy(freed->scene);
    warnings_free(&freed->warnings);
    *freed = (clv_level){0};
}

// For a public call that needs the cells.
bool level_check_cells(const clv_level *level, clv_error *error);

#endif
