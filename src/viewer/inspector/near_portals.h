// Choosing the portals that are near a point.
#ifndef VIEWER_INSPECTOR_NEAR_PORTALS_H
#define VIEWER_INSPECTOR_NEAR_PORTALS_H

#include "level/cells.h"

typedef struct near_portal {
    uint32_t portal;
    double distance; // from the point to the portal's bounding box
} near_portal;

typedef ARRAY(near_portal) near_portal_array;

static inline bool portal_joins_open_cells(const clv_cells *cells, const cell_portal *portal)
{
    return contents_are_open(cells->cells.items[portal->cell[FRONT]].contents) &&
           contents_are_open(cells->cells.items[portal->cell[BACK]].contents);
}

// Lists up to `most` portals between open cells, by a best-first search from the cell `home`, which
// holds the point. Each is the nearest that bounds a cell which the earlier ones lead to, so a room
// behind a wall is left out however near it is. False when out of memory.
bool find_near_portals(const clv_cells *cells, uint32_t home, clv_vec3 point, size_t most,
                       near_portal_array *found);

#endif
