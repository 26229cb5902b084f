// The walls round a subsector.
#ifndef COMPILE_PLAN_WALLS_H
#define COMPILE_PLAN_WALLS_H

#include "compile/plan/surface_builder.h"

// Fills in `is_corner`, which flats and walls both need.
void walls_find_corners(surface_builder *work);

// For an open subsector with these storeys.
bool walls_add(surface_builder *work, const subsector *leaf, const storey_list *storeys);

#endif
