// What a glTF may hold that Cleave does not draw.
#ifndef FORMATS_GLTF_OMISSIONS_H
#define FORMATS_GLTF_OMISSIONS_H

#include "formats/gltf/file.h"

// Refuses a file that requires an extension without which its shapes may be wrong. It names all
// else that is left out, and that would change the picture, in one warning.
bool gltf_check_omissions(const gltf_file *file);

#endif
