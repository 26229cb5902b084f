// From brushes to the polygons that are drawn.
#ifndef COMPILE_BRUSHES_SURFACES_H
#define COMPILE_BRUSHES_SURFACES_H

#include "compile/brushes/csg.h"

#include <cleave/cells.h>

// CSG's drawn faces, merged. With the cells of the same brushes, those that look into the outside
// are left out. False when out of memory or cancelled.
bool find_drawn_faces(const csg_input *given, const clv_cells *cells, face_list *found,
                      progress *meter);

// Adds to a scene the parts of its brushes that can be seen from inside, merged and with
// T-junctions mended. Call it once, with the scene's own cells, and before building its tree.
bool scene_add_brush_surfaces(clv_scene *scene, const clv_cells *cells,
                              const clv_tree_options *options, clv_error *error);

#endif
