#include "way/graph.h"

// The estimate of what is left counts this much more than what is done. A corridor may then be a
// little longer than the best, which pulling it taut mostly makes up for, and far fewer gates are
// tried.
#define GREED 1.3

typedef struct search {
    way_graph *graph;
    const way_end *end; // or NULL
    landmark_distances of_end;
    double least_cost; // of the ways to the end so far
    uint32_t last;     // the gate by which that one gets there
} search;

void graph_free(way_graph *graph)
{
    ARRAY_FREE(graph->areas);
    ARRAY_FREE(graph->gates);
    ARRAY_FREE(graph->states);
    ARRAY_FREE(graph->open);
    ARRAY_FREE(graph->shut);
    ARRAY_FREE(graph->corridor);
    heap_free(graph->gates.heap, graph->landmarks);
    heap_free(graph->gates.heap, graph->islands);
}

static bool give_states(way_graph *graph)
{
    size_t before = graph->states.count;
    if (!ARRAY_RESIZE(graph->states, graph->gates.count)) {
        return false;
    }
    memset(graph->states.items + before, 0, (graph->states.count - before) * sizeof(gate_state));
    return true;
}

bool graph_link(way_graph *graph, uint32_t area)
{
    if (graph->areas.items[area].first != NO_INDEX) {
        return true;
    }
    uint32_t first = (uint32_t)graph->gates.count;
    if (!graph->link(graph->context, area) || !give_states(graph)) {
        graph->gates.count = first;
        return false;
    }
    graph->areas.items[area] = (gate_range){first, (uint32_t)graph->gates.count - first};
    return true;
}

bool graph_shut(way_graph *graph, uint32_t index)
{
    gate *at = &graph->gates.items[index];
    bool done = ARRAY_PUSH(graph->shut, (shut_gate){index, at->cost});
    at->cost = done ? INFINITY : at->cost;
    return done;
}

void graph_reopen(way_graph *graph)
{
    while (graph->shut.count > 0) {
        shut_gate opened = ARRAY_POP(graph->shut);
        graph->gates.items[opened.index].cost = opened.cost;
    }
}

// By the triangle inequality, a gate is at least as far from the end as their distances from any
// landmark differ (Goldberg and Harrelson).
static double estimate_rest(const search *job, uint32_t index)
{
    if (!job->end || !job->graph->landmarks) {
        return 0;
    }
    const float *own = job->graph->landmarks[index].to;
    float most = 0;
#pragma omp simd reduction(max : most)
    for (size_t i = 0; i < LANDMARKS; i++) {
        float difference = fabsf(own[i] - job->of_end.to[i]);
        most = difference > most ? difference : most;
    }
    return GREED *
           greater(most, vec3_distance(job->graph->gates.items[index].exit, job->end->point));
}

// Tries each gate out of an area, from a point in it that has been reached at this cost.
static bool leave(search *job, way_end from, double cost, uint32_t before)
{
    way_graph *graph = job->graph;
    if (job->end && from.area == job->end->area) {
        double total = cost + vec3_distance(from.point, job->end->point);
        job->last = total < job->least_cost ? before : job->last;
        job->least_cost = lesser(job->least_cost, total);
    }
    bool done = graph_link(graph, from.area);
    gate_range out = graph->areas.items[from.area];
    for (uint32_t i = out.first; done && i < out.first + out.count; i++) {
        gate_state *state = &graph->states.items[i];
        if (state->stamp > graph->stamp) {
            continue;
        }
        const gate *next = &graph->gates.items[i];
        double total = cost + vec3_distance(from.point, next->entry) + next->cost;
        if (total < (state->stamp == graph->stamp ? state->cost : HUGE_VAL)) {
            *state = (gate_state){total, before, graph->stamp};
            done = min_heap_push(&graph->open, (ranked_index){total + estimate_rest(job, i), i});
        }
    }
    return done;
}

static bool run(search *job)
{
    way_graph *graph = job->graph;
    bool done = true;
    while (done && graph->open.count > 0 && graph->open.items[0].rank < job->least_cost) {
        uint32_t index = min_heap_pop(&graph->open).index;
        gate_state *state = &graph->states.items[index];
        if (state->stamp == graph->stamp) {
            state->stamp++;
            const gate *through = &graph->gates.items[index];
            done = leave(job, (way_end){through->to, through->exit}, state->cost, index);
        }
    }
    return done;
}

bool graph_begin(way_graph *graph)
{
    if (graph->stamp > UINT32_MAX - 4) {
        graph->stamp = 0;
        graph->states.count = 0;
    }
    graph->stamp += 2;
    graph->open.count = graph->corridor.count = 0;
    return give_states(graph);
}

bool graph_open(way_graph *graph, uint32_t index, double cost)
{
    graph->states.items[index] = (gate_state){cost, NO_INDEX, graph->stamp};
    return min_heap_push(&graph->open, (ranked_index){cost, index});
}

bool graph_flood(way_graph *graph)
{
    return run(&(search){graph, .least_cost = HUGE_VAL});
}

static landmark_distances distances_of(const way_graph *graph, way_end at)
{
    landmark_distances least;
    for (size_t k = 0; k < LANDMARKS; k++) {
        least.to[k] = INFINITY;
    }
    gate_range out = graph->areas.items[at.area];
    for (uint32_t i = out.first; i < out.first + out.count; i++) {
        float rest = (float)vec3_distance(graph->gates.items[i].entry, at.point);
        for (size_t k = 0; k < LANDMARKS; k++) {
            float total = graph->landmarks[i].to[k] + rest;
            least.to[k] = total < least.to[k] ? total : least.to[k];
        }
    }
    return least;
}

bool graph_search(way_graph *graph, way_end start, way_end end, bool *found)
{
    *found = false;
    if (graph->islands && graph->islands[start.area] != graph->islands[end.area]) {
        return true;
    }
    search job = {graph, &end, .least_cost = HUGE_VAL, .last = NO_INDEX};
    if (graph->landmarks) {
        job.of_end = distances_of(graph, end);
    }
    bool done = graph_begin(graph) && leave(&job, start, 0, NO_INDEX) && run(&job);
    index_array *corridor = &graph->corridor;
    for (uint32_t at = job.last; done && at != NO_INDEX; at = graph->states.items[at].before) {
        done = ARRAY_PUSH(*corridor, at);
    }
    for (size_t i = 0; i < corridor->count / 2; i++) {
        SWAP(uint32_t, corridor->items[i], corridor->items[corridor->count - 1 - i]);
    }
    *found = job.least_cost < HUGE_VAL;
    return done;
}
