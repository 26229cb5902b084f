// Occlusion culling for an eye inside a level.
//
// The tree is traversed front to back against a coverage buffer (see geometry/cover.h). Each
// visible opaque fragment is subtracted from the open part of the picture, and a subtree whose box
// misses all that is still open is culled. The occluders are the drawn surfaces themselves, so this
// needs no cells or portals, and a sky, a clip brush or a leak cannot mislead it.
#ifndef VIEW_OCCLUSION_H
#define VIEW_OCCLUSION_H

#include "geometry/cover.h"
#include "level/tree.h"

#include <cleave/order.h>

// A perspective view. The sizes are in pixels. The axes are unit vectors, except that `right` is
// divided by the pixel aspect.
typedef struct occlusion_view {
    clv_vec3 eye, right, up, forward;
    double width, height, focal_length;
    double near; // the depth of the near plane
} occlusion_view;

// The caller owns this, uses it on one thread, and reuses it from frame to frame.
typedef struct occlusion {
    const clv_tree *tree;
    occlusion_view view;
    bool *shows_fragment, *shows_polygon; // a polygon shows if any of its fragments does
    uint32_t *kept;
    cover open;
    ARRAY(struct occlusion_step) steps;
    point_array shape, scratch[2];
} occlusion;

// Returns false when out of memory. A failure leaves it zeroed, as does occlusion_free.
bool occlusion_create(occlusion *made, const clv_tree *tree, const clv_allocator *heap);

// Finds the fragments and polygons that are visible in a view. Polygons flagged in `absent`, which
// may be NULL, are neither visible nor occluders. Returns false when out of memory.
bool occlusion_begin(occlusion *culler, occlusion_view view, const bool *absent);
void occlusion_free(occlusion *culler);

// Each filters a list down to what occlusion_begin found visible, and keeps its order. The result
// lasts until the next call of either. If `culler` is NULL, the list is returned whole.
clv_indices occlusion_keep_fragments(occlusion *culler, clv_indices fragments);
clv_indices occlusion_keep_polygons(occlusion *culler, clv_indices polygons);

// Whether a box that is not in the tree, such as a mover's, is occluded or out of the picture.
bool occlusion_hides_box(occlusion *culler, clv_box box);

#endif
