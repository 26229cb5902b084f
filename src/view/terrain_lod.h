// Terrain LOD: the patches that a view draws, which are coarser with distance, and their triangles.
//
// The method is a restricted quadtree. A patch is a block of the quadtree meshed with PATCH_QUADS
// quads a side, so a quad spans `step` tiles. The LOD depends on the eye alone, never on culling.
// Neighbours differ by at most one level, and the finer one gives up every other node along their
// edge, so the mesh has no cracks and no T-junctions.
#ifndef VIEW_TERRAIN_LOD_H
#define VIEW_TERRAIN_LOD_H

#include "view/frame.h"

#include <cleave/order.h>

enum {
    PATCH_LEVEL = 5, // of a block whose quads are single tiles
    PATCH_QUADS = 1 << PATCH_LEVEL,
    PATCH_NODES = (PATCH_QUADS + 1) * (PATCH_QUADS + 1),
    PATCH_CORNERS = 6 * PATCH_QUADS * PATCH_QUADS,
};

typedef struct terrain_patch {
    uint32_t terrain; // which of the source's
    terrain_block block;
    clv_box box;
    uint32_t step;
    uint32_t rows, columns; // of quads; the last ones may be cut short by the terrain's edge
    bool coarser_north, coarser_south, coarser_west, coarser_east;
} terrain_patch;

typedef ARRAY(terrain_patch) patch_array;

typedef struct terrain_view {
    clv_view view;
    // The most that a quad may span at unit distance or, in an orthographic view, at any distance.
    double largest_quad;
    bool keeps_outside; // lists what is outside the frustum too, but refines none of it
} terrain_view;

// Replaces what `patches` held with those of every terrain, back to front. Terrains are ordered as
// wholes, which is exact unless their bounding boxes overlap or interlock. False when out of
// memory.
bool terrain_select_patches(const clv_source *source, const terrain_view *seen,
                            patch_array *patches);

// The same with the detail that suits a frame, which is seen from `view`.
bool terrain_patches_of_frame(const clv_source *source, const frame_settings *settings,
                              const clv_view *view, patch_array *patches);

// Row by row, with columns + 1 to a row. A void next to ground takes that ground's height, so that
// a coarse quad reaches the edge of a hole.
void terrain_patch_heights(const terrain *ground, const terrain_patch *patch,
                           float heights[PATCH_NODES]);

static inline uint32_t patch_row(const terrain *ground, const terrain_patch *patch, uint32_t index)
{
    return terrain_row_after(ground, patch->block.row, index * patch->step);
}

static inline uint32_t patch_column(const terrain *ground, const terrain_patch *patch,
                                    uint32_t index)
{
    return terrain_column_after(ground, patch->block.column, index * patch->step);
}

// All that the order of a patch's triangles depends on: where the viewer is among its quads.
typedef struct patch_order {
    int32_t row, column; // of the nearest quad
    int32_t diagonal;    // a quad is seen from the north-east if its column less its row is lower
} patch_order;

patch_order terrain_patch_order(const terrain *ground, const terrain_patch *patch,
                                const clv_view *view);

// As terrain_patch_triangles, in an order that has been found already.
size_t terrain_patch_triangles_in(const terrain *ground, const terrain_patch *patch,
                                  const float *heights, patch_order order,
                                  uint32_t corners[PATCH_CORNERS]);

// Writes the triangles back to front, as indices into the heights. Returns the number of indices.
size_t terrain_patch_triangles(const terrain *ground, const terrain_patch *patch,
                               const float *heights, const clv_view *view,
                               uint32_t corners[PATCH_CORNERS]);

#endif
