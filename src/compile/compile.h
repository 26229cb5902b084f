// The compiler: a source goes in, and a level comes out.
//
// It has three steps, because many uses need only some: a picture with a depth buffer needs no
// tree, and a mesh needs cells only for queries about its inside. The source is never changed, and
// must outlive the level. The level is to be freed even if a step fails. `options` may be NULL.
#ifndef COMPILE_COMPILE_H
#define COMPILE_COMPILE_H

#include "level/level.h"

// The first step. It gives the level its scene, and its cells too if there are brushes.
bool compile_surfaces(clv_level *made, const clv_source *source, const clv_tree_options *options,
                      clv_error *error);

// Either of these may come next. Each does nothing if the level has that member already.
bool compile_tree(clv_level *made, const clv_tree_options *options, clv_error *error);
bool compile_cells(clv_level *made, const clv_tree_options *options, clv_error *error);

// Finds the PVS of the cells, in place of any that they have. For none it does nothing.
bool compile_visibility(clv_level *made, clv_visibility effort, const clv_tree_options *options,
                        clv_error *error);

// Bakes the light that the source asks for, if any, once the level has its scene. For none it does
// nothing.
bool compile_light(clv_level *made, clv_light_effort effort, const clv_tree_options *options,
                   clv_error *error);

// Fails if a caller of the library has given options that mean nothing.
bool compile_check_options(const clv_tree_options *options, clv_error *error);

// All the steps that the level still lacks, as one job for the progress callback. `source` is used
// only if the level has no scene yet.
bool compile_rest(clv_level *made, const clv_source *source, const clv_compile_options *options,
                  clv_error *error);

#endif
