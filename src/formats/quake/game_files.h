// Finding a game's files from a level that lies somewhere inside the game's folder.
#ifndef FORMATS_QUAKE_GAME_FILES_H
#define FORMATS_QUAKE_GAME_FILES_H

#include "formats/archive/search_path.h"
#include "formats/quake/miptex.h"

// As file_find_moved, and then in each folder above the level's.
char *game_file_find(const reader *in, const char *name);

// Looks for gfx/palette.lmp, loose or in a .pak, among the data paths from the last, then in the
// level's game, then in its folder and each above it. False if there is none.
bool game_palette_find(reader *in, search_path *game, uint8_t palette[PALETTE_BYTES]);

// Whether a file that is given as a data path is one that game_palette_find reads.
bool game_palette_may_be_in(const char *path);

// Greys that follow the layout of Quake's palette, so that a texture's pattern can be made out.
void game_palette_stand_in(uint8_t palette[PALETTE_BYTES]);

#endif
