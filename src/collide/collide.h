// Locating a point, tracing a segment and sweeping a box, against every kind of geometry at once.
// None of these allocates or writes to the level.
#ifndef COLLIDE_COLLIDE_H
#define COLLIDE_COLLIDE_H

#include "collide/shapes.h"

#include <cleave/trace.h>

static inline collider collider_of(const clv_tree *tree, const clv_cells *cells,
                                   const pose_set *movers)
{
    return (collider){tree->scene, tree, cells, movers, .tolerance = tree->scene->tolerance};
}

// These follow the rules of clv_cells_locate, clv_tree_trace, clv_tree_sees and clv_tree_sweep.
clv_location collide_locate(const collider *with, clv_vec3 point);
clv_hit collide_trace(const collider *with, clv_vec3 start, clv_vec3 end);
bool collide_sees(const collider *with, clv_vec3 start, clv_vec3 end);
clv_hit collide_sweep(const collider *with, moving_box box);

// Returns the first surface that the box meets. Unlike collide_sweep, it neither enlarges the box
// nor checks the contents of the cell that it starts in.
contact collide_first_contact(const collider *with, const moving_box *box);

// Adds all that stops a sweep.
bool collide_gather(const collider *with, obstacle_set *obstacles);

struct clv_movers {
    pose_set poses;
};

// For a public call: checks the level and its movers, which may be NULL, and gives their collider.
bool collider_of_level(collider *with, const clv_level *level, const clv_movers *movers,
                       clv_error *error);

// Checks the shape too.
bool shape_moving(clv_shape shape, clv_vec3 start, clv_vec3 end, moving_box *box, clv_error *error);

static inline clv_hit hit_from_contact(contact first, clv_vec3 start, clv_vec3 end, uint32_t number)
{
    if (first.fraction > 1) {
        return (clv_hit){.fraction = 1, .point = end, .polygon = NO_INDEX};
    }
    double fraction = greater(first.fraction, 0);
    return (clv_hit){
        true, first.fraction < 0, fraction, vec3_lerp(start, end, fraction), first.normal, number};
}

#endif
