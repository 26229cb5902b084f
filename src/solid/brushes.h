// A level's solids and thin surfaces as textured brushes, for a level editor.
#ifndef SOLID_BRUSHES_H
#define SOLID_BRUSHES_H

#include "solid/convex_pieces.h"

#include <cleave/solid.h>

typedef struct brush_conversion {
    // Every one is valid. Its `model` is one more than the part of its entity, or WORLD_MODEL.
    brush_set made;
    double volume, exact_volume; // each a sum over the brushes
    warning_list warnings;
} brush_conversion;

// The brushes are moved by `place`, which turns and scales evenly, before they are put on the grid.
// The result is to be freed even if this fails.
bool brushes_convert(brush_conversion *result, const clv_level *level, const transform *place,
                     clv_brush_options options, clv_error *error);
void brush_conversion_free(brush_conversion *freed);

#endif
