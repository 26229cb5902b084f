// glTF's emission, as the image that a material's glow needs.
#ifndef FORMATS_GLTF_GLOW_H
#define FORMATS_GLTF_GLOW_H

#include "formats/reader.h"

// Sets the glow of a material that has its colour and texture. The light is that of the emissive
// image, or of white if that is NO_INDEX, times the factor. `known` is a table with keys and values
// that g_free frees, in which each glow is remembered so that it is made once.
bool gltf_set_glow(reader *in, GHashTable *known, uint32_t emissive, const double factor[3],
                   clv_material *material);

#endif
