// The inside of a clv_router.
//
// Its areas are floors: the faces of the body's hull that can be stood on. Every point in these
// files is the centre of the body's box, until the route is listed.
#ifndef WAY_ROUTER_H
#define WAY_ROUTER_H

#include "compile/hull/hull.h"
#include "walk/walker.h"
#include "way/taut.h"

// A point that is tested in the hull is raised off its floor by this share of the walker's gap.
#define HOVER_GAPS 0.25

// The room that is left at a corner, or beyond a ledge, as a share of the body's width.
#define ROOM_OF_WIDTH 0.25

typedef struct hull_floor {
    clv_plane plane;
    point_range corners;
} hull_floor;

// The stretch of a floor's edge over which a gate can be passed.
typedef struct floor_link {
    clv_vec3 ends[2]; // with the floor on their left, seen from above
    clv_move move;
    bool has_one_exit; // the gate's own, wherever it is entered
    bool is_risky;     // a drop that lands beside another
} floor_link;

typedef struct ridden_lift {
    uint32_t mover;
    double travel; // upward, from where the hull has it
    clv_box zone;  // round the volumes that start it
} ridden_lift;

struct clv_router {
    // The first stands still in the world that the hull was made of, with its doors open and its
    // lifts down. The second tries each route.
    clv_walker *surveyor, *tester;
    double time;
    double longest_wait; // for a door or a lift, in seconds
    ARRAY(ridden_lift) lifts;
    hull space;
    ARRAY(hull_floor) floors;
    point_array corners;
    box_index floor_index;

    way_graph graph;
    ARRAY(floor_link) links;    // one for each gate
    ARRAY(double) stops, rises; // scratch for linking an edge
    way_points way;
    bool is_out_of_memory; // in a step that could only count that as a wall
};

static inline winding floor_corners(const clv_router *router, uint32_t index)
{
    point_range range = router->floors.items[index].corners;
    return (winding){router->corners.items + range.first, range.count};
}

// The point of the floor's plane that is above or below this one.
static inline clv_vec3 floor_point(const clv_router *router, uint32_t index, clv_vec3 point)
{
    clv_plane plane = router->floors.items[index].plane;
    return vec3_add_scaled(point, router->surveyor->up,
                           -plane_distance(plane, point) /
                               walker_rise(router->surveyor, plane.normal));
}

// The level direction to the right of one point, going to the other.
static inline clv_vec3 rightward(const clv_router *router, clv_vec3 from, clv_vec3 to)
{
    return vec3_normalize(vec3_cross(vec3_sub(to, from), router->surveyor->up));
}

// As clv_router_create. `is_locked` is as a walker's, and must outlive the router.
clv_router *router_create(const clv_level *level, const clv_route_options *options,
                          const bool *is_locked, clv_error *error);

// Sets the doors and lifts, builds the hull and lists its floors.
bool router_survey(clv_router *router, clv_box region, clv_error *error);

// Lets a point of the hull fall, and slide down what is too steep. The area is NO_INDEX if it comes
// to no floor.
way_end router_land(const clv_router *router, clv_vec3 point);

// Narrows a range of the line start + t x run to where it is above or below the floor. False if
// nothing is left.
bool router_clip_to_floor(const clv_router *router, uint32_t index, clv_vec3 start, clv_vec3 run,
                          double range[2]);

// The lift that the body stands on here, or NULL.
const ridden_lift *router_lift_under(const clv_router *router, clv_vec3 centre);

// The link callback of the router's graph.
bool router_link_floor(void *context, uint32_t area);

// How far beyond a floor's edge the next one is sought.
static inline double router_probe_length(const clv_router *router)
{
    return 4 * router->space.tolerance;
}

#endif
