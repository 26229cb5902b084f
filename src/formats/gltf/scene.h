// Placing a glTF's meshes. A node is a part, and each placing of its mesh is an instance.
#ifndef FORMATS_GLTF_SCENE_H
#define FORMATS_GLTF_SCENE_H

#include "formats/gltf/file.h"

bool gltf_add_scene(gltf_file *file);

#endif
