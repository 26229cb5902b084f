// What the parts of the search for the exit share.
#ifndef CHECK_SEARCH_H
#define CHECK_SEARCH_H

#include "check/verdict.h"

// The places that a flood has come to, in order.
typedef struct place_set {
    index_array order;
    bool *holds;
} place_set;

typedef struct searcher {
    survey *map;
    const game_rules *rules;
    fact_state state;
    place_set reached, returning;
    index_array waiting; // scratch
    index_array events;  // the touches that have set rules off, in order
    rule_role goal;      // the kind of exit that is sought
    int floods_left;
} searcher;

// Gives the steps and the way, for events that end with the exit. If it takes a trick, the
// verdict's obstacle gets the place of that.
void search_list_way(searcher *work, verdict *made);

// Says what stops the player, once the state and `reached` hold all that can be done.
problem search_name_obstacle(searcher *work);

#endif
