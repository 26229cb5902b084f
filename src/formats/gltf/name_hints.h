// Suffixes of a material's name, for properties that glTF lacks or that not every viewer draws. The
// writer adds them, and the reader takes them off again.
#ifndef FORMATS_GLTF_NAME_HINTS_H
#define FORMATS_GLTF_NAME_HINTS_H

#define HINT_UNLIT " [unlit]"
#define HINT_OVERBRIGHT " [overbright]"
#define HINT_LIGHTMAP " [lightmap]" // the occlusion texture is all its light

#endif
