// Convex bodies: closed shells that need no sorting within themselves.
#ifndef COMPILE_TREE_BODIES_H
#define COMPILE_TREE_BODIES_H

#include "compile/tree/edge_loops.h"

typedef struct body {
    clv_box box;
    clv_vec3 centre;         // a point inside
    uint32_t extremes[3][2]; // the joints at the box's least and greatest side, along each axis
    uint32_t polygon_count;
    bool is_hollow; // its faces look inward
} body;

typedef struct body_set {
    ARRAY(body) bodies;
    uint32_t *body_of_polygon; // NO_INDEX for a polygon of none
} body_set;

// Takes time near linear in the scene's size. False when out of memory. The set is to be freed
// either way.
bool bodies_find(body_set *set, const clv_scene *scene, const edge_graph *graph);
void bodies_free(body_set *set);

// The body's joint that is furthest along the direction. It climbs there from `hint`, one of the
// body's joints, unless an extreme is a better start.
uint32_t body_support(const body *solid, const edge_graph *graph, clv_vec3 direction,
                      uint32_t hint);

#endif
