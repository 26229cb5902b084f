// glTF's hierarchy of nodes, and where each stands.
#ifndef FORMATS_GLTF_NODES_H
#define FORMATS_GLTF_NODES_H

#include "formats/gltf/file.h"

typedef struct gltf_placed_node {
    uint32_t node;
    // The nearest node from this one upwards that has a name, or else this one. Optimisers move a
    // named node's mesh to a child that has none.
    uint32_t named_by;
    transform place; // from its coordinates to the scene's
    uint32_t depth;
    bool has_mesh, has_children;
} gltf_placed_node;

typedef ARRAY(gltf_placed_node) gltf_node_array;

// Lists the visible nodes of the file's scene that have a mesh or children, parents first and in
// file order.
bool gltf_list_scene(gltf_file *file, gltf_node_array *nodes);

// Sets the place of every node in the file, as a joint need not be visible or in the scene.
bool gltf_place_all_nodes(gltf_file *file, transform *places);

// Scales, then turns by a quaternion (x, y, z, w), then moves.
transform gltf_transform_of_parts(const double translation[3], const double rotation[4],
                                  const double scale[3]);

// From a matrix in column order, whose last row is taken to be 0, 0, 0, 1.
transform gltf_transform_of_matrix(const double matrix[16]);

#endif
