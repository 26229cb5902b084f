// A path as a .pts file, which Quake editors and engines load to show a leak.
#ifndef FORMATS_QUAKE_POINTFILE_H
#define FORMATS_QUAKE_POINTFILE_H

#include "geometry/polygon.h"

#include <glib.h>

GString *pointfile_text(winding way);

#endif
