// Files to scenes.
#ifndef READ_READ_H
#define READ_READ_H

#include "scene/scene.h"

// Zero means the default throughout.
typedef struct read_options {
    const char *map;               // which map of a file that holds several
    const char *const *data_paths; // more places to look for textures
    size_t data_path_count;
} read_options;

// Returns a finished scene, or NULL and one message with the file, the place and the cause.
clv_scene *read_scene(const char *path, const read_options *options, clv_error *error);

#endif
