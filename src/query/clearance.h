// How much room there is round a point.
#ifndef QUERY_CLEARANCE_H
#define QUERY_CLEARANCE_H

#include "bsp/tree.h"

// A distance within which no fragment lies, and usually near the largest such.
double tree_clearance(const clv_tree *tree, clv_vec3 point);

// The same without a tree, by looking at every polygon.
double scene_clearance(const clv_scene *scene, clv_vec3 point);

#endif
