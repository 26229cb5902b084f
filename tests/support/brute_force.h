// Slow and plain answers to check the tree against. They share no code with its queries.
#ifndef SUPPORT_BRUTE_FORCE_H
#define SUPPORT_BRUTE_FORCE_H

#include "level/tree.h"

// Builds and validates.
clv_tree *checked_tree(const clv_scene *scene, clv_tree_options options);

// Destroys the tree's scene too.
void destroy_tree_and_scene(clv_tree *tree);

// How many `direction`s along the line it meets the convex polygon, or NAN if it does not pass
// through at least `margin` inside the edges.
double line_meets_polygon(clv_vec3 origin, clv_vec3 direction, winding face, double margin);

// By the divergence theorem. Negative if the faces look inward.
double enclosed_volume(const clv_scene *scene);

#endif
