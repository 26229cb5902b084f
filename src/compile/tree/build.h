// Building a tree.
#ifndef COMPILE_TREE_BUILD_H
#define COMPILE_TREE_BUILD_H

#include "compile/options.h"

// With the defaults filled in. `given` may be NULL.
clv_tree_options tree_resolve_options(const clv_scene *scene, const clv_tree_options *given);

clv_tree *tree_build_for(tree_purpose purpose, const clv_scene *scene,
                         const clv_tree_options *options, clv_error *error);

// Fills in `crowded`, which a tree for drawing has already. False when out of memory.
bool tree_index_crowded(clv_tree *tree);

#endif
