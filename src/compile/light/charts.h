// Laying charts over a scene's polygons. Each is a grid along the two axes that its polygons face
// least, with its samples at whole numbers of texels, so that charts in one plane agree.
#ifndef COMPILE_LIGHT_CHARTS_H
#define COMPILE_LIGHT_CHARTS_H

#include "compile/light/bake.h"

// Makes a chart of the members from `first_member` on, and one for their backs if asked. `samples`
// counts those of all the charts.
bool charts_add(bake_input *input, size_t first_member, int axis, double texel, bool has_back,
                double *samples, clv_error *error);

// Gives a chart to each polygon that is flagged. Those before `joined_count` share one with their
// neighbours, as far as they face much the same way and do not overlap in it.
bool charts_cover(bake_input *input, const bool *takes_light, size_t joined_count, double *samples,
                  clv_error *error);

#endif
