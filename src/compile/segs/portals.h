// The openings between a seg tree's cells, through which lines of sight pass.
#ifndef COMPILE_SEGS_PORTALS_H
#define COMPILE_SEGS_PORTALS_H

#include "compile/segs/cells.h"

typedef struct plan_points {
    const plan_point *items;
    size_t count;
} plan_points;

// A way out of a cell. Its ends are on the left and on the right of one who goes through it.
typedef struct seg_portal {
    plan_point left, across; // from the left end to the right
    uint32_t from, to;       // cells
    uint32_t border;
    uint32_t region; // of the cell beyond, or NO_INDEX if nobody can be there
} seg_portal;

// A portal that leaves a region. Those that follow each other along one line are one source.
typedef struct exit_portal {
    uint32_t border, portal;
    double start, end; // along the line, from left to right
} exit_portal;

typedef struct portal_graph {
    ARRAY(seg_portal) portals;
    index_array first_portals; // of each cell, and one more
    index_array regions;       // of each cell, as for a portal
    uint32_t *groups;          // disjoint sets of the cells that portals join
    ARRAY(exit_portal) exits;  // by region, border and start
    index_array first_exits;   // of each region, and one more
} portal_graph;

// `standpoints` are places where somebody is, even if in the void. False when out of memory. The
// graph is to be freed even then.
bool portal_graph_build(portal_graph *graph, const seg_cells *cells, size_t region_count,
                        plan_points standpoints);
void portal_graph_free(portal_graph *graph);

static inline plan_point point_along(plan_point start, plan_point across, double share)
{
    return (plan_point){start.x + share * across.x, start.y + share * across.y};
}

#endif
