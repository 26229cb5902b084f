// Regions, and the portals that join them.
#ifndef COMPILE_VIS_GRAPH_H
#define COMPILE_VIS_GRAPH_H

#include "compile/vis/window.h"
#include "geometry/partition.h"

#include <cleave/cells.h>

typedef struct pvs_graph {
    uint32_t region_count;
    clv_box bounds;
    // A tree whose leaves are the regions, or greater numbers. It only sets the order of the work.
    partition_nodes nodes;
    uint32_t root;
    ARRAY(portal_frame) frames;
    // A crossing is twice a portal, plus FRONT or BACK for the side that it leads to.
    index_array destinations;      // for each crossing
    index_array first_exit, exits; // the crossings that leave each region; set by pvs_graph_link
    point_array scratch;
} pvs_graph;

pvs_graph pvs_graph_empty(const clv_allocator *heap, clv_box bounds);
void pvs_graph_free(pvs_graph *graph);

// Add every portal, and then link. Both are false when out of memory. The corners are as for
// frame_of_portal.
bool pvs_graph_add(pvs_graph *graph, winding shape, size_t first_count, clv_vec3 normal,
                   const uint32_t regions[2]);
bool pvs_graph_link(pvs_graph *graph);

static inline clv_vec3 pvs_point_in_radii(const pvs_graph *graph, clv_vec3 point)
{
    return vec3_scale(vec3_sub(point, box_centre(graph->bounds)), 1 / box_radius(graph->bounds));
}

#endif
