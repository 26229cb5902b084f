// Opening a file of any format that the program reads. This call alone is in libcleave-io, which
// holds the readers and needs their libraries. Its memory comes from malloc, and GLib ends the
// program if that runs out.
#ifndef CLEAVE_IO_H
#define CLEAVE_IO_H

#include <cleave/level.h>

CLV_BEGIN_DECLS

typedef struct clv_open_options {
    size_t size;
    const char *map;               // which map of a WAD or an archive; the first by default
    const char *const *data_paths; // IWADs, texture WADs, archives and game folders to search
    size_t data_path_count;
    double tolerance;
    clv_tree_options tree; // these four as in clv_compile_options
    bool skips_cells;
    clv_visibility visibility;
    clv_light_effort light;
} clv_open_options;

// Reads the file and compiles it. A .clv is mapped as it is, unless visibility is asked for or it
// is a world of chunks. It is then compiled again, as one level. A message names the file, the
// place and the cause.
clv_level *clv_level_open(const char *path, const clv_open_options *options, clv_error *error);

CLV_END_DECLS

#endif
