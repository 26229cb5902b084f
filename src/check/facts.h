// Facts that only ever become true, such as that a key is held or that a door can be open. A fact
// is true once enough of its inputs are, which covers "any", "all" and counters.
#ifndef CHECK_FACTS_H
#define CHECK_FACTS_H

#include "base/index_table.h"
#include "formats/common/problems.h"

// Every network starts with these.
enum {
    FACT_ALWAYS,
    FACT_NEVER,
    FACT_TRICKS, // the player may run faster than is plain, and glide through a tight opening
};

typedef struct fact_node {
    uint32_t threshold;
    uint32_t rule; // that it says has been set off, or NO_INDEX
    uint32_t part; // that it says can be somewhere, or NO_INDEX
    // The first of a list of edges each, or NO_INDEX.
    uint32_t first_input, first_output;
} fact_node;

typedef struct fact_edge {
    uint32_t from, to, weight;
    uint32_t next_input, next_output;
} fact_edge;

typedef struct fact_network {
    ARRAY(fact_node) facts;
    ARRAY(fact_edge) edges;
    ARRAY(struct known_fact) known;
    index_table known_index;
} fact_network;

fact_network facts_create(void);
void facts_free(fact_network *net);

uint32_t facts_add(fact_network *net, uint32_t threshold);
void facts_link(fact_network *net, uint32_t from, uint32_t to, uint32_t weight);

// The fact that is filed under two numbers. If there is none, it adds one, and sets `is_new`.
uint32_t facts_find(fact_network *net, uint64_t kind, uint64_t key, uint32_t threshold,
                    bool *is_new);

// A fact that is true when both are, and one that is when either is.
uint32_t facts_both(fact_network *net, uint32_t a, uint32_t b);
uint32_t facts_either(fact_network *net, uint32_t a, uint32_t b);

#define FOR_EACH_INPUT(net, index, at)                                                             \
    for (uint32_t at = (net)->facts.items[index].first_input; (at) != NO_INDEX;                    \
         (at) = (net)->edges.items[at].next_input)

// Which facts of a finished network are true, and in what order they became so.
typedef struct fact_state {
    const fact_network *net;
    uint32_t *received; // the weight of each one's true inputs
    uint32_t *times;    // its place in the order, or NO_INDEX
    uint32_t *order;
    uint32_t count;
} fact_state;

fact_state state_create(const fact_network *net);
void state_free(fact_state *state);

// Makes a fact true, and all that follows from it.
void state_set(fact_state *state, uint32_t index);

// Takes back all but the first so many facts.
void state_rewind(fact_state *state, uint32_t count);

static inline bool state_holds(const fact_state *state, uint32_t index)
{
    return state->times[index] != NO_INDEX;
}

#endif
