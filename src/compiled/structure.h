// What must hold between the records of a compiled level, beyond each field's own rule, for no walk
// to leave its arrays or go round for ever. Whether the geometry is right is for `cleave check`.
#ifndef COMPILED_STRUCTURE_H
#define COMPILED_STRUCTURE_H

#include "bsp/cells/cells.h"

bool structure_check_scene(const clv_scene *scene, clv_error *error);
bool structure_check_mover(const clv_scene *scene, const mover *thing, clv_error *error);
bool structure_check_plan(const clv_scene *scene, clv_error *error);

// Once the scene has its plan.
bool structure_check_machinery(const clv_scene *scene, clv_error *error);

// Before it is finished. Its heights and tiles are known to be as many as it says.
bool structure_check_terrain(const clv_scene *scene, const terrain *ground, clv_error *error);

// Sets the tree's depth.
bool structure_check_tree(clv_tree *tree, clv_error *error);
bool structure_check_cells(const clv_cells *cells, clv_error *error);

#endif
