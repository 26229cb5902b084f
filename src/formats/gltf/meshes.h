// glTF's meshes: their primitives, as triangles of the source.
#ifndef FORMATS_GLTF_MESHES_H
#define FORMATS_GLTF_MESHES_H

#include "formats/gltf/vertices.h"

typedef struct gltf_meshes {
    gltf_file *file;
    gltf_materials materials;
    // For each vertex of the primitive in hand, 1 more than its index in the source, or else 0.
    // Only the vertices that are used get one, as many primitives may share one long accessor.
    index_array renumbered;
    index_array used; // the vertices that have one
    double corners;   // counted so far
    size_t lines_and_points, unfinished_triangles, stray_triangles;
} gltf_meshes;

gltf_meshes gltf_meshes_start(gltf_file *file);

// Warns of what was left out of them all, and frees the rest.
void gltf_meshes_finish(gltf_meshes *meshes);

// Counts this many placings of the mesh towards the limits. A small file can ask for any number of
// corners, so all are counted before any is added.
bool gltf_count_mesh(gltf_meshes *meshes, const field *mesh, const json_t *weights, size_t copies);

// The mesh must have been counted.
bool gltf_add_mesh(gltf_meshes *meshes, const field *mesh, const gltf_pose *pose);

#endif
