// Convex unions of cells: their sides and corners, and the test of whether two make a third.
#ifndef COMPILE_CELLS_UNIONS_H
#define COMPILE_CELLS_UNIONS_H

#include "compile/cells/stages.h"

// Its sides bound its corners to within MERGE_TOLERANCES.
typedef struct cell_union {
    const uint32_t *sides;
    const clv_vec3 *corners;
    uint32_t side_count, corner_count;
    double volume, area;
    clv_vec3 centre;
    clv_box box;
    void *memory; // that holds the lists, or NULL while they are those of one cell
} cell_union;

// Room for the lists of a union that is being tried.
typedef struct union_trial {
    const clv_cells *cells;
    index_array sides;
    ARRAY(clv_plane) planes; // of those sides
} union_trial;

// False when out of memory. The trial is to be freed either way.
bool trial_prepare(union_trial *trial, const clv_cells *cells);
void trial_free(union_trial *trial);

// Whether the unions on the two sides of a portal are convex together. If so, the trial has their
// sides. The time that this takes has a bound, so unions with very many sides are refused.
bool trial_is_convex(union_trial *trial, const cell_portal *portal, const cell_union *pair[2]);

// After a trial that passed, replaces `kept` with the union of the two, and empties `gone`. False
// when out of memory.
bool trial_accept(const union_trial *trial, const cell_portal *portal, cell_union *kept,
                  cell_union *gone);

// Adds the measures of `gone` to those of `kept`, and leaves the lists alone.
void union_add_measures(cell_union *kept, const cell_union *gone);

#endif
