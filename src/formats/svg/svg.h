// A view as flat polygons in exact order. It needs no OpenGL.
#ifndef FORMATS_SVG_SVG_H
#define FORMATS_SVG_SVG_H

#include "solid/section.h"
#include "view/frame.h"

#include <cleave/tree.h>

// The frame's mode and culling play no part. `stats` gets the number of parts that show. `cut`
// is given if the frame has a section.
bool write_svg(const char *path, const char *title, const clv_tree *tree,
               const frame_settings *frame, const section_cut *cut, frame_stats *stats,
               clv_error *error);

#endif
