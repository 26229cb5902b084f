// Writing a WAD again round its maps' new lumps.
#ifndef FORMATS_DOOM_NODES_WRITE_H
#define FORMATS_DOOM_NODES_WRITE_H

#include "formats/doom/nodes/rebuild.h"

#include <stdio.h>

// Failed writes are left for the stream's owner to find.
bool rebuilt_wad_write(const rebuilt_wad *wad, FILE *stream, clv_error *error);

#endif
