// Checks the invariants between the records of a compiled level, which no single field's rule can
// express. Once they hold, no traversal leaves its arrays or loops for ever. `cleave check` decides
// whether the geometry is right.
#ifndef STORE_STRUCTURE_H
#define STORE_STRUCTURE_H

#include "level/cells.h"

bool structure_check_source(const clv_source *source, clv_error *error);
bool structure_check_mover(const clv_source *source, const mover *thing, clv_error *error);
bool structure_check_layout(const plan_layout *layout, const clv_allocator *heap, clv_error *error);

// Call this once the scene has its links, movers and floor plans.
bool structure_check_scene(const clv_scene *scene, clv_error *error);

// Checks the entities, parts and instances. The source must have only its own polygons by now.
bool structure_check_names(const clv_source *source, clv_error *error);

// Call this before terrain_finish, once the counts of heights and tiles have been checked.
bool structure_check_terrain(const clv_source *source, const terrain *ground, clv_error *error);

// This also sets the tree's depth, which is not stored.
bool structure_check_tree(clv_tree *tree, clv_error *error);
bool structure_check_cells(const clv_cells *cells, const clv_scene *scene, clv_error *error);

#endif
