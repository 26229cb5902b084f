// What one region sees, found by sending sight out through each of its portals.
#ifndef COMPILE_VIS_FLOW_H
#define COMPILE_VIS_FLOW_H

#include "base/bit_table.h"
#include "compile/vis/graph.h"

// What is known of one crossing, from the source portal in hand.
typedef struct passage {
    sight_window seen; // the part of it that the source sees, once it has grown
    uint32_t round;    // the rest is stale unless this is the flow's
    uint8_t growths;
    bool has_grown, is_settled;
} passage;

// One thread's memory.
typedef struct sight_flow {
    const pvs_graph *graph;
    bool is_fast;
    passage *passages;
    uint32_t round;
    uint32_t *ranks, *ranked; // each region's place from front to back, and the inverse
    uint32_t *stack;
    uint64_t *waiting; // by rank: the regions with an entrance that has grown
    uint64_t *hidden;  // for the caller to set: the regions that are known not to be seen
} sight_flow;

// It is to be freed even if this fails, which means out of memory.
bool flow_start(sight_flow *flow, const pvs_graph *graph, clv_visibility effort);
void flow_free(sight_flow *flow);

// Sets the bits of the regions that are seen.
void flow_from(sight_flow *flow, uint32_t region, uint64_t *row);

#endif
