// The state of a game's rules, for a walker that obeys them.
#ifndef WALK_OBEYING_H
#define WALK_OBEYING_H

#include "source/rules.h"

#include <cleave/walk.h>

typedef struct rule_state {
    uint32_t told;
    bool is_spent;
    double armed_seconds; // that are left
} rule_state;

typedef struct part_state {
    const part_motion *motion; // that it is making, or NULL
    double position, goal;
    double back; // where it goes after the goal
    double wait; // seconds left
    bool is_returning, is_gone;
} part_state;

typedef struct game_state {
    const game_rules *rules; // NULL on a tour
    rule_state *of_rules;
    part_state *of_parts;
    double *positions; // scratch, for each part
    uint32_t *queue;   // scratch, with room for each rule
    bool *is_queued;
    unsigned keys;
} game_state;

// Free the state even if this fails.
bool game_create(game_state *game, const game_rules *rules, const clv_allocator *heap);
void game_free(game_state *game, const clv_allocator *heap);

// Puts everything back, and sets off what starts with the level.
void game_begin(game_state *game);

// The player has met a rule's cause. False if it is spent, locked or not armed.
bool game_set_off(game_state *game, uint32_t index);

// Lets a step pass for the rules, and returns a part's state after that step.
void game_advance(game_state *game);
part_state game_next_state(const game_state *game, uint32_t part);

// The player is in a part's way. It turns back, unless it is to stay where it goes.
void game_block(game_state *game, uint32_t part);

#endif
