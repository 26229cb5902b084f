// What Doom II's things are to a player.
#ifndef FORMATS_DOOM_THING_TRAITS_H
#define FORMATS_DOOM_THING_TRAITS_H

#include "source/rules.h"

enum {
    PLAYER_ONE = 1,
    LAST_PLAYER = 4,
    DEATHMATCH_START = 11,
    TELEPORT_LANDING = 14,
};

typedef struct thing_traits {
    int type;
    const char *name;
    figure_kind kind;
    int radius, height;
    bool is_solid;
} thing_traits;

// Any that is not a start, a monster, an item or an obstacle is just a "thing".
thing_traits thing_traits_of(double type);

// Which of `doom_keys` a thing is, or -1.
int thing_key_of(int type);

#endif
