// From brushes to the polygons that are drawn.
#ifndef BSP_BRUSHES_CARVE_H
#define BSP_BRUSHES_CARVE_H

#include <cleave/cells.h>

// Adds to a finished scene the parts of its brushes that can be seen from inside, merged and with
// T-junctions mended. Call it once, with the scene's own cells, and before building its tree.
bool scene_carve(clv_scene *scene, const clv_cells *cells, const clv_tree_options *options,
                 clv_error *error);

#endif
