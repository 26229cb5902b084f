// Giving a part of a polygon the normals, texture coordinates and colours of the whole.
#ifndef LEVEL_INTERPOLATE_H
#define LEVEL_INTERPOLATE_H

#include "level/scene.h"

// Reused from part to part. A zeroed one is ready.
typedef struct fragment_mesh {
    ARRAY(vertex) vertices;
    index_array triangles; // into `vertices`
    point_array scratch[3];
} fragment_mesh;

static inline fragment_mesh fragment_mesh_empty(const clv_allocator *heap)
{
    return (fragment_mesh){.vertices.heap = heap,
                           .triangles.heap = heap,
                           .scratch = {{.heap = heap}, {.heap = heap}, {.heap = heap}}};
}

// A polygon is drawn as a fan round its first corner. Where its attributes bend at the fan's
// diagonals, the part is divided along them too, so that it looks just as the whole does there.
// False when out of memory.
bool scene_interpolate_fragment(const clv_scene *scene, const polygon *face, winding part,
                                fragment_mesh *interpolated);
void fragment_mesh_free(fragment_mesh *interpolated);

// Whether one linear rule gives its attributes everywhere, so that its diagonals do not show.
bool scene_polygon_is_affine(const clv_scene *scene, const polygon *face);

// The vertex that the polygon is drawn with at a point on it.
vertex scene_vertex_at(const clv_scene *scene, const polygon *face, clv_vec3 point);

// A triangle that has an area, ready to give the vertex at any point in its plane.
typedef struct vertex_model {
    const vertex *corners[3];
    clv_vec3 spanned;      // the cross product of the two edges that leave corner 0
    clv_vec3 gradients[2]; // of the weights of corners 1 and 2
} vertex_model;

vertex_model vertex_model_of(const vertex *a, const vertex *b, const vertex *c);
vertex vertex_within(const vertex_model *model, clv_vec3 point);

#endif
