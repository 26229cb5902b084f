// Surfaces of sampled fields, by marching cubes.
#ifndef SOURCE_MARCHING_CUBES_H
#define SOURCE_MARCHING_CUBES_H

#include "source/source.h"

// A field on a grid. It is inside where it is above 0. The surface is closed if no outermost sample
// is inside.
typedef struct volume {
    sample_grid grid;
    ARRAY(float) values; // x runs fastest
} volume;

enum {
    MOST_CUBE_TRIANGLES = 5
};

// Reused from volume to volume. A zeroed one is ready.
typedef struct cube_mesher {
    // The result: triangles that face outward, and share vertices whose normals are the gradient.
    vertex_array vertices;
    index_array triangles;

    // For each set of inside corners, the cube's edges on which the triangles' corners lie.
    bool has_cases;
    struct cube_case {
        uint8_t edge_count, edges[3 * MOST_CUBE_TRIANGLES];
    } cases[256];
    index_array vertex_on_edge; // three for each sample of two layers
} cube_mesher;

static inline cube_mesher cube_mesher_empty(const clv_allocator *heap)
{
    return (cube_mesher){
        .vertices.heap = heap, .triangles.heap = heap, .vertex_on_edge.heap = heap};
}

// Cubic voxels, so many along the box's longest side, which cover it with a little to spare.
sample_grid grid_over(clv_box box, uint32_t voxels);

// Each of these is false when out of memory.
bool volume_sample(volume *field, sample_grid grid, double (*depth)(const void *of, clv_vec3 point),
                   const void *of);
bool volume_of_metaballs(volume *field, const metaballs *blob, double time);
bool cube_mesher_run(cube_mesher *mesher, const volume *field);
void cube_mesher_free(cube_mesher *mesher);

// Chooses the blob's grid, which holds its surface at every moment. Some charge must be positive.
void metaballs_fit_grid(metaballs *blob, uint32_t voxels);

// Adds the mesher's result.
bool source_add_meshed(clv_source *source, const cube_mesher *mesher, const transform *place,
                       uint32_t material_index, clv_error *error);

#endif
