// The front end for floor plans: the stages from lines and sectors to polygons, a tree and cells.
#ifndef COMPILE_PLAN_PLAN_H
#define COMPILE_PLAN_PLAN_H

#include "compile/tree/draft.h"

#include <cleave/cells.h>

// Partitions each of the source's plans, adds its floors, ceilings and walls to the scene's
// polygons, and stands its things and the start on their floors.
bool scene_add_plan_surfaces(clv_scene *scene, const clv_tree_options *options, clv_error *error);

// Its steps for one plan, which the layout names.
bool plan_partition(plan_layout *layout, progress *meter, clv_error *error);
bool plan_add_surfaces(clv_scene *scene, plan_layout *layout, clv_error *error);

// Whether one plan's partition can be the whole of the scene's tree.
static inline bool plan_holds_all_polygons(const clv_scene *scene)
{
    return source_is_one_plan(scene->source) && scene->layouts.count == 1 &&
           scene->layouts.items[0].homes.count == scene->mesh.polygons.count;
}

// `wholes` has a fragment for each polygon. None is cut. This and the next are false when out of
// memory.
bool plan_make_drafts(const plan_layout *layout, const draft_fragment *wholes, arena *memory,
                      draft **root);

// Each leaf becomes a column of cells: solid, its storeys and solid in a sector, or one of the
// void.
bool plan_make_cells(clv_cells *cells);

// Its last step.
bool plan_close_sheet_portals(clv_cells *cells);

// Part of one of the plan's lines.
typedef struct segment {
    plan_point ends[2];
    uint32_t line;
} segment;

// The line that should divide some segments: one of the plan's, or with NO_INDEX one along an axis.
typedef struct plan_splitter {
    clv_plane plane;
    uint32_t line;
} plan_splitter;

// The choice depends on the arguments alone.
plan_splitter plan_choose_splitter(const floor_plan *plan, const segment *segments, size_t count,
                                   double tolerance);

#endif
