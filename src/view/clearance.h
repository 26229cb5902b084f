// A point's clearance is a lower bound on its distance to the nearest surface. The camera puts its
// near plane by it, and terrain chooses its LOD.
#ifndef VIEW_CLEARANCE_H
#define VIEW_CLEARANCE_H

#include "level/tree.h"
#include "motion/poses.h"

// No fragment lies within the distance returned, which is usually close to the true one.
double tree_clearance(const clv_tree *tree, clv_vec3 point);

// The same without a tree, by looking at every polygon.
double scene_clearance(const clv_scene *scene, clv_vec3 point);

// The same for a terrain's tiles.
double terrain_clearance(const terrain *ground, clv_vec3 point);

// Lowers a clearance to allow for the movers and billboards.
double poses_clearance(const pose_set *set, clv_vec3 point, double clearance);

#endif
