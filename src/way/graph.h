// Convex areas joined by gates, and the search for the gates to go through.
//
// The search is A*. Its nodes are the gates, and an area joins each gate into it to each gate out
// of it by a straight line.
#ifndef WAY_GRAPH_H
#define WAY_GRAPH_H

#include "base/min_heap.h"
#include "geometry/vec3.h"

enum {
    LANDMARKS = 16,
    // How often a way that fails its test is sought again, with gates shut.
    MOST_TRIES = 12,
};

// It goes one way.
typedef struct gate {
    clv_vec3 entry, exit;
    float cost; // between the two
    uint32_t to;
} gate;

typedef struct gate_range {
    uint32_t first, count;
} gate_range;

// How far something is from each landmark, through the graph.
typedef struct landmark_distances {
    float to[LANDMARKS];
} landmark_distances;

typedef struct gate_state {
    double cost;
    uint32_t before;
    uint32_t stamp; // twice the search that last met it, plus 1 once it is settled
} gate_state;

typedef struct shut_gate {
    uint32_t index;
    float cost; // that it has when open
} shut_gate;

typedef struct way_graph {
    ARRAY(gate_range) areas; // the gates out of each; `first` is NO_INDEX until they are known
    ARRAY(gate) gates;
    // Appends an area's gates when the search first needs them, and is false when out of memory. It
    // may be NULL if all are known.
    bool (*link)(void *context, uint32_t area);
    void *context;
    // Only for a graph in which each gate has one the other way.
    landmark_distances *landmarks; // for each gate, or NULL
    uint32_t *islands;             // for each area: one that stands for all that it is joined to

    ARRAY(shut_gate) shut;

    // Of the last search.
    ARRAY(gate_state) states;
    min_heap open; // by the estimate of the whole way
    uint32_t stamp;
    index_array corridor; // the gates to go through
} way_graph;

// A point in an area.
typedef struct way_end {
    uint32_t area;
    clv_vec3 point;
} way_end;

static inline way_graph graph_empty(const clv_allocator *heap)
{
    return (way_graph){.areas.heap = heap,
                       .gates.heap = heap,
                       .states.heap = heap,
                       .open.heap = heap,
                       .corridor.heap = heap,
                       .shut.heap = heap};
}

void graph_free(way_graph *graph);

// All that follow are false when out of memory.

// Makes the area's gates known.
bool graph_link(way_graph *graph, uint32_t area);

// Fills the corridor, if there is one.
bool graph_search(way_graph *graph, way_end start, way_end end, bool *found);

// Makes a gate cost infinity, until all are opened again.
bool graph_shut(way_graph *graph, uint32_t index);
void graph_reopen(way_graph *graph);

// The steps of a search, for one that starts at many gates and has no end.
bool graph_begin(way_graph *graph);
bool graph_open(way_graph *graph, uint32_t index, double cost);
bool graph_flood(way_graph *graph);

// Finds the islands and places the landmarks, by which a search goes nearly straight to its end. It
// also makes room for any search, so that none allocates.
bool graph_place_landmarks(way_graph *graph);

#endif
