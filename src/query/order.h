// The two orders that drawing with a depth buffer needs.
#ifndef QUERY_ORDER_H
#define QUERY_ORDER_H

#include "bsp/tree.h"

#include <cleave/order.h>

// Whether the viewer is in front of the plane.
static inline bool view_faces(const clv_view *view, clv_plane plane)
{
    return vec3_dot(plane.normal, view->eye) > (view->parallel ? 0 : plane.offset);
}

// As clv_order_back_to_front, for the translucent fragments alone.
clv_indices order_translucent_fragments(clv_order *order, const clv_view *view);

// The fragments in and under a node, which may be NO_INDEX.
uint32_t order_subtree_size(const clv_order *order, uint32_t index);

// The fragments that `wanted` (HOLDS_ bits) selects, back to front. Each that is listed gets its
// rank: its place in the order of all the tree's fragments, whether listed or not.
clv_indices order_ranked_fragments(clv_order *order, const clv_view *view, unsigned wanted,
                                   uint32_t *ranks);

// The opaque polygons, whole and front to back. One that is cut comes where it is first cut, so
// culling never changes the order of those that remain.
clv_indices order_opaque_polygons(clv_order *order, const clv_view *view);

#endif
