// The front end for floor plans: the stages from lines and sectors to polygons, a tree and cells.
#ifndef BSP_PLAN_PLAN_H
#define BSP_PLAN_PLAN_H

#include "bsp/draft.h"

#include <cleave/cells.h>

// Partitions the scene's plan, adds its floors, ceilings and walls to the polygons, and stands its
// things and the start on their floors. Call it once.
bool scene_raise_plan(clv_scene *scene, const clv_tree_options *options, clv_error *error);

// Its stages.
bool plan_partition(clv_scene *scene, progress *meter, clv_error *error);
bool plan_add_surfaces(clv_scene *scene, clv_error *error);

// Whether the plan's partition can be the whole of the scene's tree.
static inline bool plan_holds_all_polygons(const clv_scene *scene)
{
    return scene->plan && scene->plan->layout.homes.count == scene->polygons.count;
}

// `wholes` has a piece for each polygon. None is cut. This and the next are false when out of
// memory.
bool plan_make_drafts(const plan_layout *layout, const piece *wholes, arena *memory, draft **root);

// Each leaf becomes a column of cells: solid, open and solid in a sector, or one of the void.
bool plan_make_cells(clv_cells *cells);

// Part of one of the plan's lines.
typedef struct segment {
    plan_point ends[2];
    uint32_t line;
} segment;

// The segment whose line should divide these. The choice depends on the arguments alone.
const segment *plan_choose_splitter(const floor_plan *plan, const segment *segments, size_t count,
                                    double tolerance);

#endif
