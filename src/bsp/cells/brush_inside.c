// Which cells are inside brushes.
#include "bsp/brushes/csg.h"
#include "bsp/cells/cells.h"

void cells_mark_brush_insides(clv_cells *cells)
{
    const brush_set *set = &cells->scene->brushwork;
    for (cell *at = cells->cells.items; at < cells->cells.items + cells->cells.count; at++) {
        // The centre may lie on the seam between two brushes, where no face is.
        double margin =
            cells->tolerance * (at->is_thin ? 2 * BOUNDARY_CUT_TOLERANCES : SURFACE_TOLERANCES);
        clv_box near = box_grown((clv_box){at->centre, at->centre}, margin);
        const brush *densest = NULL;
        for (uint32_t cursor = 0, i;
             (i = box_index_next(&cells->brushes, near, &cursor)) != NO_INDEX;) {
            const brush *solid = &set->brushes.items[i];
            if (solid->model == WORLD_MODEL &&
                brush_rank(solid) > (densest ? brush_rank(densest) : 0) &&
                brush_contains(set, solid, at->centre, margin)) {
                densest = solid;
            }
        }
        if (densest) {
            at->contents =
                (uint8_t)(densest->contents > at->contents ? densest->contents : at->contents);
            at->is_opaque = brush_is_opaque(densest);
            at->seals = brush_seals(densest);
        }
    }
}
