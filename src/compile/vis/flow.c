// The classic method follows every chain of portals apart, and so takes exponential time. This one
// keeps a single window for each crossing, which grows to hold what every chain brings.
// Only a crossing that has grown is followed again. Regions are taken from front to back, so most
// are followed once.
#include "compile/vis/flow.h"

#include "base/lanes.h"

// A portal must reach this far beyond another to lie ahead of it.
#define LEAST_ADVANCE (4 * SIGHT_ROUNDING)

// Only portals that are nearer than this to facing opposite ways can be in one face of a region.
#define OPPOSITE_COSINE (-0.999F)

// Portals that are each partly ahead of the other can widen each other by a rounding error at a
// time. A window that has grown this often is opened wide.
#define MOST_GROWTHS 64

bool flow_start(sight_flow *flow, const pvs_graph *graph, clv_visibility effort)
{
    const clv_allocator *heap = graph->frames.heap;
    size_t count = graph->region_count;
    *flow = (sight_flow){graph,
                         effort == CLV_VISIBILITY_FAST,
                         HEAP_NEW(heap, passage, graph->destinations.count),
                         .ranks = HEAP_NEW(heap, uint32_t, count),
                         .ranked = HEAP_NEW(heap, uint32_t, count),
                         .stack = HEAP_NEW(heap, uint32_t, graph->nodes.count + 1),
                         .waiting = HEAP_NEW(heap, uint64_t, bit_words(count)),
                         .hidden = HEAP_NEW(heap, uint64_t, bit_words(count))};
    return flow->passages && flow->ranks && flow->ranked && flow->stack && flow->waiting &&
           flow->hidden;
}

void flow_free(sight_flow *flow)
{
    void *blocks[] = {flow->passages, flow->ranks,   flow->ranked,
                      flow->stack,    flow->waiting, flow->hidden};
    for (size_t i = 0; flow->graph && i < COUNT_OF(blocks); i++) {
        heap_free(flow->graph->frames.heap, blocks[i]);
    }
}

static void rank_regions(sight_flow *flow, clv_vec3 eye)
{
    const pvs_graph *graph = flow->graph;
    memset(flow->ranks, 0xff, graph->region_count * sizeof *flow->ranks);
    uint32_t count = 0;
    flow->stack[0] = graph->root;
    for (size_t height = 1; height > 0;) {
        uint32_t at = flow->stack[--height];
        while (!(at & LEAF_BIT)) {
            const partition_node *split = &graph->nodes.items[at];
            bool is_behind = plane_distance(split->plane, eye) < 0;
            flow->stack[height++] = split->child[!is_behind];
            at = split->child[is_behind];
        }
        at &= ~LEAF_BIT;
        if (at < graph->region_count && flow->ranks[at] == NO_INDEX) {
            flow->ranked[flow->ranks[at] = count++] = at;
        }
    }
    for (uint32_t i = 0; i < graph->region_count; i++) {
        if (flow->ranks[i] == NO_INDEX) {
            flow->ranked[flow->ranks[i] = count++] = i;
        }
    }
}

static inline const portal_frame *frame_of(const sight_flow *flow, uint32_t crossing)
{
    return &flow->graph->frames.items[crossing / 2];
}

static inline float way_of(uint32_t crossing)
{
    return crossing % 2 == FRONT ? 1 : -1;
}

static inline float cosine_between(const sight_flow *flow, uint32_t a, uint32_t b)
{
    const float *first = frame_of(flow, a)->normal, *second = frame_of(flow, b)->normal;
    return way_of(a) * way_of(b) *
           (first[0] * second[0] + first[1] * second[1] + first[2] * second[2]);
}

// The two sides of a region with no thickness count as one ahead of the other.
static inline bool reaches_beyond(const sight_flow *flow, uint32_t near, uint32_t far)
{
    const float_polygon *shape = &frame_of(flow, far)->shape;
    float highest = -HUGE_VALF;
    for (uint32_t k = 0; k < shape->count; k++) {
        highest = float_max(highest, way_of(near) * corner_height(frame_of(flow, near), shape, k));
    }
    return highest > (cosine_between(flow, near, far) > 0 ? -LEAST_ADVANCE : LEAST_ADVANCE);
}

// False if the crossing is seen whole already, or if no line can cross the source and then it.
static inline bool can_grow(sight_flow *flow, uint32_t source, uint32_t crossing)
{
    passage *at = &flow->passages[crossing];
    if (at->round != flow->round) {
        at->round = flow->round;
        at->growths = 0;
        at->has_grown = false;
        at->is_settled = bit_at(flow->hidden, flow->graph->destinations.items[crossing]) ||
                         !reaches_beyond(flow, source, crossing) ||
                         !reaches_beyond(flow, crossing ^ 1, source ^ 1);
    }
    return !at->is_settled;
}

static inline void widen(sight_flow *flow, uint32_t crossing, sight_window seen)
{
    passage *at = &flow->passages[crossing];
    if (at->growths == 0 || !window_holds(&at->seen, &seen)) {
        at->seen = at->growths > 0 ? windows_join(at->seen, seen) : seen;
        at->seen = ++at->growths > MOST_GROWTHS ? frame_of(flow, crossing)->whole : at->seen;
        at->has_grown = true;
        at->is_settled = window_holds(&at->seen, &frame_of(flow, crossing)->whole);
        bit_set(flow->waiting, flow->ranks[flow->graph->destinations.items[crossing]]);
    }
}

static inline void follow(sight_flow *flow, uint32_t source, uint32_t entrance)
{
    const pvs_graph *graph = flow->graph;
    bool is_unbounded = flow->is_fast || entrance == source, has_beam = false;
    beam ahead;
    const uint32_t *first = &graph->first_exit.items[graph->destinations.items[entrance]];
    for (uint32_t i = first[0]; i < first[1]; i++) {
        uint32_t exit = graph->exits.items[i];
        if (!can_grow(flow, source, exit) ||
            (cosine_between(flow, entrance, exit) < OPPOSITE_COSINE &&
             !reaches_beyond(flow, entrance, exit))) {
            continue;
        }
        if (!is_unbounded && !has_beam &&
            !(has_beam = beam_through(&ahead, frame_of(flow, source), way_of(source),
                                      frame_of(flow, entrance), way_of(entrance),
                                      &flow->passages[entrance].seen))) {
            return;
        }
        const portal_frame *frame = frame_of(flow, exit);
        float_polygon scratch[2];
        const float_polygon *lit =
            is_unbounded ? &frame->shape : beam_cut(&ahead, &frame->shape, scratch);
        if (lit) {
            widen(flow, exit, lit == &frame->shape ? frame->whole : window_round(frame, lit));
        }
    }
}

static inline void flow_through(sight_flow *flow, uint32_t source, uint64_t *row)
{
    const pvs_graph *graph = flow->graph;
    size_t words = bit_words(graph->region_count);
    flow->passages[source] = (passage){.round = ++flow->round};
    widen(flow, source, frame_of(flow, source)->whole);
    for (uint32_t rank = 0;; bit_clear(flow->waiting, rank)) {
        // What grows behind the sweep waits for the next, and may grow more meanwhile.
        rank = bit_next(flow->waiting, words, rank);
        if (rank == NO_INDEX && (rank = bit_next(flow->waiting, words, 0)) == NO_INDEX) {
            return;
        }
        uint32_t region = flow->ranked[rank];
        bit_set(row, region);
        for (uint32_t i = graph->first_exit.items[region]; i < graph->first_exit.items[region + 1];
             i++) {
            uint32_t entrance = graph->exits.items[i] ^ 1;
            passage *at = &flow->passages[entrance];
            if (at->round == flow->round && at->has_grown) {
                at->has_grown = false;
                follow(flow, source, entrance);
            }
        }
    }
}

DEFINE_FASTEST(flow_through, (sight_flow * flow, uint32_t source, uint64_t *row),
               (flow, source, row))

void flow_from(sight_flow *flow, uint32_t region, uint64_t *row)
{
    const pvs_graph *graph = flow->graph;
    const uint32_t *exits = graph->exits.items + graph->first_exit.items[region];
    uint32_t count = graph->first_exit.items[region + 1] - graph->first_exit.items[region];
    clv_vec3 eye = box_centre(graph->bounds);
    for (uint32_t i = 0; i < count; i++) {
        eye = vec3_add_scaled(eye, vec3_from_floats(frame_of(flow, exits[i])->centre),
                              box_radius(graph->bounds) / count);
    }
    rank_regions(flow, eye);
    bit_set(row, region);
    bit_set(flow->hidden, region);
    for (uint32_t i = 0; i < count; i++) {
        flow_through_fastest(flow, exits[i], row);
    }
}
