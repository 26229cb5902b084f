// What the readers of a level file's "terrain" share.
#ifndef FORMATS_LEVEL_FILE_TERRAIN_H
#define FORMATS_LEVEL_FILE_TERRAIN_H

#include "formats/common/fields.h"
#include "formats/heightmap/heightmap.h"

// The least size of anything on a terrain, which divides by it.
#define LEAST_SIZE 1e-30

// The path of the file that the field names, to free with g_free. NULL after an error.
char *field_find_file(const field *name);

// Puts the file's name and the field's place before the error, and is false.
bool field_blame_file(const field *name);

// The light, the sky, the drape and the splat map, of a terrain that has its spacing.
bool level_read_dress(const field *object, terrain *ground, const coordinate_system *system);

// Sets the tiles of a terrain that has its atlas, from the image that "tiles" names.
bool level_read_tile_image(const field *object, uint32_t atlas_tile_count, terrain *ground);

#endif
