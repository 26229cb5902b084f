// Planes that run along a mesh's own edges, and so cut few of its polygons.
#ifndef COMPILE_TREE_EDGE_LOOPS_H
#define COMPILE_TREE_EDGE_LOOPS_H

#include "level/scene.h"

// A joint is a position, which several of the scene's vertices may share. The edges that leave
// joint j are those from first_edge[j] up to first_edge[j + 1].
typedef struct edge_graph {
    point_array joints;
    uint32_t *joint_of_corner;
    uint32_t *first_edge;
    uint32_t *edge_ends;
} edge_graph;

// False when out of memory. The graph is to be freed either way.
bool edge_graph_build(edge_graph *graph, const clv_scene *scene);
void edge_graph_free(edge_graph *graph);

// The plane through the edge that leaves a polygon's corner, and through its straightest
// continuation, followed for `steps` edges. Its normal is zero if they lie in one line.
clv_plane edge_loop_plane(const edge_graph *graph, const polygon *face, uint32_t corner, int steps);

#endif
