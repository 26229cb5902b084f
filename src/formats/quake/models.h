// The first frame of a model of Quake (.mdl) or of Quake III (.md3).
#ifndef FORMATS_QUAKE_MODELS_H
#define FORMATS_QUAKE_MODELS_H

#include "formats/quake/images.h"

// Appends the triangles to `mesh`, and gives the source their materials. A model that is missing
// adds none, and one that is damaged gets a warning too. Fails only past a limit or without memory.
bool model_read(image_store *store, const char *path, size_t skin, polygon_mesh *mesh);

#endif
