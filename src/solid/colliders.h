// Colliders: convex hulls of all that stops a sweep, which are merged to meet a budget.
#ifndef SOLID_COLLIDERS_H
#define SOLID_COLLIDERS_H

#include "geometry/convex_hull.h"
#include "solid/convex_pieces.h"
#include "solid/triangle_index.h"

#include <cleave/solid.h>

// PhysX takes no more, and Jolt one more.
#define DEFAULT_HULL_CORNERS 255

typedef struct collider_hull {
    convex_hull hull;
    clv_box box;
    uint32_t owner; // as a convex_piece's
    uint32_t cell;  // that it is, while it is exact, or NO_INDEX
    bool is_merged; // and so may stand out of the solids
} collider_hull;

typedef ARRAY(collider_hull) collider_array;

typedef struct collider_set {
    collider_array all;
    clv_collider_report report;
    warning_list warnings;
} collider_set;

// The set is to be freed even if this fails.
bool colliders_find(collider_set *made, const clv_level *level, clv_collider_options options,
                    clv_error *error);
void colliders_free(collider_set *freed);

// The rest are its steps. Those that return bool are false when out of memory.

typedef struct clear_line {
    clv_vec3 ends[2];
} clear_line;

typedef ARRAY(clear_line) clear_line_array;

// The exact solids, against which merged hulls are measured.
typedef struct exact_solids {
    const clv_cells *cells;   // of the level, or NULL if no piece is one
    triangle_index surface;   // of the meshes, and of the other pieces
    index_array first_planes; // in `planes`, of each of those pieces and of their end
    ARRAY(clv_plane) planes;
    box_index pieces;
    double tolerance;
    clear_line_array openings; // in holes and doorways; no hull may meet one
    box_index opening_index;
} exact_solids;

bool solids_hold(const exact_solids *solids, clv_vec3 point);

// How far the hull's surface stands out of the solids, from above and to within a twentieth. It
// does not look closely at what is below `enough`, and returns as soon as it has passed `limit`.
double solids_measure_excess(const exact_solids *solids, const convex_hull *outer, double enough,
                             double limit);

bool solids_find_openings(exact_solids *solids);

// The next line of an opening that the hull meets, or NO_INDEX. `cursor` starts at 0.
uint32_t solids_next_covered(const exact_solids *solids, const convex_hull *outer, clv_box box,
                             uint32_t *cursor);

static inline bool solids_opening_is_covered(const exact_solids *solids, const convex_hull *outer,
                                             clv_box box)
{
    return solids_next_covered(solids, outer, box, &(uint32_t){0}) != NO_INDEX;
}

// The hulls that are left keep their order. Unless `keepers` is NULL, it gets for each hull the
// former index of the one that took it in, or its own.
bool colliders_merge(collider_array *all, const exact_solids *solids,
                     const clv_collider_options *options, progress *meter, uint32_t *keepers);

// Fills an empty array with hulls that cover the solids, or leaves it empty if they would close an
// opening. There may be more than `pieces`.
bool colliders_cut(collider_array *made, const exact_solids *solids, size_t pieces, uint32_t owner,
                   progress *meter);

void collider_array_free(collider_array *freed);

#endif
