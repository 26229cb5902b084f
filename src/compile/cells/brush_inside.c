// Marking the cells that are inside brushes. No boundary crosses a cell, so its centre decides, and
// of the brushes that hold the centre the one of highest rank counts.
#include "compile/brushes/csg.h"
#include "compile/cells/stages.h"

void cells_mark_brush_insides(clv_cells *cells, cell_drafts *drafts)
{
    const brush_set *set = &cells->scene->source->brushwork;
    csg_input world = {set, &cells->brushes, cells->tolerance, WORLD_MODEL};
    for (size_t index = 0; set->brushes.count > 0 && index < cells->cells.count; index++) {
        cell *at = &cells->cells.items[index];
        // The centre may lie on the seam between two brushes, where no face is.
        double margin =
            cells->tolerance * (at->is_thin ? PLANE_THICKNESS_TOLERANCES * BOUNDARY_CUT_TOLERANCES
                                            : SURFACE_TOLERANCES);
        const brush *densest = csg_densest_at(&world, at->centre, margin);
        if (densest) {
            at->contents =
                (uint8_t)(densest->contents > at->contents ? densest->contents : at->contents);
            at->is_ground &= densest->contents != CLV_CONTENTS_SOLID;
            at->is_opaque = brush_is_opaque(densest);
            at->seals = brush_seals(densest);
            drafts->cells.items[index].is_in_brush = brush_stops_sweeps(densest);
        }
    }
}
