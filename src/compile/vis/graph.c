#include "compile/vis/graph.h"

pvs_graph pvs_graph_empty(const clv_allocator *heap, clv_box bounds)
{
    return (pvs_graph){.bounds = bounds,
                       .nodes.heap = heap,
                       .frames.heap = heap,
                       .destinations.heap = heap,
                       .first_exit.heap = heap,
                       .exits.heap = heap,
                       .scratch.heap = heap};
}

void pvs_graph_free(pvs_graph *graph)
{
    ARRAY_FREE(graph->nodes);
    ARRAY_FREE(graph->frames);
    ARRAY_FREE(graph->destinations);
    ARRAY_FREE(graph->first_exit);
    ARRAY_FREE(graph->exits);
    ARRAY_FREE(graph->scratch);
}

bool pvs_graph_add(pvs_graph *graph, winding shape, size_t first_count, clv_vec3 normal,
                   const uint32_t regions[2])
{
    if (!ARRAY_RESIZE(graph->scratch, shape.count)) {
        return false;
    }
    for (size_t i = 0; i < shape.count; i++) {
        graph->scratch.items[i] = pvs_point_in_radii(graph, shape.points[i]);
    }
    return ARRAY_PUSH(graph->frames,
                      frame_of_portal(winding_of(graph->scratch), first_count, normal)) &&
           ARRAY_APPEND(graph->destinations, regions, 2);
}

bool pvs_graph_link(pvs_graph *graph)
{
    if (!ARRAY_RESIZE(graph->first_exit, (size_t)graph->region_count + 1) ||
        !ARRAY_RESIZE(graph->exits, graph->destinations.count)) {
        return false;
    }
    uint32_t *firsts = graph->first_exit.items;
    memset(firsts, 0, graph->first_exit.count * sizeof *firsts);
    for (size_t i = 0; i < graph->destinations.count; i++) {
        firsts[graph->destinations.items[i]]++;
    }
    for (size_t i = 0; i < graph->region_count; i++) {
        firsts[i + 1] += firsts[i];
    }
    for (size_t i = graph->destinations.count; i-- > 0;) {
        graph->exits.items[--firsts[graph->destinations.items[i ^ 1]]] = (uint32_t)i;
    }
    return true;
}
