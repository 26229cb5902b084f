// The order in which to draw a tree's fragments, for the painter's algorithm.
#ifndef CLEAVE_ORDER_H
#define CLEAVE_ORDER_H

#include <cleave/tree.h>

CLV_BEGIN_DECLS

#define CLV_MAX_FRUSTUM_PLANES 16

typedef struct clv_view {
    // The eye's position or, in an orthographic or oblique projection, the direction to the viewer.
    clv_vec3 eye;
    bool parallel;
    // Subtrees that lie wholly behind one of these planes are left out.
    const clv_plane *frustum;   // may be NULL if there are none
    size_t frustum_plane_count; // those past CLV_MAX_FRUSTUM_PLANES are ignored
} clv_view;

typedef struct clv_indices {
    const uint32_t *items;
    size_t count;
} clv_indices;

// The working memory for ordering one tree, for one thread. Ordering allocates nothing more.
typedef struct clv_order clv_order;

// The tree must outlive it. Returns NULL when out of memory.
clv_order *clv_order_create(const clv_tree *tree);
void clv_order_destroy(clv_order *order);

// Fragment indices, such that none hides any part of a later one. Coplanar fragments that overlap
// come in the order of their polygons. The list is valid until the next call with the same `order`.
clv_indices clv_order_back_to_front(clv_order *order, const clv_view *view);

// The reverse of that list. It refuses a view that is not all numbers, or has too many planes.
bool clv_order_front_to_back(clv_order *order, const clv_view *view, clv_indices *fragments,
                             clv_error *error);

CLV_END_DECLS

#endif
