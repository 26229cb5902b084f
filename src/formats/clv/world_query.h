// Queries on a world, in its coordinates and with its numbers for polygons and cells. Each query
// loads only the chunks that it reaches, and fails if one of them cannot be loaded.
#ifndef FORMATS_CLV_WORLD_QUERY_H
#define FORMATS_CLV_WORLD_QUERY_H

#include "formats/clv/world.h"
#include "geometry/contact.h"

#include <cleave/trace.h>

// The space between placements is empty, and in no cell.
bool world_locate(world *whole, clv_vec3 point, clv_location *found, clv_error *error);

// Movers are where they are at `time`.
bool world_trace(world *whole, double time, clv_vec3 start, clv_vec3 end, clv_hit *found,
                 clv_error *error);
bool world_sweep(world *whole, double time, const moving_box *box, clv_hit *found,
                 clv_error *error);

// As clv_cells_visit_frustum, with at most CLV_MAX_FRUSTUM_PLANES.
bool world_visit_cells(world *whole, const clv_plane *planes, size_t plane_count,
                       clv_cell_visitor visit, void *context, clv_error *error);

// The placement that has this cell, which must be below the world's count.
const placed_chunk *world_placement_of_cell(const world *whole, uint32_t cell_number);

#endif
