// The traversals that the renderer needs beyond the public one: opaque polygons front to back for
// the depth buffer, and transparent fragments back to front for the painter's algorithm.
#ifndef VIEW_ORDER_H
#define VIEW_ORDER_H

#include "level/tree.h"

#include <cleave/order.h>

// As clv_order_back_to_front, for the transparent fragments alone.
clv_indices order_translucent_fragments(clv_order *order, const clv_view *view);

// Returns the number of fragments in a subtree, or 0 for NO_INDEX.
uint32_t order_subtree_size(const clv_order *order, uint32_t index);

// The fragments that `wanted` (HOLDS_ bits) selects, back to front. Each that is listed gets its
// rank: its place in the order of all the tree's fragments, whether listed or not.
clv_indices order_ranked_fragments(clv_order *order, const clv_view *view, unsigned wanted,
                                   uint32_t *ranks);

// The opaque polygons, whole and front to back. One that is cut comes where it is first cut, so
// culling never changes the order of those that remain.
clv_indices order_opaque_polygons(clv_order *order, const clv_view *view);

#endif
