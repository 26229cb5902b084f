// A path as a .pts file, which Quake editors and engines load to show a leak.
#ifndef WRITE_POINTFILE_H
#define WRITE_POINTFILE_H

#include "geometry/polygon.h"

bool write_pointfile(const char *path, winding way, clv_error *error);

#endif
