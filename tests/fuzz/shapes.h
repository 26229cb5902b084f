// Degenerate geometry from any bytes.
#ifndef TESTS_FUZZ_SHAPES_H
#define TESTS_FUZZ_SHAPES_H

#include "formats/common/bytes.h"
#include "level/scene.h"

#include <cleave/tree.h>

// Faces, boxes and brushes with corners on a coarse grid, so that many touch or coincide, some
// nudged by about the tolerance. Returns the finished scene, or NULL. Chooses a splitter too.
clv_scene *scene_of_shapes(byte_span bytes, clv_tree_options *options, clv_error *error);

#endif
