// The patches in which a view draws a terrain, coarser with distance, and their triangles.
//
// A patch is a block meshed with PATCH_CELLS a side, so a cell spans `step` tiles. Detail depends
// on the eye alone, never on culling. Neighbours differ by at most one level, and the finer one
// gives up every other node along their edge, so the mesh has no cracks and no T-junctions.
#ifndef QUERY_TERRAIN_PATCHES_H
#define QUERY_TERRAIN_PATCHES_H

#include "scene/terrain.h"

#include <cleave/order.h>

enum {
    PATCH_LEVEL = 5, // of a block whose cells are single tiles
    PATCH_CELLS = 1 << PATCH_LEVEL,
    PATCH_NODES = (PATCH_CELLS + 1) * (PATCH_CELLS + 1),
    PATCH_CORNERS = 6 * PATCH_CELLS * PATCH_CELLS,
};

typedef struct terrain_patch {
    terrain_block block;
    clv_box box;
    uint32_t step;
    uint32_t rows, columns; // of cells; the last ones may be cut short by the terrain's edge
    bool coarser_north, coarser_south, coarser_west, coarser_east;
} terrain_patch;

typedef ARRAY(terrain_patch) patch_array;

typedef struct terrain_view {
    clv_view view;
    // The most that a cell may span: at unit distance or, in a parallel projection, at any.
    double largest_cell;
    bool keeps_outside; // lists what is outside the frustum too, but refines none of it
} terrain_view;

// Replaces what `patches` held, back to front. False when out of memory.
bool terrain_select_patches(const terrain *ground, const terrain_view *seen, patch_array *patches);

// Row by row, with columns + 1 to a row. A void next to ground takes that ground's height, so that
// a coarse cell reaches the edge of a hole.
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

// Writes the triangles back to front, as indices into the heights. Returns the number of indices.
size_t terrain_patch_triangles(const terrain *ground, const terrain_patch *patch,
                               const float *heights, const clv_view *view,
                               uint32_t corners[PATCH_CORNERS]);

#endif
