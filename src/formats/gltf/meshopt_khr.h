// What KHR_meshopt_compression adds to EXT_meshopt_compression, and Debian 12's meshoptimizer 0.18
// lacks: version 1 of the attribute codec, and the colour filter.
#ifndef FORMATS_GLTF_MESHOPT_KHR_H
#define FORMATS_GLTF_MESHOPT_KHR_H

#include "formats/common/bytes.h"

#define MESHOPT_VERSION_1 "\xA1" // a stream's first byte
#define MESHOPT_MOST_STRIDE 256

// The stride is a multiple of 4. False if the stream is damaged.
bool meshopt_khr_decode_attributes(byte_span stream, size_t count, size_t stride, uint8_t *into);

// From YCoCg to RGB, in place. The stride is 4 or 8.
void meshopt_khr_filter_color(void *bytes, size_t count, size_t stride);

#endif
