// A level's solids and thin surfaces as convex pieces, from which colliders and brushes are made.
//
// A brush is a piece as it is, the inside of a mesh gives its solid cells, and a thin polygon
// becomes a prism. A mover's body stands where it does at time 0.
#ifndef SOLID_CONVEX_PIECES_H
#define SOLID_CONVEX_PIECES_H

#include "level/level.h"
#include "solid/enclosure.h"

typedef struct convex_piece {
    const polyhedron *shape;
    const clv_plane *planes; // of its faces
    const brush *solid;      // that it is, or NULL
    uint32_t cell;           // of the level's own cells, or NO_INDEX
    // What moves or acts apart from the world: the part of an entity, or else the number of the
    // parts plus a mover's. NO_INDEX for the world.
    uint32_t owner;
} convex_piece;

typedef struct piece_search {
    const clv_level *level;                                  // with its cells
    const enclosure *meshes;                                 // of its scene, without the brushes
    double thickness;                                        // of the prisms, or 0 for the default
    bool takes_every_brush;                                  // and not only those that stop a sweep
    warning_list *warnings;                                  // of what is left out
    bool (*visit)(void *context, const convex_piece *found); // false when out of memory
    void *context;
} piece_search;

bool convex_pieces_visit(const piece_search *search, clv_error *error);

#endif
