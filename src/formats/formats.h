// Reads a file of any format into a source.
#ifndef FORMATS_FORMATS_H
#define FORMATS_FORMATS_H

#include "formats/reader.h"

// Returns a finished source, or NULL and one message with the file, the place and the cause.
clv_source *read_source(const char *path, const read_options *options, clv_error *error);

// The names of a file's maps, in order; for a format that holds just one, the file's own without
// its extension. Free them with g_strfreev. NULL if the file cannot be read or holds none.
char **read_map_names(const char *path, clv_error *error);

#endif
