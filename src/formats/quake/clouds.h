// A Quake III sky's layers of clouds as one image.
#ifndef FORMATS_QUAKE_CLOUDS_H
#define FORMATS_QUAKE_CLOUDS_H

#include "formats/quake/loose.h"
#include "formats/quake/shader_script.h"

// Blends the stages as they stand at the start. The picture gets no pixels if none of their images
// is there. False when out of memory.
bool clouds_paint(loose_images *loose, const shader *sky, image *picture);

// Gives the material the clouds' size, and the scrolling of `leader`, which may be NULL.
void clouds_place(const shader *sky, const shader_stage *leader, clv_material *material);

#endif
