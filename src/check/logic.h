// A game's rules as facts. Each part's track is divided into stops, and the facts say which rules
// have been set off, which stops a part can be at, and which way it can go between them.
//
// A part that could once be at a stop is taken to be able to again. That may let through what the
// game would not, but never the reverse.
#ifndef CHECK_LOGIC_H
#define CHECK_LOGIC_H

#include "check/facts.h"

// A set of stops has a bit for each, and the last says that the part has been removed.
typedef uint64_t stop_set;

enum {
    MOST_STOPS = 63,
    STOP_GONE = MOST_STOPS,
};

typedef struct part_stop {
    clv_vec3 offset;
    bool is_jumped_from; // which is needless from halfway up, under a higher stop
    uint32_t can_be_here;
    uint32_t can_go[2]; // back to the stop before, and on to the next
} part_stop;

typedef struct part_logic {
    uint32_t first_stop;
    uint8_t stop_count, start; // an absent part has no stops, and starts at STOP_GONE
    uint32_t is_gone;
    stop_set possible;
} part_logic;

typedef struct rule_logic {
    uint32_t is_set_off;
    uint32_t is_allowed; // its lock opens, and it is armed
} rule_logic;

typedef struct game_logic {
    const game_rules *rules;
    fact_network net;
    ARRAY(part_stop) stops;
    part_logic *parts;
    rule_logic *of_rules;
    uint32_t has_key[MOST_KEYS];
} game_logic;

// Stops lie no further than `spacing` apart, as far as their number allows.
game_logic logic_create(const game_rules *rules, double spacing);
void logic_free(game_logic *logic);

static inline const part_stop *logic_stop(const game_logic *logic, uint32_t part, unsigned stop)
{
    return &logic->stops.items[logic->parts[part].first_stop + stop];
}

// Where the parts must be for a move. Past so many parts, the others are taken to be out of the
// way.
enum {
    MOST_PASSED = 6
};

typedef struct passage {
    uint32_t count;
    uint32_t parts[MOST_PASSED];
    stop_set allowed[MOST_PASSED];
} passage;

static inline void passage_limit(passage *way, uint32_t part, stop_set allowed)
{
    uint32_t i = 0;
    while (i < way->count && way->parts[i] != part) {
        i++;
    }
    if (i < way->count) {
        way->allowed[i] &= allowed;
    } else if (i < MOST_PASSED) {
        way->parts[i] = part;
        way->allowed[way->count++] = allowed;
    }
}

// The fact that the parts can be there. The part that is stood on, if any, is there already.
uint32_t logic_passage_fact(game_logic *logic, const passage *way, uint32_t stood_on);

#endif
