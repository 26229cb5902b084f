// Files to scenes.
#ifndef READ_READ_H
#define READ_READ_H

#include "scene/scene.h"

typedef enum byte_order {
    BYTES_ASSUMED,
    BYTES_LITTLE_ENDIAN,
    BYTES_BIG_ENDIAN,
} byte_order;

// How an image's colours give heights.
typedef enum height_encoding {
    ENCODING_RECOGNISED,
    ENCODING_GREY,
    ENCODING_TERRARIUM,
    ENCODING_TERRAIN_RGB,
} height_encoding;

// These override what a file says.
typedef struct terrain_options {
    double tile_size, light_range;
    double height_scale; // multiplies a level's own
    int raw_size[2];     // columns and rows of a heightmap with no header
    byte_order byte_order;
    height_encoding encoding;
} terrain_options;

// Zero means the default throughout.
typedef struct read_options {
    const char *map;               // which map of a file that holds several
    const char *const *data_paths; // more places to look for textures
    size_t data_path_count;
    terrain_options terrain;
    size_t memory_budget; // for the compiled levels of a world, in bytes

    // If given, it gets each .clv that a level file places as it is, which is then not merged.
    bool (*place_compiled)(void *context, const char *path, const transform *place,
                           clv_error *error);
    void *place_context;
} read_options;

// Returns a finished scene, or NULL and one message with the file, the place and the cause.
clv_scene *read_scene(const char *path, const read_options *options, clv_error *error);

// The names of a file's maps, in order; for a format that holds just one, the file's own without
// its extension. Free them with g_strfreev. NULL if the file cannot be read or holds none.
char **read_map_names(const char *path, clv_error *error);

#endif
