// Marking the cells that are in the solid or the water of a floor plan, or in the void round it.
#include "compile/cells/stages.h"
#include "level/plan_volume.h"

void cells_mark_plan_insides(clv_cells *cells)
{
    const clv_scene *scene = cells->scene;
    for (size_t i = 0; i < scene->layouts.count; i++) {
        for (cell *at = cells->cells.items; at < cells->cells.items + cells->cells.count; at++) {
            clv_contents own = plan_locate(scene, &scene->layouts.items[i], at->centre).contents;
            if (own == CLV_CONTENTS_SOLID) {
                at->contents = CLV_CONTENTS_SOLID;
                at->is_opaque = at->seals = true;
                at->is_ground = false;
            } else if (at->contents == CLV_CONTENTS_EMPTY &&
                       (own != CLV_CONTENTS_OUTSIDE || source_is_one_plan(scene->source))) {
                at->contents = (uint8_t)own;
            }
        }
    }
}
