// Closing the portals of a floor plan that middle textures cover. A sheet stands on a linedef, so
// it lies between two subsectors already, but it may cover only part of their portal.
#include "compile/plan/plan.h"
#include "level/cells.h"

// A portal is closed if sheets that face one way cover this share of it.
#define COVERED_SHARE 0.999

// The portal between the open cells on the two sides of the polygon's centre, or NO_INDEX.
static uint32_t portal_under(const clv_cells *cells, winding face, clv_vec3 normal)
{
    clv_vec3 centre = polygon_centre(face);
    uint32_t front = cells_find(cells, vec3_add_scaled(centre, normal, cells->tolerance));
    uint32_t back = cells_find(cells, vec3_add_scaled(centre, normal, -cells->tolerance));
    clv_cell own = clv_cells_cell(cells, front);
    for (size_t i = 0; i < own.portal_count; i++) {
        const cell_portal *portal = &cells->portals.items[own.portals[i]];
        if (!portal->is_closed && portal_other_cell(portal, front) == back) {
            return own.portals[i];
        }
    }
    return NO_INDEX;
}

// Adds the part of the polygon in points[0] that lies on its portal to `covered`, which has an area
// for each side of each portal.
static bool cover(clv_cells *cells, float *covered, point_array points[3])
{
    clv_vec3 normal = polygon_plane(winding_of(points[0])).normal;
    uint32_t index = portal_under(cells, winding_of(points[0]), normal);
    if (index == NO_INDEX) {
        return true;
    }
    const cell_portal *portal = &cells->portals.items[index];
    bool done = true;
    for (int side = FRONT; side <= BACK; side++) {
        for (size_t i = 0; done && i < cells->cells.items[portal->cell[side]].side_count; i++) {
            done = polygon_clip(&points[0], clv_cells_plane(cells, portal->cell[side], i),
                                SURFACE_TOLERANCES * cells->tolerance, points + 1);
        }
    }
    bool is_behind = vec3_dot(normal, cells->nodes.items[portal->node].plane.normal) < 0;
    if (done && points[0].count > 0) {
        covered[2 * (size_t)index + is_behind] +=
            (float)(polygon_area(winding_of(points[0])) / cells_portal_area(cells, portal));
    }
    return done;
}

bool plan_close_sheet_portals(clv_cells *cells)
{
    const clv_scene *scene = cells->scene;
    const plan_layout *layout = scene->layouts.items;
    bool *node_has_sheet = HEAP_NEW(cells->heap, bool, layout->nodes.count);
    float *covered = HEAP_NEW(cells->heap, float, 2 * cells->portals.count);
    point_array points[3] = {{.heap = cells->heap}, {.heap = cells->heap}, {.heap = cells->heap}};
    bool done = node_has_sheet && covered;
    for (size_t i = 0; done && i < layout->edges.count; i++) {
        const plan_edge *edge = &layout->edges.items[i];
        node_has_sheet[edge->border / 2] |=
            edge->side != NO_INDEX && sidedef_has_sheet(plan_sidedef(layout->plan, edge->side));
    }
    for (size_t i = 0; done && i < layout->homes.count; i++) {
        uint32_t home = layout->homes.items[i];
        size_t index = layout->first_polygon + i;
        if (!(home & LEAF_BIT) && node_has_sheet[home] &&
            !scene->mesh.polygons.items[index].collision.passable) {
            done = mesh_polygon_points(&scene->mesh, index, &points[0]) &&
                   cover(cells, covered, points);
        }
    }
    for (size_t i = 0; done && i < 2 * cells->portals.count; i++) {
        cells->portals.items[i / 2].is_closed |= covered[i] >= COVERED_SHARE;
    }
    heap_free(cells->heap, node_has_sheet);
    heap_free(cells->heap, covered);
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        ARRAY_FREE(points[i]);
    }
    return done;
}
