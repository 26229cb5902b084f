#include "inspect/plan_sight.h"

const plan_layout *layout_with_sight(const clv_scene *scene)
{
    if (!source_is_one_plan(scene->source) || scene->layouts.count != 1) {
        return NULL;
    }
    const floor_plan *plan = scene->layouts.items->plan;
    clv_vec3 reach = vec3_max(vec3_abs(plan->bounds.min), vec3_abs(plan->bounds.max));
    return !plan->sectors_are_outlines && plan->sectors.count <= LIMIT_SIGHT_REGIONS &&
                   greater(reach.x, reach.y) <= SEG_TREE_REACH
               ? scene->layouts.items
               : NULL;
}

bool plan_find_sight(const floor_plan *plan, const atomic_bool *is_cancelled, sight_table *table)
{
    sided_lines lines = {0};
    bool done = ARRAY_RESIZE(lines, plan->lines.count);
    for (size_t i = 0; i < lines.count; i++) {
        const linedef *line = &plan->lines.items[i];
        uint32_t right = line->sides[0].sector, left = line->sides[1].sector;
        lines.items[i] = (sided_line){{line->ends[0], line->ends[1]},
                                      {right, left},
                                      .is_opaque = right == NO_INDEX || left == NO_INDEX};
    }
    seg_tree tree = {0};
    seg_cells cells = {0};
    sight_options options = {plan->sectors.count, .threads = 1, .is_cancelled = is_cancelled};
    *table = (sight_table){0};
    done = done && seg_tree_build(&tree, &lines, CLV_EFFORT_NORMAL, NULL) &&
           seg_cells_build(&cells, &tree) && sight_table_build(table, &cells, &options);
    seg_cells_free(&cells);
    seg_tree_free(&tree);
    ARRAY_FREE(lines);
    return done;
}
