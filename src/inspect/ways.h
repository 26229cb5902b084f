// Finding ways for a person who asks for one after another. The finders are made when they are
// first needed, and kept. In a level that is too large for one, each way is sought near its two
// ends.
#ifndef INSPECT_WAYS_H
#define INSPECT_WAYS_H

#include <cleave/way.h>

// As `cleave query` spells them.
extern const char *const move_names[];

// Set the first four members, and leave the rest at zero.
typedef struct way_guide {
    const clv_level *level;
    const clv_movers *movers; // or NULL
    clv_walk_options walk;
    const bool *is_locked; // for each machine, whether it never starts; or NULL

    clv_pathfinder *paths;
    clv_vec3 half_size; // that `paths` is for
    clv_router *routes;
    bool paths_are_local, routes_are_local; // so a way that is not found may still exist
} way_guide;

bool guide_find_path(way_guide *guide, clv_vec3 half_size, clv_vec3 start, clv_vec3 end,
                     clv_way *way, clv_error *error);
bool guide_find_route(way_guide *guide, clv_vec3 start, clv_vec3 end, clv_way *way,
                      clv_error *error);
void guide_free(way_guide *guide);

#endif
