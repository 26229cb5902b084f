// Parts of posed triangles, in runs that are cut together.
#ifndef QUERY_PIECES_H
#define QUERY_PIECES_H

#include "geometry/polygon.h"

// A posed triangle, or a convex part of one.
typedef struct posed_piece {
    clv_box box;
    uint32_t triangle;
    uint32_t first_point, point_count;
    bool is_cut;
} posed_piece;

// Pieces of one pose that stand together in the store.
typedef struct piece_run {
    clv_box box; // the least that holds them
    uint32_t first, count;
    uint32_t pose;
    uint32_t slot;
    bool is_ordered; // back to front
} piece_run;

// It only grows during a frame, so a run stays valid.
typedef struct piece_store {
    double tolerance;
    ARRAY(posed_piece) pieces;
    point_array points;
    ARRAY(uint8_t) sides; // of the run being split
    point_array halves[2];
} piece_store;

static inline winding stored_winding(const piece_store *store, const posed_piece *part)
{
    return (winding){store->points.items + part->first_point, part->point_count};
}

static inline plane_side side_of_piece(const piece_store *store, const posed_piece *part,
                                       clv_plane plane)
{
    return side_of_points(plane, store->points.items + part->first_point, part->point_count,
                          store->tolerance);
}

// The side that all in the box is on, with none of it in the plane, or else SIDE_BOTH.
static inline plane_side clear_side_of_box(clv_plane plane, clv_box box, double tolerance)
{
    return side_of_box(plane, box, -tolerance);
}

// Some of a run, with its own box.
piece_run run_part(const piece_store *store, piece_run whole, uint32_t first, uint32_t count);

typedef struct run_cut {
    clv_plane plane;
    plane_side on;         // where what lies in the plane is to go, which may be SIDE_ON
    uint32_t own_triangle; // counts as lying in it whatever the rounding, or NO_INDEX
} run_cut;

// Sets parts[SIDE_ON], [SIDE_FRONT] and [SIDE_BACK], each in the run's order and perhaps empty.
// False when out of memory.
bool run_split(piece_store *store, piece_run run, const run_cut *cut, piece_run parts[3]);

// One run of all the pieces of several, which are of one pose. False when out of memory.
bool runs_join(piece_store *store, const piece_run *runs, size_t count, piece_run *joined);

piece_store piece_store_empty(const clv_allocator *heap);
void piece_store_free(piece_store *store);

#endif
