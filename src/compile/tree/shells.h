// Shells: the sets of polygons that are joined by their corners.
#ifndef COMPILE_TREE_SHELLS_H
#define COMPILE_TREE_SHELLS_H

#include "compile/tree/edge_loops.h"

typedef struct shell {
    uint32_t first, count; // of the set's polygons
    bool is_closed;        // every edge is run as often one way as the other
} shell;

typedef struct shell_set {
    ARRAY(shell) shells;
    uint32_t *polygons; // shell after shell
} shell_set;

// False when out of memory. The set is to be freed either way.
bool shells_find(shell_set *set, const clv_scene *scene, const edge_graph *graph);
void shells_free(shell_set *set);

#endif
