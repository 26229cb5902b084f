// Lightmaps that are computed from a source's point lights, and again whenever the lights move.
#ifndef SOURCE_LIGHTING_H
#define SOURCE_LIGHTING_H

#include "source/source.h"

// Adds the patch with a copy of its material that has a square lightmap of its own, and sets
// `face->material` to the copy.
bool source_add_lit_patch(clv_source *source, lit_patch *face, int texels, clv_error *error);

// Adds the patch, and replaces the lightmap of its material with one that no other has.
bool source_add_with_lightmap(clv_source *source, lit_patch face, int texels, clv_error *error);

// Whether some light may reach the face.
bool lit_patch_is_reached(const clv_source *source, const lit_patch *face, double time);

// Fills the lightmap, which has its size and memory already.
void lit_patch_compute_lightmap(const clv_source *source, const lit_patch *face, double time,
                                image *lightmap);

#endif
