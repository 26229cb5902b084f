// A primitive's vertices: morphed, then skinned or moved into place.
#ifndef FORMATS_GLTF_VERTICES_H
#define FORMATS_GLTF_VERTICES_H

#include "base/input_limits.h"
#include "formats/gltf/accessor.h"
#include "formats/gltf/materials.h"

// How one placing of a mesh stands.
typedef struct gltf_pose {
    transform place;
    const json_t *weights;   // of the morph targets, or NULL
    const transform *joints; // of its skin, each from the mesh's coordinates to the scene's
    size_t joint_count;
} gltf_pose;

typedef struct gltf_displacement {
    gltf_accessor values;
    double weight;
} gltf_displacement;

typedef struct gltf_attribute {
    gltf_accessor base;
    ARRAY(gltf_displacement) targets; // those that have a weight
} gltf_attribute;

typedef struct gltf_vertices {
    size_t count;
    const gltf_pose *pose;
    const gltf_material *material;
    gltf_attribute position, normal, color, uv, lightmap_uv;
    gltf_accessor joints[LIMIT_GLTF_JOINT_SETS], weights[LIMIT_GLTF_JOINT_SETS];
    size_t joint_sets;
} gltf_vertices;

// Close them even if this fails.
bool gltf_open_vertices(gltf_file *file, const field *primitive, const gltf_pose *pose,
                        const gltf_material *material, gltf_vertices *opened);
void gltf_close_vertices(gltf_vertices *vertices);

// Gives the transform from the mesh to the scene at one vertex. False if the vertex names a joint
// that its skin lacks.
bool gltf_vertex_place(const gltf_vertices *from, size_t index, transform *place);

vertex gltf_read_vertex(const gltf_vertices *from, size_t index, const transform *place);

#endif
