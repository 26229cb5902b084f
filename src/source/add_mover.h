// Adding moving objects to a source.
#ifndef SOURCE_ADD_MOVER_H
#define SOURCE_ADD_MOVER_H

#include "source/source.h"

// Takes the mesh's polygons and vertices from these on out of it, as the body of a new mover. No
// other polygon may use those vertices.
bool source_detach_mover(clv_source *source, size_t first_polygon, size_t first_vertex, course path,
                         clv_error *error);

bool source_add_metaballs(clv_source *source, const metaballs *blob, const transform *place,
                          course path, uint32_t material_index, clv_error *error);

// Adds a copy of another source's mover. `materials` has this source's for each of the mover's.
bool source_copy_mover(clv_source *source, const mover *original, const uint32_t *materials,
                       clv_error *error);

#endif
