#include "viewer/inspector/near_portals.h"

typedef struct portal_search {
    const clv_cells *cells;
    clv_vec3 point;
    bool *is_entered; // by cell
    near_portal_array frontier;
    point_array shape[3];
} portal_search;

// A portal joins the frontier from the first of its two cells to be entered.
static bool enter_cell(portal_search *search, uint32_t here)
{
    const clv_cells *cells = search->cells;
    const cell *room = &cells->cells.items[here];
    bool done = true;
    for (uint32_t i = 0; done && !search->is_entered[here] && i < room->portal_count; i++) {
        uint32_t index = cells->cell_portals.items[room->first_portal + i];
        const cell_portal *portal = &cells->portals.items[index];
        if (!search->is_entered[portal_other_cell(portal, here)] &&
            portal_joins_open_cells(cells, portal)) {
            const point_array *corners = search->shape;
            done = cells_portal_shape(cells, portal, search->shape) &&
                   (corners->count == 0 ||
                    ARRAY_PUSH(search->frontier,
                               (near_portal){index, box_distance(box_of_points(corners->items,
                                                                               corners->count),
                                                                 search->point)}));
        }
    }
    search->is_entered[here] = true;
    return done;
}

static near_portal take_nearest(near_portal_array *frontier)
{
    near_portal *nearest = frontier->items;
    for (near_portal *each = nearest; each < frontier->items + frontier->count; each++) {
        nearest = each->distance < nearest->distance ? each : nearest;
    }
    near_portal taken = *nearest;
    *nearest = frontier->items[--frontier->count];
    return taken;
}

bool find_near_portals(const clv_cells *cells, uint32_t home, clv_vec3 point, size_t most,
                       near_portal_array *found)
{
    portal_search search = {cells, point, .is_entered = ALLOCATE(bool, cells->cells.count)};
    bool done = search.is_entered && enter_cell(&search, home);
    for (found->count = 0; done && found->count < most && search.frontier.count > 0;) {
        near_portal next = take_nearest(&search.frontier);
        const cell_portal *portal = &cells->portals.items[next.portal];
        done = ARRAY_PUSH(*found, next) && enter_cell(&search, portal->cell[FRONT]) &&
               enter_cell(&search, portal->cell[BACK]);
    }
    for (size_t i = 0; i < COUNT_OF(search.shape); i++) {
        ARRAY_FREE(search.shape[i]);
    }
    ARRAY_FREE(search.frontier);
    free(search.is_entered);
    return done;
}
