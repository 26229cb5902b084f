// A glTF's bytes: its buffers, the views into them, and what URIs hold or name.
#ifndef FORMATS_GLTF_BUFFERS_H
#define FORMATS_GLTF_BUFFERS_H

#include "formats/gltf/file.h"

// The name of the file that holds a buffer or an image, or NULL if it has a data URI or no URI.
// Free it with g_free.
char *gltf_file_name(const gltf_file *file, const field *owner);

// Gives the bytes in a buffer's or an image's data URI.
bool gltf_data_uri_bytes(gltf_file *file, const field *owner, byte_span *bytes);

// Gives a buffer view's bytes, which are decompressed if need be.
bool gltf_view_bytes(gltf_file *file, const field *view, byte_span *bytes);

#endif
