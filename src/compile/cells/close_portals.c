// Marking the portals that a surface covers. One that is buried in solid closes nothing, so that
// solids which overlap or touch make as few cells as their union would.
//
// A face lies only within the tolerance of its portal, and a sliver of a cell may lie between them.
// So the test is a short path across the portal, on the way from the centre of one cell to that of
// the other. It gives each surface to just one side of such a sliver.
#include "base/threads.h"
#include "compile/cells/stages.h"

// The path starts and ends this far from the portal, or at a cell's centre if that is nearer.
#define PATH_TOLERANCES 2

// Whether every face is the side of a solid, so that contents alone tell where the faces are.
static bool all_faces_enclose(const boundary_set *set)
{
    for (size_t i = 0; i < set->faces.count; i++) {
        const boundary *face = &set->faces.items[i];
        if (face->stops != (face->weight != 0)) {
            return false;
        }
    }
    return true;
}

static bool path_is_blocked(const crossing_index *index, const cell_portal *portal, clv_vec3 middle)
{
    const clv_cells *cells = index->set->cells;
    clv_plane plane = cells->nodes.items[portal->node].plane;
    clv_vec3 path[] = {middle, middle, middle};
    for (size_t side = FRONT; side <= BACK; side++) {
        clv_vec3 centre = cells->cells.items[portal->cell[side]].centre;
        double reach = PATH_TOLERANCES * cells->tolerance;
        path[2 * side] =
            vec3_lerp(middle, centre, reach / greater(reach, fabs(plane_distance(plane, centre))));
    }
    return crossings_layers(index, thread_number(), (winding){path, COUNT_OF(path)},
                            vec3_scale(plane.normal, -1)) != 0;
}

void cells_close_portals(const crossing_index *index, const cell_drafts *drafts)
{
    clv_cells *cells = index->set->cells;
    bool needs_paths = !all_faces_enclose(index->set);
    size_t count = cells->portals.count;
#pragma omp parallel for num_threads(index->threads)                                               \
    schedule(dynamic, 4096) if (needs_paths && count > 4096)
    for (size_t i = 0; i < count; i++) {
        cell_portal *portal = &cells->portals.items[i];
        unsigned front = cells->cells.items[portal->cell[FRONT]].contents;
        unsigned back = cells->cells.items[portal->cell[BACK]].contents;
        const cell_draft *ahead = &drafts->cells.items[portal->cell[FRONT]];
        const cell_draft *behind = &drafts->cells.items[portal->cell[BACK]];
        portal->is_closed =
            (contents_are_open(front) || contents_are_open(back)) &&
            (ahead->is_in_brush != behind->is_in_brush ||
             (needs_paths ? path_is_blocked(index, portal, drafts->portal_centres.items[i])
                          : ahead->is_in_mesh != behind->is_in_mesh));
    }
}
