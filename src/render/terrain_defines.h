// The macros that terrain.vert and terrain.frag are compiled with.
#ifndef RENDER_TERRAIN_DEFINES_H
#define RENDER_TERRAIN_DEFINES_H

#include "source/source.h"

#include <glib.h>

// One program draws every terrain of the source, so it has what any of them needs.
void terrain_append_defines(GString *text, const clv_source *source);

#endif
