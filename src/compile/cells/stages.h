// The stages that build cells. Those that return bool are false when out of memory.
#ifndef COMPILE_CELLS_STAGES_H
#define COMPILE_CELLS_STAGES_H

#include "compile/cells/crossings.h"
#include "compile/tree/build.h"

// As clv_cells_build. If `whole` is not NULL, the scene has been cut from a larger one along its
// own bounds, and its contents are those of that one's cells.
clv_cells *cells_build_within(const clv_scene *scene, const clv_cells *whole,
                              const clv_tree_options *options, clv_error *error);

// What is known of a cell only until the cells are merged.
typedef struct cell_draft {
    double area;
    uint32_t first_corner, corner_count;
    bool is_in_mesh;
    bool is_in_brush; // one that is solid or sky
} cell_draft;

typedef struct cell_drafts {
    ARRAY(cell_draft) cells;
    point_array corners;
    point_array portal_centres;
} cell_drafts;

// The unmerged cells that fill one convex body, and the sides that bound it.
typedef struct body_cells {
    index_array members, sides;
} body_cells;

// Calls `visit` for each large convex body or room that is alike throughout, until that returns
// false.
typedef bool (*body_cells_visitor)(void *context, const body_cells *found);
bool cells_visit_bodies(clv_cells *cells, body_cells_visitor visit, void *context);

// The stages, in order. Portals come out with those deepest in the tree first. Those with a meter
// are also false when cancelled.
bool cells_divide(clv_cells *cells, const clv_tree *tree, cell_drafts *drafts, progress *meter);
bool cells_mark_mesh_insides(boundary_set *set, const crossing_index *index, cell_drafts *drafts,
                             progress *meter);
void cells_mark_brush_insides(clv_cells *cells, cell_drafts *drafts);
void cells_mark_plan_insides(clv_cells *cells);
bool cells_fill_outside(clv_cells *cells);
void cells_close_portals(const crossing_index *index, const cell_drafts *drafts);
bool cells_merge(clv_cells *cells, const cell_drafts *drafts, progress *meter);

// Part of filling the outside: it fills in cells->leak for a flood seed that the void reaches.
bool cells_describe_leak(clv_cells *cells, const flood_seed *seed);

#endif
