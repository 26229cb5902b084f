// Pulling a way taut through a corridor of gates, and the list of points that results.
//
// A straight line that crosses every gate between its ends stays in their convex areas. If it
// misses some, it gets a corner on the one that it misses most, and each half is treated alike. The
// areas are only one way to divide the space, so corners are then dropped or slid wherever the way
// stays clear, and one that still touches nothing is drawn in until the way wraps round what it
// passes.
#ifndef WAY_TAUT_H
#define WAY_TAUT_H

#include "geometry/polygon.h"
#include "way/graph.h"

#include <cleave/way.h>

typedef struct way_corner {
    clv_vec3 entry, exit; // the same, unless the gate leads somewhere else
    uint32_t gate;        // or NO_INDEX if it is on none
    uint32_t area;        // that the exit is in
    uint32_t passed;      // how many of the corridor's gates lie before it, and its own
} way_corner;

typedef ARRAY(way_corner) corner_array;

// What differs between flying and walking.
typedef struct taut_rules {
    // Sets the corner on its gate, where the way from one point to the other through it is
    // shortest. Returns how much longer that is than the straight line: 0 if that crosses the gate,
    // and infinity for a gate that must have a corner.
    double (*cross)(void *context, clv_vec3 from, clv_vec3 to, way_corner *corner);
    // Goes straight towards a point, and returns whether it got there. `reached` gets the area that
    // it is then in, and the point in that area or else about where it was stopped.
    bool (*go)(void *context, way_end from, clv_vec3 to, way_end *reached);
    void *context;
    // A walk goes as seen from above. One that ends further than this above or below a corner is on
    // another floor.
    double slack;
} taut_rules;

typedef struct way_points {
    corner_array corners, waiting;
    point_array points;
    ARRAY(clv_move) moves;
} way_points;

static inline way_points way_points_empty(const clv_allocator *heap)
{
    return (way_points){{.heap = heap}, {.heap = heap}, {.heap = heap}, {.heap = heap}};
}

void way_points_free(way_points *way);

// Those that return bool are false when out of memory.

// Makes room for a way through so many gates.
bool way_points_reserve(way_points *way, size_t count);

// Sets the corners, for the graph's last corridor.
bool way_pull_taut(way_points *way, const way_graph *graph, way_end start, way_end end,
                   const taut_rules *rules);

// Appends a point, unless it is the last already.
bool way_add_point(way_points *way, clv_vec3 point, clv_move move);

static inline clv_way way_of(const way_points *way)
{
    return (clv_way){way->points.count > 0, way->points.items, way->moves.items, way->points.count};
}

// The share of the way from `a` to `b` of the point on that edge through which the way from one
// point to the other is shortest.
double best_along_edge(clv_vec3 from, clv_vec3 to, clv_vec3 a, clv_vec3 b);

// The box in which a finder's shape moves: the region if that has a volume, and otherwise the
// level's bounds with room to pass round them.
clv_box way_space(clv_box region, clv_box bounds, clv_vec3 half_size, double tolerance);

#endif
