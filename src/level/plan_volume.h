// The space that a floor plan fills.
//
// Each sector is a column: solid, then open between its floor and its ceiling but for any slabs,
// then solid again. In a level that is one plan the columns have no end. A plan that is part of a
// larger level ends a little above and below its bounds, so that it is like a building. Its hull is
// the surface of all its columns together. The hull is not drawn, but it bounds cells and stops
// sweeps.
#ifndef LEVEL_PLAN_VOLUME_H
#define LEVEL_PLAN_VOLUME_H

#include "level/scene.h"

#include <cleave/cells.h>

// For a point in the scene's coordinates. `contents` is OUTSIDE where the plan has no column, and
// `cell` is NO_INDEX.
clv_location plan_locate(const clv_scene *scene, const plan_layout *layout, clv_vec3 point);

// Gets a face in the scene's coordinates, which faces out of the hull. False ends the visit.
typedef bool (*hull_visitor)(void *context, winding face);

// Visits at least the faces that meet the box, some perhaps twice, and allocates nothing. Columns
// that have no end are cut off at the box. False if the visitor was.
bool plan_visit_hull(const clv_scene *scene, const plan_layout *layout, clv_box within,
                     hull_visitor visit, void *context);

// Holds the hull of a plan that is part of a larger level, in the scene's coordinates.
clv_box plan_hull_bounds(const floor_plan *plan);

#endif
