// EXT_meshopt_compression and KHR_meshopt_compression.
#ifndef FORMATS_GLTF_MESHOPT_H
#define FORMATS_GLTF_MESHOPT_H

#include "formats/gltf/file.h"

// Decodes a buffer view, and keeps the result in the file under the extension's object.
bool gltf_decode_meshopt(gltf_file *file, const field *compression, byte_span compressed);

#endif
