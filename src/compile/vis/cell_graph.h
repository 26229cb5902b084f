// The regions and portals through which sight passes among a level's cells.
#ifndef COMPILE_VIS_CELL_GRAPH_H
#define COMPILE_VIS_CELL_GRAPH_H

#include "compile/vis/pvs.h"
#include "level/cells.h"

// `regions` starts empty, and gets one for each cell, or NO_INDEX for one that sight cannot enter.
// The cells' scene must have all its polygons. The graph is to be freed even if this fails.
bool cell_graph_build(pvs_graph *graph, index_array *regions, const clv_cells *cells,
                      clv_error *error);

#endif
