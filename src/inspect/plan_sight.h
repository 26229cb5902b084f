// Which sectors of a level's floor plan can see each other, as a game's REJECT table would have it.
#ifndef INSPECT_PLAN_SIGHT_H
#define INSPECT_PLAN_SIGHT_H

#include "compile/segs/sight.h"
#include "level/scene.h"

// NULL unless the level is one plan, of linedefs between sectors, that a game's nodes could hold.
const plan_layout *layout_with_sight(const clv_scene *scene);

// For the plan of such a layout. The table is to be freed even if this fails.
bool plan_find_sight(const floor_plan *plan, const atomic_bool *is_cancelled, sight_table *table);

#endif
