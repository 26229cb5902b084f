// Finding the nearest of many triangles, and the first along a ray.
#ifndef SOLID_TRIANGLE_INDEX_H
#define SOLID_TRIANGLE_INDEX_H

#include "geometry/box_index.h"

typedef struct indexed_triangle {
    clv_vec3 corners[3];
    clv_plane plane;
    uint32_t label; // the caller's
} indexed_triangle;

// Add the triangles, and then build `boxes`.
typedef struct triangle_index {
    ARRAY(indexed_triangle) all;
    box_index boxes;
} triangle_index;

static inline triangle_index triangle_index_empty(const clv_allocator *heap)
{
    return (triangle_index){.all.heap = heap, .boxes.nodes.heap = heap};
}

// Adds a convex polygon's fan. False when out of memory.
bool triangle_index_add(triangle_index *index, winding shape, uint32_t label);
void triangle_index_free(triangle_index *index);

double triangle_distance(const indexed_triangle *to, clv_vec3 point);

// Returns the distance. `nearest` starts as any triangle, and one nearby makes the search quick.
double triangle_index_nearest(const triangle_index *index, clv_vec3 point, uint32_t *nearest);

// The first contact with a triangle's front or back, or NO_CONTACT.
contact triangle_index_trace(const triangle_index *index, clv_vec3 start, clv_vec3 end);

#endif
