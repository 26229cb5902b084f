// What fills a compiled level's space.
#ifndef FORMATS_QUAKE_BSP_CONTENTS_H
#define FORMATS_QUAKE_BSP_CONTENTS_H

#include "formats/quake/bsp/leaves.h"
#include "source/source.h"

// Adds the world's brushes, none of which is drawn, and flood seeds that mark the inside.
bool bsp_add_contents(bsp_file *file, clv_source *source);

#endif
