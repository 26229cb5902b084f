// From the text of a .map file to a source.
#ifndef FORMATS_QUAKE_MAP_H
#define FORMATS_QUAKE_MAP_H

#include "formats/quake/images.h"
#include "formats/quake/map_text.h"

typedef enum map_purpose {
    MAP_TO_SHOW, // as the game will make it behave: a trigger is hidden, an illusion is not solid
    MAP_TO_COMPILE, // as the game wants it stored: every brush entity is a solid model
} map_purpose;

// Adds the brushes, with their materials, and the flood seeds. The models are numbered from 1, in
// the order of the entities that have one.
bool map_build(image_store *store, const map_text *parsed, const char *text, map_purpose purpose);

#endif
