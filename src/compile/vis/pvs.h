// The potentially visible set (PVS) of regions that portals join: for each region, all those
// that a straight line from it may reach. It may hold too many, but lacks one only if every such
// line passes within SIGHT_MARGIN of a portal's edge.
#ifndef COMPILE_VIS_PVS_H
#define COMPILE_VIS_PVS_H

#include "base/bit_table.h"
#include "base/error.h"
#include "base/progress.h"
#include "compile/vis/graph.h"

// Fills an empty table, which is symmetric and the same for any number of threads.
bool pvs_find(const pvs_graph *graph, clv_visibility effort, int threads, progress *meter,
              bit_table *seen, clv_error *error);

// One region's row alone, into zeroed words. It may hold more than that of the whole table. False
// when out of memory.
bool pvs_find_row(const pvs_graph *graph, uint32_t region, uint64_t *row);

#endif
