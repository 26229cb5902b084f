// Which of the cells' portals let sight through.
#ifndef COMPILE_VIS_CLEAR_PORTALS_H
#define COMPILE_VIS_CLEAR_PORTALS_H

#include "level/cells.h"

// Both start empty. `entered` gets the open cells, and the solid ones that sight reaches from them.
// `portals` gets those that it passes between these. False when out of memory.
bool find_clear_portals(const clv_cells *cells, index_array *entered, index_array *portals);

#endif
