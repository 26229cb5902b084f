#include "inspect/ways.h"

#include "level/level.h"
#include "way/router.h"

// A local search reaches beyond the ends by this share of their distance, and by so many of the
// sizes of what moves.
#define REACH_OF_DISTANCE 0.25
#define REACH_SIZES 8

const char *const move_names[] = {"fly", "walk", "drop", "lift", "swim", "teleport"};

static clv_box region_round(const way_guide *guide, clv_vec3 start, clv_vec3 end, double size)
{
    return box_grown(box_of_points((clv_vec3[]){start, end}, 2),
                     REACH_OF_DISTANCE * vec3_distance(start, end) +
                         REACH_SIZES * (size + guide->level->scene->tolerance));
}

bool guide_find_path(way_guide *guide, clv_vec3 half_size, clv_vec3 start, clv_vec3 end,
                     clv_way *way, clv_error *error)
{
    clv_path_options options = {sizeof options, half_size, .movers = guide->movers};
    if (!guide->paths || !vec3_equal(half_size, guide->half_size)) {
        clv_pathfinder_destroy(guide->paths);
        guide->paths = clv_pathfinder_create(guide->level, &options, error);
        guide->paths_are_local = !guide->paths && error->code == CLV_ERROR_LIMIT;
        guide->half_size = half_size;
    }
    if (guide->paths_are_local) {
        options.region = region_round(guide, start, end, 2 * vec3_length(half_size));
        clv_pathfinder_destroy(guide->paths);
        guide->paths = clv_pathfinder_create(guide->level, &options, error);
    }
    return guide->paths && clv_pathfinder_find(guide->paths, start, end, way, error);
}

bool guide_find_route(way_guide *guide, clv_vec3 start, clv_vec3 end, clv_way *way,
                      clv_error *error)
{
    clv_route_options options = {sizeof options, .walk = guide->walk};
    if (!guide->routes && !guide->routes_are_local) {
        guide->routes = router_create(guide->level, &options, guide->is_locked, error);
        guide->routes_are_local = !guide->routes && error->code == CLV_ERROR_LIMIT;
    }
    if (guide->routes_are_local && body_resolve(&options.walk.body, guide->level->scene, error)) {
        options.region = region_round(guide, start, end, options.walk.body.height);
        clv_router_destroy(guide->routes);
        guide->routes = router_create(guide->level, &options, guide->is_locked, error);
    }
    return guide->routes && clv_router_find(guide->routes, start, end, way, error);
}

void guide_free(way_guide *guide)
{
    clv_pathfinder_destroy(guide->paths);
    clv_router_destroy(guide->routes);
    *guide = (way_guide){0};
}
