// Which boundaries a path crosses, found exactly.
#ifndef COMPILE_CELLS_CROSSINGS_H
#define COMPILE_CELLS_CROSSINGS_H

#include "compile/cells/boundaries.h"
#include "geometry/exact.h"
#include "level/tree_spans.h"

// The memory of one thread's searches.
typedef struct crossing_scratch {
    node_span *waiting;
    uint32_t *tested_by; // for each face, the last search that tested it
    uint32_t search_count;
} crossing_scratch;

typedef struct crossing_index {
    const boundary_set *set;
    const boundary_mesh *listed;
    const clv_tree *tree; // of the listed polygons
    bool is_empty;        // no face has a weight or stops a trace
    exact_grid grid;
    exact_point *points; // the set's, on the grid
    box_index strays;
    int threads;
    crossing_scratch *scratch; // for each thread
} crossing_index;

// False when out of memory. The index is to be freed either way.
bool crossings_prepare(crossing_index *index, const boundary_set *set, const boundary_mesh *listed,
                       clv_tree *tree, int threads);
void crossings_free(crossing_index *index);

// Each of these is told which thread calls it. All points must be within the cells' bounds.

// A point, and how many times the meshes and the blocks of terrain each wind round it.
typedef struct winding_probe {
    clv_vec3 at;
    int meshes, ground;
} winding_probe;

// Takes the probe to another point.
void crossings_move(const crossing_index *index, int thread, winding_probe *probe, clv_vec3 to);

// How many surfaces that stop a trace the path passes in this direction, less those that it passes
// against it. So one that it only dips through does not count, and two that touch both do.
int crossings_layers(const crossing_index *index, int thread, winding path, clv_vec3 across);

#endif
