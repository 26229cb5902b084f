// Questions to movers where they are posed. None of these allocates.
#ifndef QUERY_POSE_QUERY_H
#define QUERY_POSE_QUERY_H

#include "geometry/contact.h"
#include "query/poses.h"

#include <cleave/trace.h>

// Each takes what the same trace or sweep met in the tree, and returns whichever comes first. Its
// polygon is numbered with the movers' counted in. Sprites stop nothing.
clv_hit poses_trace(const pose_set *set, clv_hit in_tree, clv_vec3 start, clv_vec3 end);
clv_hit poses_sweep(const pose_set *set, clv_hit in_tree, const moving_box *box);

// One mover alone, by the rules of box_meets_polygon. A box that starts inside it is stuck too.
bool pose_meets_box(const pose_set *set, const pose *posed, const moving_box *box, double tolerance,
                    contact *first);

// Lowers a clearance, as tree_clearance gives, to allow for all that is posed.
double poses_clearance(const pose_set *set, clv_vec3 point, double clearance);

#endif
