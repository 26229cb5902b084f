// Small brush levels for tests.
#ifndef SUPPORT_BRUSHWORK_H
#define SUPPORT_BRUSHWORK_H

#include "level/cells.h"

// A drawn box, whose line is its number from 1. `place` may be NULL.
void add_brush(clv_scene *scene, clv_box box, clv_contents contents, brush_role role,
               const transform *place);
void add_solid(clv_scene *scene, clv_box box);

// Six walls 16 thick, in the order of box_side, that meet only along their edges. Those whose bits
// are set in `missing` are left out.
void add_room(clv_scene *scene, clv_box inside, unsigned missing, const transform *place);
void add_entity(clv_scene *scene, clv_vec3 position);

// A finished scene with its cells and tree, both validated.
typedef struct world {
    clv_scene *scene;
    clv_cells *cells;
    clv_tree *tree;
} world;

// Takes the scene, and carves its brushes.
world world_open(clv_scene *scene);
void world_close(world *built);
clv_contents contents_at(const world *built, double x, double y, double z);

// Sets how many cells have these contents, if `count` is not NULL.
double volume_of(const clv_cells *cells, clv_contents contents, size_t *count);

#endif
