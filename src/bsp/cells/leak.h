// Finding the hole in a level that leaks.
#ifndef BSP_CELLS_LEAK_H
#define BSP_CELLS_LEAK_H

#include "bsp/cells/cells.h"

// Fills in cells->leak for an entity that the void reaches. False when out of memory.
bool cells_describe_leak(clv_cells *cells, const occupant *entity);

#endif
