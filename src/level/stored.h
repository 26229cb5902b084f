// Levels that are mapped from .clv files: one alone, or many as a world.
#ifndef LEVEL_STORED_H
#define LEVEL_STORED_H

#include "level/level.h"

// Reads the level at `opened->path`, of whichever kind.
bool stored_read(level *opened, clv_error *error);

// For a level that is mapped: loads its cells.
bool stored_need_cells(level *opened, clv_error *error);

#endif
