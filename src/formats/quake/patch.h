// Quake III's curved surfaces: grids of biquadratic Bezier patches.
#ifndef FORMATS_QUAKE_PATCH_H
#define FORMATS_QUAKE_PATCH_H

#include "source/source.h"

// Seen from the front with the columns counting to the right, the rows count upwards.
typedef struct patch {
    const vertex *controls; // row after row
    uint32_t columns, rows; // odd; a last even one is ignored
    uint32_t material, line;
    bool is_inside_out;
    collision collision;
} patch;

// Adds triangles. How finely an edge is divided depends on its own three control points alone, so
// patches that share an edge share its vertices to the bit, and no crack opens between them.
bool source_add_patch(clv_source *source, const patch *curved, clv_error *error);

#endif
