// The games whose levels this folder reads.
#ifndef FORMATS_QUAKE_GAME_H
#define FORMATS_QUAKE_GAME_H

typedef enum quake_game {
    GAME_QUAKE,
    GAME_HALF_LIFE,
    GAME_QUAKE_2,
    GAME_QUAKE_3,
} quake_game;

#endif
