// Placing a graph's landmarks. Each island has its own, and each is at the gate that is furthest
// from those before it.
#include "base/union_find.h"
#include "way/graph.h"

static bool find_islands(way_graph *graph)
{
    uint32_t *islands = graph->islands = sets_create(graph->gates.heap, graph->areas.count);
    for (uint32_t area = 0; islands && area < graph->areas.count; area++) {
        gate_range out = graph->areas.items[area];
        for (uint32_t i = out.first; i < out.first + out.count; i++) {
            sets_join(islands, area, graph->gates.items[i].to);
        }
    }
    for (uint32_t area = 0; islands && area < graph->areas.count; area++) {
        islands[area] = sets_find(islands, area);
    }
    return islands != NULL;
}

// A gate is queued again each time that a cheaper way into it is found, which is at most once for
// each gate into its area.
static bool make_room(way_graph *graph)
{
    size_t most = 0;
    for (size_t i = 0; i < graph->areas.count; i++) {
        size_t count = graph->areas.items[i].count;
        most += count * (count + 1);
    }
    return ARRAY_RESERVE(graph->open, most) && ARRAY_RESERVE(graph->shut, MOST_TRIES) &&
           ARRAY_RESERVE(graph->corridor, graph->gates.count);
}

// `nearest` has each gate's distance from the landmarks so far, and `chosen` room for each area.
static bool place_next(way_graph *graph, size_t number, float *nearest, uint32_t *chosen)
{
    memset(chosen, UINT8_MAX, graph->areas.count * sizeof *chosen);
    for (uint32_t i = 0; i < graph->gates.count; i++) {
        uint32_t *furthest = &chosen[graph->islands[graph->gates.items[i].to]];
        *furthest = *furthest == NO_INDEX || nearest[i] > nearest[*furthest] ? i : *furthest;
    }
    bool done = graph_begin(graph);
    for (size_t i = 0; done && i < graph->areas.count; i++) {
        done = chosen[i] == NO_INDEX || graph_open(graph, chosen[i], 0);
    }
    done = done && graph_flood(graph);
    for (size_t i = 0; done && i < graph->gates.count; i++) {
        float distance = graph->landmarks[i].to[number] = (float)graph->states.items[i].cost;
        nearest[i] = number == 0 || distance < nearest[i] ? distance : nearest[i];
    }
    return done;
}

bool graph_place_landmarks(way_graph *graph)
{
    const clv_allocator *heap = graph->gates.heap;
    float *nearest = HEAP_NEW(heap, float, graph->gates.count);
    uint32_t *chosen = HEAP_NEW(heap, uint32_t, graph->areas.count);
    graph->landmarks = HEAP_NEW(heap, landmark_distances, graph->gates.count);
    bool done = nearest && chosen && graph->landmarks && find_islands(graph) && make_room(graph);
    for (size_t i = 0; done && i < LANDMARKS; i++) {
        done = place_next(graph, i, nearest, chosen);
    }
    heap_free(heap, nearest);
    heap_free(heap, chosen);
    return done;
}
