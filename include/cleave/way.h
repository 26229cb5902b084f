// Finding a way between two points: a path for a box that flies, or a route for a body that walks.
//
// Each kind of finder is for one size, on one thread. Creating it divides the space in which that
// size fits into convex cells, which takes far longer than finding a way. The level must outlive
// it. Among more than 100,000 brushes, polygons and terrain triangles it gives CLV_ERROR_LIMIT, and
// must be kept to a region.
#ifndef CLEAVE_WAY_H
#define CLEAVE_WAY_H

#include <cleave/trace.h>

CLV_BEGIN_DECLS

// How a point of a way is reached from the one before it.
typedef enum clv_move {
    CLV_MOVE_FLY,
    CLV_MOVE_WALK, // straight as seen from above, over any slopes and steps, and through doors
    CLV_MOVE_DROP,
    CLV_MOVE_LIFT,
    CLV_MOVE_SWIM, // upward, and out of the water with a jump
    CLV_MOVE_TELEPORT,
} clv_move;

// It belongs to its finder, and lasts until the next is found.
typedef struct clv_way {
    bool found;
    const clv_vec3 *points; // from the start to the end
    const clv_move *moves;  // one for each point
    size_t point_count;
} clv_way;

typedef struct clv_pathfinder clv_pathfinder;

typedef struct clv_path_options {
    size_t size;
    clv_vec3 half_size;
    // They stop the box where they are now, and must stay so while the finder is used. Or NULL.
    const clv_movers *movers;
    clv_box region; // that the box's centre keeps to, if it has a volume
} clv_path_options;

clv_pathfinder *clv_pathfinder_create(const clv_level *level, const clv_path_options *options,
                                      clv_error *error);
void clv_pathfinder_destroy(clv_pathfinder *finder);

// A taut path for the box's centre, of which each leg passes clv_level_sweep. It keeps 1.5
// tolerances from all that it passes, and stops as a sweep does before an end that touches
// something. This allocates nothing, and that no way exists is no error.
bool clv_pathfinder_find(clv_pathfinder *finder, clv_vec3 start, clv_vec3 end, clv_way *way,
                         clv_error *error);

typedef struct clv_router clv_router;

typedef struct clv_route_options {
    size_t size;
    clv_walk_options walk; // movers that run for ever stay where they are at its time
    clv_box region;        // as for a path
} clv_route_options;

clv_router *clv_router_create(const clv_level *level, const clv_route_options *options,
                              clv_error *error);
void clv_router_destroy(clv_router *router);

// A route for the body's feet, from the ground at or below `start` to that at `end`. It is taut,
// but for a little room round corners. It uses the doors and lifts that start when the body comes
// near, and no jumps or jump pads. Each route has been walked before it is given.
bool clv_router_find(clv_router *router, clv_vec3 start, clv_vec3 end, clv_way *way,
                     clv_error *error);

// Gives the input for a walker's next step along a route. `next` is the point that it is heading
// for. Start it at 0; when it is the number of points, the walker has arrived.
bool clv_way_follow(const clv_way *way, const clv_walker *walker, size_t *next,
                    clv_walk_input *input, clv_error *error);

CLV_END_DECLS

#endif
