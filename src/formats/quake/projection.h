// How a texture lies on a brush's side. Each function gives the axes across and down, in texels.
#ifndef FORMATS_QUAKE_PROJECTION_H
#define FORMATS_QUAKE_PROJECTION_H

#include "source/brush.h"

// From the world's axis that is nearest the normal, turned by `degrees`.
void projection_standard(clv_vec3 normal, double degrees, texture_axis uv[2]);

// `scale` is world units to the texel, where 0 means 1. It leaves the offsets alone.
void projection_scale(const double scale[2], texture_axis uv[2]);

// QuArK's: the texture starts at `origin`, and has run 128 texels at `across` and at `up`.
void projection_from_points(clv_vec3 origin, clv_vec3 across, clv_vec3 up, texture_axis uv[2]);

// One row of a brushDef's matrix, which gives repeats, not texels.
texture_axis projection_from_matrix(clv_vec3 normal, const double row[3]);

// False if the texture would be smeared into stripes or a single colour.
bool projection_is_usable(clv_vec3 normal, const texture_axis uv[2]);

#endif
