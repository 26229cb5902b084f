// Layers for coplanar polygons that overlap, such as decals, to keep them from z-fighting.
#ifndef VIEW_COPLANAR_H
#define VIEW_COPLANAR_H

#include "level/tree.h"

#define TOP_LAYER 7

// Gives each polygon a layer above those of the earlier coplanar polygons that it overlaps, so that
// a depth buffer can be made to draw them in file order. Pairs that a depth buffer cannot get wrong
// are passed over. `layers` starts zeroed, one for each polygon. False when out of memory.
bool tree_find_layers(const clv_tree *tree, uint8_t *layers);

#endif
