// What fills a compiled level's space.
#ifndef READ_QUAKE_BSP_CONTENTS_H
#define READ_QUAKE_BSP_CONTENTS_H

#include "read/quake/bsp/file.h"
#include "scene/scene.h"

// Of the world, by the file's own tree. Quake II and III tell only solid from empty.
clv_contents bsp_contents_at(bsp_file *file, clv_vec3 point);

// Adds the world's brushes, none of them drawn, and occupants that mark the inside.
bool bsp_add_contents(bsp_file *file, clv_scene *scene);

#endif
