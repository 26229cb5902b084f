#include "check/facts.h"

#include "base/hash.h"

// The kinds below this are the caller's.
#define KIND_OF_PAIRS ((uint64_t)1 << 32)

typedef struct known_fact {
    uint64_t kind, key;
    uint32_t index;
} known_fact;

fact_network facts_create(void)
{
    fact_network net = {0};
    for (int i = FACT_ALWAYS; i <= FACT_TRICKS; i++) {
        facts_add(&net, 1);
    }
    return net;
}

void facts_free(fact_network *net)
{
    ARRAY_FREE(net->facts);
    ARRAY_FREE(net->edges);
    ARRAY_FREE(net->known);
    index_table_free(&net->known_index);
}

uint32_t facts_add(fact_network *net, uint32_t threshold)
{
    must(ARRAY_PUSH(net->facts, (fact_node){threshold, NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX}));
    return (uint32_t)net->facts.count - 1;
}

void facts_link(fact_network *net, uint32_t from, uint32_t to, uint32_t weight)
{
    fact_node *all = net->facts.items;
    must(ARRAY_PUSH(net->edges,
                    (fact_edge){from, to, weight, all[to].first_input, all[from].first_output}));
    all[to].first_input = all[from].first_output = (uint32_t)net->edges.count - 1;
}

uint32_t facts_find(fact_network *net, uint64_t kind, uint64_t key, uint32_t threshold,
                    bool *is_new)
{
    index_search search = {.hash = hash_mix(hash_mix(0, kind), key)};
    for (uint32_t i; (i = index_table_next(&net->known_index, &search)) != NO_INDEX;) {
        if (net->known.items[i].kind == kind && net->known.items[i].key == key) {
            *is_new = false;
            return net->known.items[i].index;
        }
    }
    *is_new = true;
    uint32_t made = facts_add(net, threshold);
    must(index_table_add(&net->known_index, search.hash, (uint32_t)net->known.count) &&
         ARRAY_PUSH(net->known, (known_fact){kind, key, made}));
    return made;
}

// `threshold` is 1 or 2, and `idle` is the fact that changes nothing beside another.
static uint32_t pair_of(fact_network *net, uint32_t a, uint32_t b, uint32_t threshold,
                        uint32_t idle)
{
    uint32_t low = MIN(a, b), high = MAX(a, b);
    if (a == idle || b == idle) {
        return a == idle ? b : a;
    }
    if (low == high || low <= FACT_NEVER) {
        return low;
    }
    bool is_new;
    uint32_t pair =
        facts_find(net, KIND_OF_PAIRS + threshold, (uint64_t)high << 32 | low, threshold, &is_new);
    if (is_new) {
        facts_link(net, low, pair, 1);
        facts_link(net, high, pair, 1);
    }
    return pair;
}

uint32_t facts_both(fact_network *net, uint32_t a, uint32_t b)
{
    return pair_of(net, a, b, 2, FACT_ALWAYS);
}

uint32_t facts_either(fact_network *net, uint32_t a, uint32_t b)
{
    return pair_of(net, a, b, 1, FACT_NEVER);
}

fact_state state_create(const fact_network *net)
{
    size_t count = net->facts.count;
    fact_state state = {net, g_new0(uint32_t, count), g_new(uint32_t, count),
                        .order = g_new(uint32_t, count)};
    memset(state.times, 0xFF, count * sizeof *state.times);
    state_set(&state, FACT_ALWAYS);
    return state;
}

void state_free(fact_state *state)
{
    g_free(state->received);
    g_free(state->times);
    g_free(state->order);
}

static void append(fact_state *state, uint32_t index)
{
    if (!state_holds(state, index)) {
        state->times[index] = state->count;
        state->order[state->count++] = index;
    }
}

void state_set(fact_state *state, uint32_t index)
{
    const fact_network *net = state->net;
    uint32_t next = state->count;
    append(state, index);
    for (; next < state->count; next++) {
        for (uint32_t at = net->facts.items[state->order[next]].first_output; at != NO_INDEX;
             at = net->edges.items[at].next_output) {
            const fact_edge *edge = &net->edges.items[at];
            state->received[edge->to] += edge->weight;
            if (state->received[edge->to] >= net->facts.items[edge->to].threshold) {
                append(state, edge->to);
            }
        }
    }
}

void state_rewind(fact_state *state, uint32_t count)
{
    const fact_network *net = state->net;
    while (state->count > count) {
        uint32_t index = state->order[--state->count];
        state->times[index] = NO_INDEX;
        for (uint32_t at = net->facts.items[index].first_output; at != NO_INDEX;
             at = net->edges.items[at].next_output) {
            state->received[net->edges.items[at].to] -= net->edges.items[at].weight;
        }
    }
}
