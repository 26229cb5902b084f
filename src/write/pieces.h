// Convex cells as an OBJ file: one closed object for each, with its faces outward.
#ifndef WRITE_PIECES_H
#define WRITE_PIECES_H

#include <cleave/cells.h>

// Solid cells, or those that are neither solid nor outside, or both. Sets how many were written.
bool write_pieces(const char *path, const clv_cells *cells, bool solid, bool open, size_t *count,
                  clv_error *error);

#endif
