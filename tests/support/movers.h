// Things that move, for tests and benchmarks.
#ifndef SUPPORT_MOVERS_H
#define SUPPORT_MOVERS_H

#include "scene/shapes.h"

// It starts at `centre`, which is its pivot too.
void add_moving_shape(clv_scene *scene, shape form, uint32_t material_index, clv_vec3 centre,
                      course path);

// They merge and part within 1.7 of the origin, on a cube of so many cells a side.
void add_four_metaballs(clv_scene *scene, uint32_t material_index, uint32_t cells);

#endif
